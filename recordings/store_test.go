package recordings_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

func threeTrials(t *testing.T, work recordings.Work) *recordings.Recording {
	t.Helper()
	recording, release, err := recordings.NewStore(t.TempDir()).Create(recordings.Run{
		Plan: recordings.Plan{Scenarios: []string{"1"}, Runtimes: []recordings.RuntimeInfo{{Name: "a"}}, Trials: 3},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	for key := range recording.Keys() {
		if _, err := recording.Add(recordings.Cell{Key: key, Status: recordings.Pass, Usage: &outcome.Usage{Input: 10}}, &work); err != nil {
			t.Fatal(err)
		}
	}
	return recording
}

func filesOf(t *testing.T, recording *recordings.Recording, pattern string) []string {
	t.Helper()
	found, err := filepath.Glob(filepath.Join(recording.Store().Dir(), pattern))
	if err != nil || len(found) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	return found
}

func overwrite(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestWorkComesBackByteForByteAndIsStoredOnce(t *testing.T) {
	start := tree.New(tree.Text("a.md", "same"), tree.Text("b.md", "same"))
	work := recordings.Work{
		Prompt: "same", Reply: "same", Transcript: "\xff\x00", Start: start, ReportsTools: true,
		End:    start.With(tree.Text("caf\xe9", "\xff\x00"), tree.File{Path: "link", Kind: tree.Link, Data: "same"}),
		Events: []outcome.Event{{Kind: outcome.Say, Text: "hello"}}, Commands: []outcome.CommandResult{{Run: "false", Exit: 1}},
	}
	recording := threeTrials(t, work)
	for cell := range recording.Cells() {
		if got, err := recording.Store().Work(cell); err != nil || !reflect.DeepEqual(got, work) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	// Two contents, two trees, the events and the commands.
	if objects := filesOf(t, recording, "objects/*/*"); len(objects) != 6 {
		t.Errorf("%d objects are stored", len(objects))
	}
}

func TestATranscriptIsStoredCopiedAndCheckedWithoutBeingHeld(t *testing.T) {
	transcript := strings.Repeat("a line of output\n", 1<<20)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	from := threeTrials(t, recordings.Work{TranscriptReader: io.NewSectionReader(strings.NewReader(transcript), 0, int64(len(transcript)))})
	into := threeTrials(t, recordings.Work{})
	cell := slices.Collect(from.Cells())[0]
	copyErr := into.Copy(cell, from.Store())
	_, readErr := into.Store().WorkWithoutTranscript(cell)
	if err := errors.Join(copyErr, readErr, into.Store().CheckWork(cell)); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > uint64(len(transcript)/4) {
		t.Errorf("%d bytes were allocated for a transcript of %d", allocated, len(transcript))
	}
	if work, err := into.Store().Work(into.Cell(cell.Key)); err != nil || work.Transcript != transcript {
		t.Errorf("got %d bytes, %v", len(work.Transcript), err)
	}
}

func TestARetryAddsAFileAndHidesNoUsage(t *testing.T) {
	recording := threeTrials(t, recordings.Work{})
	first := filesOf(t, recording, "runs/*/cells/*")[0]
	before, _ := os.ReadFile(first)
	key := slices.Collect(recording.Keys())[0]
	for range 2 {
		if _, err := recording.Add(recordings.Cell{Key: key, Status: recordings.Fail, Usage: &outcome.Usage{Input: 1}}, nil); err != nil {
			t.Fatal(err)
		}
	}
	after, _ := os.ReadFile(first)
	if cell := recording.Cell(key); cell.Status != recordings.Fail || cell.Attempt != 3 || cell.Spent().Tokens() != 12 || string(before) != string(after) {
		t.Errorf("got %+v", cell)
	}
}

func TestADamagedCellHidesNoOther(t *testing.T) {
	for damage, want := range map[string]string{
		`{"format": 1, "scena`: "damaged", "": "damaged", `{}`: "damaged",
		`{"format": 2}`: "has format 2, and this helix-bench reads up to format 1",
	} {
		recording := threeTrials(t, recordings.Work{})
		overwrite(t, filesOf(t, recording, "runs/*/cells/*")[1], damage)
		cells := slices.Collect(recording.Cells())
		if cells[0].Status != recordings.Pass || cells[2].Status != recordings.Pass ||
			cells[1].Status != recordings.Error || !strings.Contains(cells[1].Detail, want) {
			t.Errorf("%q: got %+v", damage, cells)
		}
	}
}

func TestANewerRunIsRefusedByName(t *testing.T) {
	recording := threeTrials(t, recordings.Work{})
	path := filesOf(t, recording, "runs/*/run.json")[0]
	overwrite(t, path, `{"format": 7, "plan": "of another shape"}`)
	_, err := recording.Store().Find(recordings.Latest)
	if newer, ok := errors.AsType[*recordings.FormatError](err); !ok || newer.Format != 7 || newer.Path != path {
		t.Errorf("got %v", err)
	}
}

func TestAnAlteredObjectIsNoticed(t *testing.T) {
	recording := threeTrials(t, recordings.Work{Reply: "what was said"})
	for _, path := range filesOf(t, recording, "objects/*/*") {
		if data, _ := os.ReadFile(path); string(data) == "what was said" {
			overwrite(t, path, "something else")
		}
	}
	if _, err := recording.Store().Work(slices.Collect(recording.Cells())[0]); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}

func TestShardsHoldEachCellOnceAndEachChainWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		run := recordings.Run{Plan: recordings.Plan{
			Scenarios: []string{"1", "2", "3"}[:rapid.IntRange(1, 3).Draw(t, "scenarios")],
			Runtimes:  []recordings.RuntimeInfo{{Name: "a"}, {Name: "b"}}[:rapid.IntRange(1, 2).Draw(t, "runtimes")],
			Trials:    rapid.IntRange(1, 4).Draw(t, "trials"), Chain: rapid.Bool().Draw(t, "chain"), WithoutSkill: rapid.Bool().Draw(t, "arm"),
		}}
		whole, holders := slices.Collect(run.Keys()), map[recordings.Key][]int{}
		for run.Shard = (recordings.Shard{Index: 1, Of: rapid.IntRange(1, 7).Draw(t, "of")}); run.Shard.Index <= run.Shard.Of; run.Shard.Index++ {
			for key := range run.Keys() {
				holders[key] = append(holders[key], run.Shard.Index)
			}
		}
		for _, key := range whole {
			root := key
			if root.Scenario = "1"; len(holders[key]) != 1 || run.Plan.Chain && !slices.Equal(holders[key], holders[root]) {
				t.Fatalf("%s is in the shards %v", key, holders[key])
			}
		}
	})
}

func TestARunThatIsBeingBuiltIsInvisibleAndKeepsItsObjects(t *testing.T) {
	from := threeTrials(t, recordings.Work{Reply: "kept"})
	store, killed := recordings.NewStore(t.TempDir()), recordings.NewStore(t.TempDir())
	built, err := store.Build(from.Run, func(into *recordings.Recording) error {
		for cell := range from.Cells() {
			if err := into.Copy(cell, from.Store()); err != nil {
				return err
			}
		}
		if _, err := store.Prune(recordings.Retention{}, false); err == nil {
			t.Error("a prune ran meanwhile")
		}
		// The copy is what a kill would leave.
		return os.CopyFS(killed.Dir(), os.DirFS(store.Dir()))
	})
	if err != nil {
		t.Fatal(err)
	}
	if latest, err := store.Find(recordings.Latest); err != nil || latest.ID != built.ID || len(filesOf(t, built, "runs/*/cells/*")) != 3 {
		t.Errorf("got %+v, %v", latest, err)
	}
	if ids, _ := killed.IDs(); len(ids) > 0 {
		t.Errorf("the partial run is listed: %v", ids)
	}
	overwrite(t, filepath.Join(killed.Dir(), "objects", ".tmp-1"), "half a video")
	_, err = killed.Prune(recordings.Retention{Newest: 20}, false)
	for _, pattern := range []string{"runs/*", "objects/*/*", "objects/.*"} {
		if left, _ := filepath.Glob(filepath.Join(killed.Dir(), pattern)); err != nil || len(left) > 0 {
			t.Errorf("prune left %v, %v", left, err)
		}
	}
}

func TestALostAttemptBringsBackNoEarlierVerdict(t *testing.T) {
	recording := threeTrials(t, recordings.Work{})
	key := slices.Collect(recording.Keys())[0]
	for range 2 {
		if _, err := recording.Add(recordings.Cell{Key: key, Status: recordings.Fail}, nil); err != nil {
			t.Fatal(err)
		}
	}
	second := filesOf(t, recording, "runs/*/cells/*+1+2.json")[0]
	// The new name is that of a temporary file.
	if err := os.Rename(second, second+"123"); err != nil {
		t.Fatal(err)
	}
	if cell := recording.Cell(key); cell.Status != recordings.Fail || cell.Attempt != 3 {
		t.Errorf("got %+v", cell)
	}
}

func TestDecisionsMadeAtOnceAreAllKept(t *testing.T) {
	recording := threeTrials(t, recordings.Work{})
	signoff := recordings.Signoff{Key: slices.Collect(recording.Keys())[0], Content: "hash"}
	var all sync.WaitGroup
	for range 20 {
		all.Go(func() {
			if err := recording.Decide(recordings.Decisions{Signoffs: []recordings.Signoff{signoff}}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if decisions, err := recording.Decisions(); err != nil || len(decisions.Signoffs) != 20 {
		t.Errorf("got %d, %v", len(decisions.Signoffs), err)
	}
}
