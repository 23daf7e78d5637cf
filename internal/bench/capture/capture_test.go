//go:build unix

package capture_test

import (
	"strings"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/capture"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func TestLongOutputIsCutAtALineAndKeepsItsExitCode(t *testing.T) {
	const line = "a secret with spaces\n"
	commands := []outcome.Command{{Run: "yes 'a secret with spaces' | head -c 50000000; exit 7", Timeout: time.Minute}}
	files := tree.New(tree.Text("a.md", "a"))
	results, err := capture.Missing(t.Context(), commands, nil, files, files)
	if err != nil {
		t.Fatal(err)
	}
	got := results[0]
	if !got.Clipped || got.Exit != 7 || got.Output != strings.Repeat(line, disk.MiB/len(line)) {
		t.Errorf("exit %d, clipped %v, %d bytes", got.Exit, got.Clipped, len(got.Output))
	}
}
