package derive_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/derive"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

const (
	configuration = `
suite: suite
runtimes:
  a: {command: [sh, -c, 'echo work of a >a.txt; echo Done by a.']}
  leaks: {command: [sh, -c, 'echo TODO sk-ant-0123456789abcdefghij >a.txt']}
release: {runtimes: [a, genie]}
`
	writes = "{id: w, title: It writes, kind: file, with: {path: a.txt}}"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newBench has a suite of one scenario, and an empty store.
func newBench(t *testing.T) *bench.Bench {
	t.Helper()
	dir := t.TempDir()
	files := tree.New(tree.Text("bench.yaml", configuration), tree.Text("suite/suite.yaml", "name: tiny"), scenarioWith(writes))
	must(t, files.Write(dir))
	b, err := bench.Open(t.Context(), bench.Options{Config: filepath.Join(dir, "bench.yaml"), DataDir: filepath.Join(dir, "data")})
	must(t, err)
	return b
}

func scenarioWith(checks string) tree.File {
	return tree.Text("suite/one.yaml", "id: one\nprompt: Do it.\nchecks: ["+checks+"]")
}

func setChecks(t *testing.T, b *bench.Bench, checks string) {
	t.Helper()
	must(t, tree.New(scenarioWith(checks)).Write(filepath.Dir(b.Suite.Dir)))
	var err error
	b.Suite, err = scenarios.Load(b.Suite.Dir)
	must(t, err)
}

func withCopyOfStore(t *testing.T, b *bench.Bench) *bench.Bench {
	t.Helper()
	copied := *b
	copied.Store = recordings.NewStore(t.TempDir())
	must(t, os.CopyFS(copied.Store.Dir(), os.DirFS(b.Store.Dir())))
	return &copied
}

func runSweep(t *testing.T, b *bench.Bench, runtimes ...string) *recordings.Recording {
	t.Helper()
	planned, err := sweep.Plan(t.Context(), b, sweep.Request{Runtimes: runtimes})
	must(t, err)
	recording, err := planned.Run(t.Context(), sweep.RunOptions{})
	must(t, err)
	return recording
}

// readyRun has each kind of stored file: a pass, and a manual failure with its video and waiver, both signed off.
func readyRun(t *testing.T) *bench.Bench {
	t.Helper()
	b := newBench(t)
	recording := runSweep(t, b, "a")
	passed := slices.Collect(recording.Cells())[0]
	graded, err := b.Grade(t.Context(), b.Suite.Scenarios[0], recordings.Work{Reply: "No."}, false)
	must(t, err)
	failed := graded.Cell(recording.Run, recordings.Cell{Key: passed.Key, Source: agent.FromPerson})
	failed.Runtime, failed.Shape = "genie", passed.Shape
	video, err := b.Store.PutVideo("screen.mp4", "mp4", strings.NewReader("frames"))
	must(t, err)
	failed.Submission = &recordings.Submission{Base: "genie", Video: video}
	failed, err = recording.Add(failed, &graded.Outcome)
	must(t, err)
	for _, cell := range []recordings.Cell{passed, failed} {
		_, err := release.SignOff(b, recording, cell, release.Opinion{})
		must(t, err)
	}
	_, err = release.Waive(b, recording, release.WaiverRequest{Scenario: "one", Runtime: "genie", Reason: "A reason."})
	must(t, err)
	if ready, complaint := releaseCheck(b); !ready {
		t.Fatal(complaint)
	}
	return b
}

func regraded(t *testing.T, b *bench.Bench, from *recordings.Recording) (*recordings.Recording, recordings.Cell) {
	t.Helper()
	recording, err := derive.Regrade(t.Context(), b, from, false)
	must(t, err)
	return recording, slices.Collect(recording.Cells())[0]
}

func warns(cell recordings.Cell) bool {
	return strings.Contains(strings.Join(cell.Warnings, "\n"), "this regrade cannot see all of it")
}

func forbids(id, pattern string) string {
	return writes + ", {id: " + id + ", title: No key, kind: text, with: {path: a.txt, avoids: ['" + pattern + "']}}"
}

func TestACheckThatFoundAKeyNeverPassesInARegrade(t *testing.T) {
	for name, checks := range map[string][2]string{
		"the same check":         {forbids("k", "sk-ant-"), forbids("k", "sk-ant-")},
		"renamed":                {forbids("k", "sk-ant-"), forbids("key", "sk-ant-")},
		"one of its two reasons": {forbids("k", "sk-ant-|TODO"), forbids("k", "sk-ant-")},
	} {
		b := newBench(t)
		setChecks(t, b, checks[0])
		runSweep(t, b, "leaks")
		recording, err := derive.Merge(t.Context(), b, []string{b.Store.Dir()})
		must(t, err)
		setChecks(t, b, checks[1])
		for range 2 {
			var cell recordings.Cell
			recording, cell = regraded(t, b, recording)
			if cell.Status != recordings.Fail || !warns(cell) || !slices.Equal(cell.Struck, []string{"k"}) {
				t.Errorf("%s: got %+v", name, cell)
			}
		}
	}
}

func TestAPassThatRestedOnAKeyStandsOnlyWhileTheSuiteIsTheSame(t *testing.T) {
	b := newBench(t)
	setChecks(t, b, "{id: k, title: Key, kind: text, with: {path: a.txt, contains: sk-ant-}}")
	recording := runSweep(t, b, "leaks")
	if _, cell := regraded(t, b, recording); cell.Status != recordings.Pass {
		t.Errorf("in the same suite: got %+v", cell)
	}
	setChecks(t, b, "{id: k, title: Key, kind: file, with: {path: missing.txt}}")
	if _, cell := regraded(t, b, recording); cell.Status != recordings.Fail || !warns(cell) {
		t.Errorf("in another: got %+v", cell)
	}
}

func TestARegradeWarnsOfRedactedWorkThatListsNothingAsStruck(t *testing.T) {
	b := newBench(t)
	recording := runSweep(t, b, "a")
	if _, cell := regraded(t, b, recording); warns(cell) {
		t.Errorf("nothing was redacted: %+v", cell)
	}
	_, err := recording.Add(slices.Collect(recording.Cells())[0], &recordings.Work{End: tree.New(tree.Text("a.txt", redact.Mark))})
	must(t, err)
	if _, cell := regraded(t, b, recording); cell.Status != recordings.Pass || !warns(cell) {
		t.Errorf("got %+v", cell)
	}
}

func TestARunThatWasPrunedMeanwhileIsNotRegraded(t *testing.T) {
	b := newBench(t)
	from := runSweep(t, b, "a")
	_, err := b.Store.Prune(recordings.Retention{}, false)
	must(t, err)
	if _, err := derive.Regrade(t.Context(), b, from, false); err == nil || len(summariesOf(t, b)) > 0 {
		t.Errorf("got %v", err)
	}
}
