//go:build linux

package speed_test

import (
	"bytes"
	"os/exec"
	"testing"
)

// BenchmarkHostileInput runs lint and verify on a workspace whose PRD is made to hurt. A shell
// makes it, to keep this process small. Each command has to say what is wrong with the file.
func BenchmarkHostileInput(b *testing.B) {
	program := build(b)
	for _, input := range []struct{ name, script, says string }{
		{"100MB", `yes 'A line of text.' | head -c 100000000`, "limit"},
		{"aliases", `echo ---; echo 'a0: &a0 [x, x]'; for i in $(seq 40); do echo "a$i: &a$i [*a$((i-1)), *a$((i-1))]"; done; echo 'ddx: *a40'; echo ---`, "alias"},
		{"links", `ln -sf loop.md prd.md; ln -s prd.md loop.md; ln -s . here`, "link"},
		{"quotes", `printf -- '---\nddx:\n  id: prd\n---\n'; yes '>' | head -n 10000 | tr -d '\n'; echo ' deep'`, "limit"},
	} {
		dir := b.TempDir()
		prepare := exec.Command("sh", "-ec", `"$0" stage 1 . && mkdir -p docs/helix/01-frame && cd docs/helix/01-frame && (`+input.script+`) >prd.md`, program)
		prepare.Dir = dir
		if out, err := prepare.CombinedOutput(); err != nil {
			b.Fatal(err, string(out))
		}
		for _, args := range [][]string{{"lint", "--strict", "."}, {"verify", "1", "."}} {
			b.Run(input.name+"/"+args[0], func(b *testing.B) {
				var peak int64
				for b.Loop() {
					cmd := exec.Command(program, args...)
					cmd.Dir = dir
					if out, err := cmd.CombinedOutput(); err == nil || !bytes.Contains(out, []byte(input.says)) {
						b.Fatalf("%v: %s", err, out)
					}
					peak = max(peak, peakKB(cmd))
				}
				b.ReportMetric(float64(peak)/1024, "peak-MiB")
			})
		}
	}
}
