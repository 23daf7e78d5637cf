package tdd_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/tdd/hook"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

// guarded returns the guard's refusal of a call, or nil.
func guarded(t *testing.T, p *tddtest.Project, tool, argument, value string) error {
	t.Helper()
	event, err := json.Marshal(map[string]any{"cwd": p.Dir, "tool_name": tool, "tool_input": map[string]string{argument: value}})
	p.Must(err)
	call, err := hook.Read(strings.NewReader(string(event)))
	p.Must(err)
	for _, path := range call.Writes {
		if err := p.Board.Guard(t.Context(), path); err != nil {
			return err
		}
	}
	return nil
}

func TestTheGuardLetsOnlyTestsBeWritten(t *testing.T) {
	settings := withoutRuns()
	settings.TDD.Editable = []string{"package.json"}
	p := project(t).With(settings)
	p.Write(".git/info/exclude", "build\n.claude\n")
	p.Write("src/inner/keep", "")
	for link, target := range map[string]string{"tests/file": "../greet.sh", "tests/folder": "../src/inner", "tests/loop": "loop", "../door": p.Dir} {
		p.Must(os.Symlink(target, p.Path(link)))
	}
	id := p.StoryAt(story.TDDStart)
	for path, why := range map[string]string{
		"tests/new/a.sh": "", "src/a_test.go": "", "package.json": "", "build/out": "", "../notes.md": "", "../door/tests/a.sh": "",
		"greet.sh": "greet.sh", "tests/../greet.sh": "greet.sh", "../door/greet.sh": "greet.sh", "tests/file": "greet.sh",
		"tests/folder/a.sh": "src/inner/a.sh", "tests/folder/../a.sh": "src/a.sh", "tests/loop": "does not show",
		".git/helix-bench/board.db": "board.db", ".claude/settings.local.json": "settings.local", "helix-bench.yaml": "helix-bench.yaml",
	} {
		for _, err := range []error{
			guarded(t, p, "Write", "file_path", p.Dir+"/"+path), guarded(t, p, "create", "path", path),
			guarded(t, p, "Bash", "command", "cd tests && echo x >>../"+path),
			guarded(t, p, "apply_patch", "command", "*** Begin Patch\n*** Update File: tests/old.sh\n*** Move to: "+path+"\n+it's\n*** End Patch"),
		} {
			if why != "" {
				refused(t, err, why, id, "propose_test_plan")
			} else if err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
	p.Must(guarded(t, p, "Read", "file_path", "greet.sh"))
	p.Must(guarded(t, p, "Bash", "command", "mkdir -p tests/a && sh tests/old.sh 2>&1 | tail; git add -A; git commit -m 'a > b'"))
	refused(t, guarded(t, p, "Bash", "command", `echo x >"$out"`), "does not show")
	refused(t, guarded(t, p, "Bash", "command", "grep -l Hi *.sh | xargs sed -i s/Hi/Hello/"), "does not show")
	refused(t, guarded(t, p, "Bash", "command", "ls | xargs rm; ls | xargs wc"), "does not show")
	p.Must(guarded(t, p, "Bash", "command", "git ls-files | xargs grep -n Hi | xargs -n1 echo"))
	refused(t, guarded(t, p, "Write", "misspelt", "greet.sh"), "does not show")
	if s := p.Story(id); strings.Count(s.LogText(), "refused a change to greet.sh\n") != 1 || len(s.EarlySource) > 0 {
		t.Errorf("the log is\n%s", s.LogText())
	}
}

func TestTheGuardHoldsUntilApproval(t *testing.T) {
	p := project(t)
	write := func(from *tddtest.Project, path string) error { return guarded(t, from, "Edit", "file_path", path) }
	id := p.Add(tddtest.Title)
	p.Must(write(p, "greet.sh"))

	there := worktree(p)
	there.Advance(id, story.TestsProposed)
	p.Must(write(p, "greet.sh"))
	refused(t, write(there, "greet.sh"), "wait_for_decision")
	refused(t, write(p, there.Path("greet.sh")), id)
	refused(t, write(there, p.Path("greet.sh")), id)
	there.Git("switch", "--detach")
	refused(t, write(there, "greet.sh"), id)
	there.Git("switch", string(p.Story(id).Branch))

	there.Advance(id, story.TestsApproved)
	p.Must(write(there, "greet.sh"))
	refused(t, write(there, "helix-bench.yaml"), "only a person")
	p.Must(write(p, "helix-bench.yaml"))
	_, err := p.Board.Move(t.Context(), id, story.Backlog, "ada")
	p.Must(err)
	refused(t, write(there, "greet.sh"), "start_story")
}
