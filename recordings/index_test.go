package recordings_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/recordings"
)

// list gives the statuses of each run's cells, and counts the runs that had to be read.
func list(t *testing.T, store *recordings.Store) (statuses string, read int) {
	t.Helper()
	ids, err := store.IDs()
	if err != nil {
		t.Fatal(err)
	}
	var calls atomic.Int32
	runs := recordings.Indexed(store, ids, func(id string) (string, bool) {
		calls.Add(1)
		recording, err := store.Open(id)
		if err != nil {
			return "unreadable", false
		}
		var cells []string
		for cell := range recording.Cells() {
			cells = append(cells, string(cell.Status))
		}
		return strings.Join(cells, " "), true
	})
	return strings.Join(runs, "; "), int(calls.Load())
}

func TestTheIndexNeverChangesAListing(t *testing.T) {
	const passes = "pass pass pass"
	replace := func(path, old, text string) error {
		data, _ := os.ReadFile(path)
		return os.WriteFile(path, []byte(strings.Replace(string(data), old, text, 1)), 0o644)
	}
	type paths struct{ run, cell, index string }
	for name, test := range map[string]struct {
		change func(*recordings.Recording, paths) error
		want   string
	}{
		"resumed": {func(r *recordings.Recording, _ paths) error {
			_, err := r.Add(recordings.Cell{Key: slices.Collect(r.Keys())[0], Status: recordings.Fail}, nil)
			return err
		}, "fail pass pass"},
		"changed at the same size": {func(_ *recordings.Recording, p paths) error { return replace(p.cell, "{", "\x00") }, "error pass pass"},
		"a lost cell":              {func(_ *recordings.Recording, p paths) error { return os.Remove(p.cell) }, "skipped pass pass"},
		"a damaged run":            {func(_ *recordings.Recording, p paths) error { return os.Truncate(p.run+"/run.json", 9) }, "unreadable"},
		"removed":                  {func(r *recordings.Recording, _ paths) error { return r.Discard() }, ""},
		"copied in":                {func(_ *recordings.Recording, p paths) error { return os.CopyFS(p.run+"x", os.DirFS(p.run)) }, passes + "; " + passes},
		"no index":                 {func(_ *recordings.Recording, p paths) error { return os.Remove(p.index) }, passes},
		"an empty index":           {func(_ *recordings.Recording, p paths) error { return os.Truncate(p.index, 0) }, passes},
		"a cut-off index":          {func(_ *recordings.Recording, p paths) error { return os.Truncate(p.index, 80) }, passes},
		"an altered index":         {func(_ *recordings.Recording, p paths) error { return replace(p.index, "pass", "fail") }, passes},
		"a folder for an index": {func(_ *recordings.Recording, p paths) error {
			return errors.Join(os.Remove(p.index), os.Mkdir(p.index, 0o755))
		}, passes},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			recording := threeTrials(t, recordings.Work{})
			store := recording.Store()
			expectOnceIndexed(t, store, passes)
			run := filepath.Join(store.Dir(), "runs", recording.ID)
			cell := filesOf(t, recording, "runs/*/cells/*")[0]
			if err := test.change(recording, paths{run, cell, filesOf(t, recording, "runs/.index")[0]}); err != nil {
				t.Fatal(err)
			}
			if got, _ := list(t, store); got != test.want {
				t.Errorf("got %q", got)
			}
			if test.want != "unreadable" {
				expectOnceIndexed(t, store, test.want)
			}
		})
	}
}

// expectOnceIndexed lists until no run is read, which takes a moment since the newest files are not indexed.
func expectOnceIndexed(t *testing.T, store *recordings.Store, want string) {
	t.Helper()
	for range 200 {
		got, read := list(t, store)
		if got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
		if read == 0 {
			return
		}
		time.Sleep(30 * time.Millisecond)
	}
	t.Fatal("the runs are never indexed")
}
