package tui

import (
	"bytes"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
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

// BenchmarkFirstFrame times the real program from its start, with 2,000 of an agent's runs on disk:
// to the last byte of the graph, and to that of the results and the history beside it.
func BenchmarkFirstFrame(b *testing.B) {
	place := NewPlace(b, map[string]string{"helix-bench.yaml": "runtimes: {idle: {command: [cat]}}"})
	place.Run("run", "--runtime", "idle")
	place.Write(".helix-bench/workbench.json", `{"runtime": "idle"}`)
	runs, _ := filepath.Glob(filepath.Join(place.Dir, ".helix-bench", "runs", "*"))
	for days := 1; days < 2000; days++ {
		copyRunBack(b, runs[0], days)
	}
	for name, last := range map[string]string{"graph": "quit", "history": "The scenario passes"} {
		b.Run(name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				times = append(times, timeToShow(b, place.Command(), last))
			}
			reportTimes(b, times)
		})
	}
	place.Open().Press("3").See("1 of 2000", "fail").Press("q").Ends(0)
}

// copyRunBack copies a run as if it had been made some days earlier.
func copyRunBack(b *testing.B, dir string, days int) {
	b.Helper()
	const idDate = "20060102"
	id := filepath.Base(dir)
	made, dateErr := time.Parse(idDate, id[:len(idDate)])
	files, err := tree.Snapshot(dir, tree.Filter{})
	earlier := made.AddDate(0, 0, -days)
	for _, file := range files.Files() {
		files = files.With(tree.Text(file.Path, strings.ReplaceAll(file.Data, made.Format(time.DateOnly), earlier.Format(time.DateOnly))))
	}
	copied := filepath.Join(filepath.Dir(dir), earlier.Format(idDate)+id[len(idDate):])
	if err := errors.Join(dateErr, err, files.Write(copied)); err != nil {
		b.Fatal(err)
	}
}

// timeToShow reads the terminal's bytes, since an emulator would take the program's share of two cores.
func timeToShow(b *testing.B, command *exec.Cmd, text string) time.Duration {
	b.Helper()
	began := time.Now()
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Cols: 160, Rows: 45})
	if err != nil {
		b.Fatal(err)
	}
	defer terminal.Close()
	var seen []byte
	for chunk := make([]byte, 1<<16); !bytes.Contains(seen, []byte("Bootstrap")) || !bytes.Contains(seen, []byte(text)); {
		n, err := terminal.Read(chunk)
		if seen = append(seen, chunk[:n]...); err != nil {
			b.Fatalf("%v after %q", err, seen)
		}
	}
	elapsed := time.Since(began)
	_ = command.Process.Kill()
	_ = command.Wait()
	return elapsed
}
