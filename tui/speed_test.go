package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/outcome"
	"github.com/helix-bench/helix-bench/internal/sweep"
	"github.com/helix-bench/helix-bench/internal/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/drive"
)

func reportTimes(b *testing.B, times []time.Duration) {
	b.Helper()
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2].Microseconds())/1e3, "p50-ms")
	b.ReportMetric(float64(times[len(times)*99/100].Microseconds())/1e3, "p99-ms")
}

// BenchmarkKeyPress times a key from its message to the finished frame, at 200×60 with a 1 MB artifact open.
func BenchmarkKeyPress(b *testing.B) {
	bench := newBench(b)
	recording := record(b, bench, sweep.Request{Scenarios: []string{"1"}, Runtimes: []string{"reference"}})
	cell := recording.Cell(recordings.Key{Scenario: "1", Runtime: "reference", Trial: 1, Arm: recordings.WithSkill})
	work := recordings.Work{End: tree.New(tree.Text("huge.md", hugeArtifact())), Events: []outcome.Event{}}
	if _, err := recording.Add(cell, &work); err != nil {
		b.Fatal(err)
	}
	m := newModel(b, bench, 200, 60).press("enter tab").see("A huge plan")
	for name, keys := range map[string]string{"scroll": "j j G k k g", "search": "/ c o o k s enter n n N"} {
		b.Run(name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				for key := range strings.FieldsSeq(keys) {
					began := time.Now()
					m.Update(keyPress(key))
					m.View()
					times = append(times, time.Since(began))
				}
			}
			reportTimes(b, times)
		})
	}
}

// BenchmarkFirstFrame times the real program from its start to the graph on an emulated screen, with 1,000 runs on disk.
func BenchmarkFirstFrame(b *testing.B) {
	place := drive.NewPlace(b, nil)
	place.Run("run", "--runtime", "flawed")
	runs, _ := filepath.Glob(filepath.Join(place.Dir, ".helix-bench", "runs", "*"))
	for i := range 999 {
		if err := os.CopyFS(fmt.Sprint(runs[0], i), os.DirFS(runs[0])); err != nil {
			b.Fatal(err)
		}
	}
	var times []time.Duration
	for b.Loop() {
		began := time.Now()
		user := place.Start(place.Command()).See("1 Bootstrap", "q quit")
		times = append(times, time.Since(began))
		user.Press("3").See("1 of 1000", "9 fail").Press("q").Ends(0)
	}
	reportTimes(b, times)
}
