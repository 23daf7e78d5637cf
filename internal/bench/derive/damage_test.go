package derive_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/derive"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
)

// damages replace a file's content, or the file itself.
func damages() map[string]func(path string, was []byte) error {
	holding := func(text string) func(string, []byte) error {
		return func(path string, _ []byte) error { return os.WriteFile(path, []byte(text), 0o644) }
	}
	return map[string]func(string, []byte) error{
		"empty":       holding(""),
		"garbage":     holding("\xff\x00 not JSON"),
		"a list":      holding("[1]"),
		"only header": holding(`{"format": 1}`),
		"zeroed":      func(path string, was []byte) error { return os.WriteFile(path, make([]byte, len(was)), 0o644) },
		"truncated":   func(path string, was []byte) error { return os.WriteFile(path, was[:len(was)/2], 0o644) },
		"missing":     func(path string, _ []byte) error { return os.Remove(path) },
		"a folder": func(path string, _ []byte) error {
			return errors.Join(os.Remove(path), os.MkdirAll(filepath.Join(path, "inner"), 0o755))
		},
	}
}

// repair says what makes a damaged run whole again.
type repair int

const (
	noRepair repair = iota
	// byRestore needs no new turn.
	byRestore
	byNewTurn
)

func TestDamageToAnyStoredFile(t *testing.T) {
	template := readyRun(t)
	for name, kind := range map[string]struct {
		// file is a pattern below the data folder, or else an object's content.
		file, content string
		repair        repair
	}{
		"run":      {file: "runs/*/run.json"},
		"cell":     {file: "runs/*/cells/one+a+*", repair: byNewTurn},
		"sign-off": {file: "runs/*/signoffs/00000001.json"},
		"waiver":   {file: "runs/*/waivers/00000001.json"},
		"video":    {content: "frames"},
		"prompt":   {content: "Do it.", repair: byRestore},
		"end tree": {content: `[{"path":"a.txt"`, repair: byNewTurn},
		"file":     {content: "work of a", repair: byNewTurn},
		"reply":    {content: "Done by a.", repair: byNewTurn},
	} {
		for damage, apply := range damages() {
			t.Run(name+"/"+damage, func(t *testing.T) {
				b := withCopyOfStore(t, template)
				path := findFile(t, b, kind.file, kind.content)
				was, err := os.ReadFile(path)
				must(t, errors.Join(err, apply(path, was)))

				ready, complaint := releaseCheck(b)
				// Nothing tells a lost last file from one that was never written.
				neverWritten := damage == "missing" && (name == "cell" || name == "waiver")
				if ready || !neverWritten && !strings.Contains(complaint, filepath.Base(path)) {
					t.Errorf("ready is %v: %s", ready, complaint)
				}
				summaries := summariesOf(t, b)
				if hidesCell := name == "run" || name == "cell"; len(summaries) != 1 || hidesCell && summaries[0].Status == verdict.Passed {
					t.Errorf("the runs are %+v", summaries)
				}
				expectNoDerivedRunIsReady(t, b)
				expectPruneKeepsWhatMayBeNeeded(t, withCopyOfStore(t, b), b, path, was, neverWritten)
				expectResumeRepairs(t, b, kind.repair)
				expectPruneRemovesAll(t, b)
			})
		}
	}
}

func expectNoDerivedRunIsReady(t *testing.T, b *bench.Bench) {
	t.Helper()
	derived := withCopyOfStore(t, b)
	if from, err := derived.Store.Find(recordings.Latest); err == nil {
		_, _ = derive.Regrade(t.Context(), derived, from, false)
		expectNotReady(t, derived, "regrade")
	}
	derived.Store = recordings.NewStore(t.TempDir())
	_, _ = derive.Merge(t.Context(), derived, []string{b.Store.Dir()})
	expectNotReady(t, derived, "merge")
}

