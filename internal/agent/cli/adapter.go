// Package cli is what the agent CLIs have in common: staging, isolation,
// rehearsal, further turns and the preflight. An Adapter supplies the rest.
package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Adapter is what is peculiar to one program.
type Adapter interface {
	About() About
	// Settle readies what the program needs for a conversation, such as its login.
	Settle(Setup) (Lodging, error)
	// Args are the arguments for a turn, with the user's own among them. The
	// prompt goes to stdin. The conversation's id is empty for the first turn.
	Args(setup Setup, conversation string) []string
	// Listen returns the reader of one turn's output.
	Listen(*Log) Listener
	// Login names the credentials that a turn would use, and never shows them.
	// With neither a name nor an error, the program cannot tell.
	Login(ctx context.Context, setup Setup, ask Ask) (string, error)
}

// About is the facts about a program.
type About struct {
	// Name is the runtime's, and Program the executable's.
	Name, Program string
	// Install and LogIn tell a user what to do, as in "run `x login`".
	Install, LogIn string
	// Version is the arguments that print the version.
	Version []string
	// Variables are the provider's own, which reach the program unless it is rehearsed.
	Variables []string
	// Folders are where, in a workspace, the program looks for a skills folder.
	Folders []string
	// Sandbox names the program's own confinement. Without one, bubblewrap is used.
	Sandbox     string
	ReportsCost bool
	// Wire and Tools are nil for a program that cannot be rehearsed.
	Wire  scripted.Wire
	Tools scripted.Tools
}

// Installation lays the skill and its catalog where the program looks for a project's skills.
func (a About) Installation(of *skill.Skill) tree.Tree {
	files := tree.New(slices.DeleteFunc(of.Tree.Files(), func(f tree.File) bool { return strings.HasPrefix(f.Path, ".") })...)
	var installed tree.Tree
	for _, folder := range a.Folders {
		installed = installed.With(files.Into(folder).Files()...)
	}
	return installed
}

// Setup is what has been readied for a conversation.
type Setup struct {
	agent.Turn
	Settings agent.Settings
	// Home is an empty folder. It is the program's home in a rehearsal.
	Home string
	// SkillDir is this turn's copy of the skill, laid out as a plugin. It exists only if there is a Skill.
	SkillDir string
	// Endpoint is the scripted model's URL, or empty for a real model.
	Endpoint string
	// Confine is whether writes should stay in the workspace.
	Confine bool
}

// DummyKey is the credential of a rehearsal.
const DummyKey = "rehearsal"

// Rehearsed reports whether the model is the scripted one.
func (s Setup) Rehearsed() bool { return s.Endpoint != "" }

// Lodging is what a program needs around it.
type Lodging struct {
	// Env is laid over the allowed variables.
	Env []string
	// Writable are the paths beyond the workspace and scratch folder that the program must write to.
	Writable []string
}

// Listener reads the output of one turn into a Log.
type Listener interface {
	// Stdout takes a line. A failure ends the turn at once.
	Stdout(line []byte) *outcome.Failure
	// Finish is called when the program is gone, with the end of its stderr. It
	// reports whether the turn was seen to finish, or what the program gave as the reason why not.
	Finish(stderr string) (finished bool, failure *outcome.Failure)
}

// StderrListener is a Listener that needs every line of stderr too.
type StderrListener interface {
	Stderr(line []byte) *outcome.Failure
}

// Ask runs a program in the environment of a turn, and returns all that it
// printed. An empty name stands for the adapter's own program.
type Ask func(ctx context.Context, name string, args ...string) (string, error)

// UserPath is the path that a variable names, or else a path in the user's real home.
func UserPath(variable string, inHome ...string) string {
	if path := os.Getenv(variable); path != "" {
		if absolute, err := filepath.Abs(path); err == nil {
			return absolute
		}
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(append([]string{home}, inHome...)...)
}

// FirstSet returns the name of the first of the variables that has a value, or "".
func FirstSet(variables ...string) string {
	for _, name := range variables {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}
