package skill_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func TestStampsNoticeAllThatChangesAVersion(t *testing.T) {
	dir := t.TempDir()
	shell := func(line string) {
		t.Helper()
		command := exec.Command("sh", "-ec", line)
		command.Dir = dir
		command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
	}
	// Dates in the past, so that no step hangs on how finely the file system tells time.
	const age, commit = "find . -exec touch -t 200001010000 {} +", "git -c user.name=t -c user.email=t@example.com commit -qm x"
	spec := skill.Spec{Name: "a", Files: tree.Globs{"skills/**", "more/**", "NOTE.md"}}
	shell("mkdir -p skills/a/deep tests; echo one >skills/a/SKILL.md")
	for _, step := range []struct {
		line    string
		changes bool
	}{
		{"echo x >tests/t; echo x >README.md", false},
		{"echo two >skills/a/SKILL.md", true},
		{"echo x >skills/a/deep/new.md", true},
		{"chmod +x skills/a/deep/new.md", true},
		{"rm skills/a/deep/new.md", true},
		{"mkdir more; echo x >more/m.md", true},
		{"echo x >NOTE.md", true},
		{"git init -q; git add -A; " + commit, true},
		{commit + " --allow-empty", true},
		{"git reset -q --soft HEAD~", true},
	} {
		shell(age)
		stamps := skill.Stamps(t.Context(), filepath.Join(dir, "skills", "a"), spec)
		if _, err := skill.Load(t.Context(), dir, spec); err != nil || stamps.Changed() {
			t.Fatalf("before %q, reading the skill counted as a change: %v", step.line, err)
		}
		shell(step.line)
		if stamps.Changed() != step.changes {
			t.Errorf("after %q, Changed is %t", step.line, !step.changes)
		}
	}
}

func BenchmarkIdleWatch(b *testing.B) {
	corpus := os.Getenv("HELIX_BENCH_CORPUS")
	if corpus == "" {
		b.Skip("HELIX_BENCH_CORPUS is not set")
	}
	stamps := skill.Stamps(b.Context(), filepath.Join(corpus, "helix"), skill.Spec{Name: "helix"})
	for b.Loop() {
		stamps.Changed()
	}
	b.ReportMetric(float64(len(stamps)), "paths")
}
