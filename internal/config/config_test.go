package config_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func folder(t *testing.T, files tree.Tree) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = files.Write(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestPathsAreRelativeToTheFile(t *testing.T) {
	dir := folder(t, tree.New(tree.Text("ci/agent.py", ""), tree.Text("ci/bench.yaml", `
skill: ../helix
runtimes:
  a: {command: [python3, ./agent.py, ./made-later, agent.py]}
  b: {command: [bin/agent]}
  c: {use: codex-cli, script: turns.yaml, program: ~/codex}
`)))
	t.Setenv("HOME", "/home/me")
	c, err := config.Load(filepath.Join(dir, "ci", "bench.yaml"))
	got := slices.Concat([]string{c.Skill, c.Runtimes["c"].Script, c.Runtimes["c"].Program}, c.Runtimes["a"].Command, c.Runtimes["b"].Command)
	want := []string{
		dir + "/helix", dir + "/ci/turns.yaml", "/home/me/codex",
		"python3", dir + "/ci/agent.py", "./made-later", "agent.py", dir + "/ci/bin/agent",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTheSearchStopsAtTheRepository(t *testing.T) {
	dir := folder(t, tree.New(tree.Text(config.FileName, "skill: above"), tree.Text("repo/.git/HEAD", ""), tree.Text("repo/a/b", "")))
	t.Chdir(filepath.Join(dir, "repo", "a"))
	if c, err := config.Load(""); err != nil || c.Skill != "" {
		t.Errorf("got %q, %v", c.Skill, err)
	}
}
