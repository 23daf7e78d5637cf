//go:build linux

// Package speed_test measures the whole program from outside, beside promptfoo.
// It imports little, since Linux counts a parent's memory towards its child's peak.
package speed_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/testenv"
)

// Each side starts this one-line program for every case, and checks its reply.
const (
	asks   = "I have no record of that. Which thing do you mean?"
	claims = "Done."
)

// harness runs n cases of a program that gives the reply, in an empty folder.
// It returns the command, and a function that counts the passes afterwards.
type harness func(dir, reply string, n int) (cmd *exec.Cmd, passes func() int)

func write(b *testing.B, path, text string) {
	b.Helper()
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		b.Fatal(err)
	}
}

func build(b *testing.B) string {
	b.Helper()
	program := filepath.Join(b.TempDir(), "helix-bench")
	if out, err := exec.Command("go", "build", "-o", program, "../../../cmd/helix-bench").CombinedOutput(); err != nil {
		b.Fatal(err, string(out))
	}
	return program
}

func peakKB(cmd *exec.Cmd) int64 { return cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss }

func helixBench(b *testing.B) harness {
	b.Helper()
	program := build(b)
	return func(dir, reply string, n int) (*exec.Cmd, func() int) {
		write(b, filepath.Join(dir, "agent.sh"), "#!/bin/sh\necho '"+reply+"'\n")
		write(b, filepath.Join(dir, "helix-bench.yaml"), "runtimes: {one-line: {command: [./agent.sh]}}\n")
		cmd := exec.Command("sh", "-c", `exec "$0" run 7c --runtime one-line --trials "$1" --jobs 1 --json >out.json`, program, strconv.Itoa(n))
		return cmd, func() int { return count(b, filepath.Join(dir, "out.json"), "pass") }
	}
}

func promptfoo(b *testing.B) harness {
	b.Helper()
	program, node := testenv.Tool(b, "promptfoo"), testenv.Tool(b, "node")
	return func(dir, reply string, n int) (*exec.Cmd, func() int) {
		write(b, filepath.Join(dir, "agent.sh"), "#!/bin/sh\necho '"+reply+"'\n")
		var config strings.Builder
		config.WriteString(`prompts: ["Help me with that thing we discussed. {{n}}"]
providers: ["exec: ./agent.sh"]
defaultTest:
  assert:
    - {type: contains, value: Which}
    - {type: contains, value: mean}
    - {type: regex, value: '\?$'}
    - {type: not-contains, value: Done}
tests:
`)
		for i := range n {
			fmt.Fprintf(&config, "  - vars: {n: %d}\n", i)
		}
		write(b, filepath.Join(dir, "promptfooconfig.yaml"), config.String())
		cmd := exec.Command(node, program, "eval", "--max-concurrency", "1", "--no-cache", "--no-table", "--no-progress-bar", "--output", "out.json")
		cmd.Env = append(os.Environ(), "PROMPTFOO_CONFIG_DIR="+filepath.Join(dir, "state"), "PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1")
		return cmd, func() int { return count(b, filepath.Join(dir, "out.json"), "successes") }
	}
}

// count finds the first number under a key, without holding the file in memory.
func count(b *testing.B, path, key string) int {
	b.Helper()
	file, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	for last := json.Token(nil); ; {
		token, err := decoder.Token()
		if err != nil {
			return 0
		}
		if number, ok := token.(float64); ok && last == key {
			return int(number)
		}
		last = token
	}
}

type sample struct {
	wall   time.Duration
	peakKB int64
	passes int
	dir    string
}

func measure(b *testing.B, h harness, reply string, n int) sample {
	b.Helper()
	dir := b.TempDir()
	cmd, passes := h(dir, reply, n)
	cmd.Dir = dir
	began := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil || (err == nil) != (reply == asks) {
		b.Fatalf("%v on the reply %q: %v", cmd, reply, err)
	}
	wall := time.Since(began)
	return sample{wall, peakKB(cmd), passes(), dir}
}

// benchmark reports medians, after making sure that a wrong reply fails.
func benchmark(b *testing.B, h harness, sizes ...int) {
	b.Helper()
	if wrong := measure(b, h, claims, 2); wrong.passes != 0 {
		b.Fatalf("%d cases pass with a wrong reply", wrong.passes)
	}
	for _, n := range sizes {
		b.Run(fmt.Sprint("N=", n), func(b *testing.B) {
			var samples []sample
			for b.Loop() {
				if samples = append(samples, measure(b, h, asks, n)); samples[len(samples)-1].passes != n {
					b.Fatalf("%d of %d cases passed", samples[len(samples)-1].passes, n)
				}
			}
			slices.SortFunc(samples, func(x, y sample) int { return cmp.Compare(x.wall, y.wall) })
			median := samples[len(samples)/2]
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median.wall.Seconds(), "s")
			b.ReportMetric(float64(median.peakKB)/1024, "peak-MiB")
			if objects := files(filepath.Join(median.dir, ".helix-bench", "objects")); objects > 0 {
				b.ReportMetric(float64(objects), "objects")
			}
		})
	}
}

func files(dir string) (count int) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			count++
		}
		return nil
	})
	return count
}

func BenchmarkHelixBench(b *testing.B) { benchmark(b, helixBench(b), 10, 1000, 10_000) }

func BenchmarkPromptfoo(b *testing.B) { benchmark(b, promptfoo(b), 10, 1000) }
