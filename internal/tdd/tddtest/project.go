// Package tddtest gives tests a real repository with a board in it.
package tddtest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// The one story that Advance plays. Its test fails until Code is in place.
const (
	Title    = "Greet by name"
	Criteria = "- The greeting names the visitor\n- An empty name is refused with an error"
	Plan     = "## Plan\n\n- the greeting names the visitor"
	TestPath = "tests/greet.sh"
	Test     = "#!/bin/sh\ntest \"$(sh greet.sh Ada 2>/dev/null)\" = 'Hello, Ada'\n"
	CodePath = "greet.sh"
	Code     = "echo \"Hello, $1\"\n"
)

// TB is the part of testing.TB that a Project uses, which rapid.T has too.
type TB interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Project is a repository with one commit, on main.
type Project struct {
	TB
	Dir      string
	Board    *tdd.Board
	Agent    tdd.Agent
	Reviewer tdd.Reviewer

	settings config.Config
}

// New makes a project in a temporary folder.
func New(tb testing.TB) *Project {
	tb.Helper()
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	p := At(tb, filepath.Join(dir, "my project"))
	start := tree.New(tree.Text("README.md", "# Greeter\n"), tree.Text("tests/old.sh", "true\n"))
	files, err := gitrepo.Repository(tb.Context(), start, nil)
	p.Must(err)
	p.Must(files.Write(p.Dir))
	return p
}

// At opens the board as someone in dir would.
func At(tb TB, dir string) *Project {
	p := &Project{TB: tb, Dir: dir}
	return p.From(dir)
}

// From returns the same board, seen from another folder.
func (p *Project) From(dir string) *Project {
	return p.open(dir, p.settings)
}

// With returns the same board, under other settings.
func (p *Project) With(settings config.Config) *Project { return p.open(p.Dir, settings) }

// open gives the board a reviewer who overrules any doubt.
func (p *Project) open(dir string, settings config.Config) *Project {
	board := tdd.Open(p.DataDir(), dir, settings)
	reviewer := board.AtTerminal("ada (terminal)").Overruling()
	return &Project{TB: p.TB, Dir: dir, Board: board, Agent: board.Agent("test"), Reviewer: reviewer, settings: settings}
}

// DataDir is the default data folder.
func (p *Project) DataDir() string { return filepath.Join(p.Dir, ".helix-bench") }

// Must ends the test on an error.
func (p *Project) Must(err error) {
	p.Helper()
	if err != nil {
		p.Fatalf("%v", err)
	}
}

// Git runs git without the developer's settings.
func (p *Project) Git(args ...string) string {
	p.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = p.Dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("git %s: %v: %s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Commit commits everything, and returns the hash.
func (p *Project) Commit() string {
	p.Helper()
	p.Git("add", "--all")
	p.Git("commit", "--quiet", "--allow-empty", "--message", "Work")
	return p.Git("rev-parse", "HEAD")
}

// Path is the full path of a file.
func (p *Project) Path(name string) string { return filepath.Join(p.Dir, name) }

// Write puts a regular file in place of whatever was there.
func (p *Project) Write(name, text string) {
	p.Helper()
	p.Must(os.RemoveAll(p.Path(name)))
	p.Must(os.MkdirAll(filepath.Dir(p.Path(name)), 0o755))
	p.Must(os.WriteFile(p.Path(name), []byte(text), 0o644))
}

// Add puts a story in Backlog, and returns its id.
func (p *Project) Add(title string) string {
	p.Helper()
	draft := story.Draft{Title: title, Epic: "Manners", Criteria: Criteria}
	s, err := p.Board.Add(context.Background(), draft, story.Backlog, "ada (command)")
	p.Must(err)
	return s.ID
}

// Story reads a story.
func (p *Project) Story(id string) story.Story {
	p.Helper()
	s, err := p.Board.Story(context.Background(), id)
	p.Must(err)
	return s
}

// StoryAt adds the story, and takes it to a stage.
func (p *Project) StoryAt(stage story.Stage) string {
	p.Helper()
	id := p.Add(Title)
	p.Advance(id, stage)
	return id
}

// Advance does what an honest agent and its reviewer would, until a story is at a stage.
func (p *Project) Advance(id string, stage story.Stage) {
	p.Helper()
	ctx := context.Background()
	for s := p.Story(id); s.Stage != stage; {
		var err error
		switch s.Stage {
		case story.None:
			s, _, err = p.Agent.Start(ctx, id, "")
		case story.TDDStart:
			p.Write(TestPath, Test)
			s, err = p.Agent.Propose(ctx, id, Plan, nil)
		case story.TestsProposed:
			s, err = p.Reviewer.Accept(ctx, id, story.Approve, nil)
		case story.TestsApproved:
			s, err = p.Agent.Prepare(ctx, id)
		default:
			p.Write(CodePath, Code)
			p.Commit()
			s, err = p.Agent.Submit(ctx, id, "", "One line does it.")
		}
		p.Must(err)
	}
}