func expectPruneRemovesAll(t *testing.T, b *bench.Bench) {
	t.Helper()
	if pruned, err := b.Store.Prune(recordings.Retention{}, false); err != nil || len(pruned.Runs) != 1 {
		t.Errorf("pruning the damaged run gives %+v, %v", pruned, err)
	}
	if left, _ := filepath.Glob(filepath.Join(b.Store.Dir(), "objects/*/*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func expectNotReady(t *testing.T, b *bench.Bench, after string) {
	t.Helper()
	if ready, _ := releaseCheck(b); ready {
		t.Errorf("it is ready after the %s", after)
	}
}

// expectPruneKeepsWhatMayBeNeeded prunes a copy, and then puts the file back as from a backup.
func expectPruneKeepsWhatMayBeNeeded(t *testing.T, b, original *bench.Bench, path string, was []byte, neverWritten bool) {
	t.Helper()
	_, err := b.Store.Prune(recordings.Retention{Newest: 1}, false)
	must(t, err)
	path = b.Store.Dir() + strings.TrimPrefix(path, original.Store.Dir())
	must(t, errors.Join(os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, was, 0o644)))
	if ready, complaint := releaseCheck(b); !ready && !neverWritten {
		t.Errorf("prune removed what the restored file needs: %s", complaint)
	}
}

func expectResumeRepairs(t *testing.T, b *bench.Bench, want repair) {
	t.Helper()
	planned, err := sweep.Resume(t.Context(), b, recordings.Latest, "", sweep.Limits{})
	if err == nil {
		_, err = planned.Run(t.Context(), sweep.RunOptions{})
	}
	if want == noRepair {
		expectNotReady(t, b, "resume")
		return
	}
	must(t, err)
	// The runtime writes the same again, so its sign-off applies again.
	if ready, complaint := releaseCheck(b); !ready || (len(planned.Pending) > 0) != (want == byNewTurn) {
		t.Errorf("after resuming %v: %s", planned.Pending, complaint)
	}
	if pruned, err := b.Store.Prune(recordings.Retention{Newest: 1}, false); err != nil || len(pruned.Damaged) > 0 {
		t.Errorf("pruning after the resume gives %+v, %v", pruned, err)
	}
}

func TestTheNextRunRepairsEveryObjectThatItShares(t *testing.T) {
	for damage, apply := range damages() {
		b := newBench(t)
		first := runSweep(t, b, "a")
		paths, _ := filepath.Glob(filepath.Join(b.Store.Dir(), "objects/*/*"))
		for _, path := range paths {
			was, _ := os.ReadFile(path)
			must(t, apply(path, was))
		}
		second := runSweep(t, b, "a")
		must(t, b.Store.CheckWork(slices.Collect(second.Cells())[0]))
		cell := slices.Collect(first.Cells())[0]
		if cell.ContentHash() != slices.Collect(second.Cells())[0].ContentHash() || len(paths) == 0 {
			t.Errorf("%s: the runs share no work", damage)
		}
	}
}

func TestANewerFormatIsNotDamage(t *testing.T) {
	template := readyRun(t)
	for _, pattern := range []string{"runs/*/run.json", "runs/*/cells/one+a+*"} {
		b := withCopyOfStore(t, template)
		must(t, os.WriteFile(findFile(t, b, pattern, ""), []byte(`{"started": 7, "created": 7, "format": 2}`), 0o644))
		_, resumeErr := sweep.Resume(t.Context(), b, recordings.Latest, "", sweep.Limits{})
		_, mergeErr := derive.Merge(t.Context(), b, []string{b.Store.Dir()})
		_, pruneErr := b.Store.Prune(recordings.Retention{Newest: 1}, false)
		for _, err := range []error{resumeErr, mergeErr, pruneErr} {
			if _, ok := errors.AsType[*recordings.FormatError](err); !ok {
				t.Errorf("%s: got %v", pattern, err)
			}
		}
	}
}

// releaseCheck reports whether the latest run is ready, and all that is said against it.
func releaseCheck(b *bench.Bench) (ready bool, complaint string) {
	recording, err := b.Store.Find(recordings.Latest)
	if err != nil {
		return false, err.Error()
	}
	check, err := release.Of(b, recording)
	if err != nil {
		return false, err.Error()
	}
	for _, finding := range check.Blockers {
		complaint += check.Line(finding) + "\n"
	}
	return check.Ready, complaint
}

func summariesOf(t *testing.T, b *bench.Bench) []score.Summary {
	t.Helper()
	ids, err := b.Store.IDs()
	must(t, err)
	return score.Summaries(b.Store, ids)
}

func findFile(t *testing.T, b *bench.Bench, pattern, content string) string {
	t.Helper()
	if pattern == "" {
		pattern = "objects/*/*"
	}
	paths, _ := filepath.Glob(filepath.Join(b.Store.Dir(), pattern))
	for _, path := range paths {
		if data, _ := os.ReadFile(path); strings.HasPrefix(string(data), content) {
			return path
		}
	}
	t.Fatalf("no file %s holds %q", pattern, content)
	return ""
}
