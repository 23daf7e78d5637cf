package testenv

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// Current fails when a generated file does not hold what the code now gives.
// With HELIX_BENCH_UPDATE=1 it writes the file instead.
func Current(tb testing.TB, path, want string) {
	tb.Helper()
	have, _ := os.ReadFile(path)
	switch {
	case string(have) == want:
	case os.Getenv("HELIX_BENCH_UPDATE") == "":
		tb.Errorf("%s is stale; run the tests with HELIX_BENCH_UPDATE=1\n%.2000s", path, udiff.Unified("have", "want", string(have), want))
	default:
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
}
