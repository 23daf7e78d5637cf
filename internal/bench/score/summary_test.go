package score_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
)

// BenchmarkHistory reads 2,000 copies of the whole reference sweep.
func BenchmarkHistory(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	app, err := bench.Open(b.Context(), bench.Options{DataDir: b.TempDir()})
	must(err)
	planned, err := sweep.Plan(b.Context(), app, sweep.Request{Runtimes: []string{"reference"}})
	must(err)
	recording, err := planned.Run(b.Context(), sweep.RunOptions{})
	must(err)
	runs := filepath.Join(app.Store.Dir(), "runs")
	for i := range 1999 {
		must(os.CopyFS(filepath.Join(runs, fmt.Sprint("copy-", i)), os.DirFS(filepath.Join(runs, recording.ID))))
	}
	time.Sleep(time.Second) // the newest files are not indexed
	list := func() {
		ids, err := app.Store.IDs()
		must(err)
		score.Summaries(app.Store, ids)
	}
	b.Run("list without the index", func(b *testing.B) {
		for b.Loop() {
			must(os.RemoveAll(filepath.Join(runs, ".index")))
			list()
		}
	})
	b.Run("list", func(b *testing.B) {
		list()
		for b.Loop() {
			list()
		}
	})
	b.Run("last results of a runtime that never ran", func(b *testing.B) {
		for b.Loop() {
			app.LastResults("flawed")
		}
	})
}
