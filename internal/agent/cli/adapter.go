// Package cli is what the agent CLIs have in common: staging, isolation,
// rehearsal, further turns and the preflight. An Adapter supplies the rest.
package cli

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Adapter is what is specific to one program.
type Adapter interface {
	About() About
	// Prepare sets up what the program needs for a conversation, such as its login.
	Prepare(Setup) (Needs, error)
	// Args are the arguments for a turn, with the user's own among them. The
	// prompt goes to stdin. The conversation's id is empty for the first turn.
	Args(setup Setup, conversation string) []string
	Parser(Setup, *Log) Parser
	// Login names the kind of credentials that a turn would use, and never shows them.
	// With neither a name nor an error, the program cannot tell.
	Login(setup Setup, run Exec) (string, error)
}

// About describes a program.
type About struct {
	Program string
	// Install and LogIn tell a user what to do, as in "run `x login`".
	Install, LogIn string
	VersionArgs    []string
	// Variables are the provider's own, which reach the program unless it is rehearsed.
	Variables []string
	// Folders are where, in a workspace, the program looks for a skills folder.
	Folders []string
	// Searches are the other folders of a workspace in which it finds a project's own skills or commands, as in ".github/skills".
	Searches []string
	// Sandbox names the program's own confinement. Without one, bubblewrap is used.
	Sandbox     string
	ReportsCost bool
	// TakesOnlyPrompt is true of a program that works at the top of its project, and has no further turns.
	TakesOnlyPrompt bool
	// Tools is nil for a program that cannot be rehearsed.
	Tools scripted.Tools
	Wire  scripted.Wire
}

// Installation puts the skill and its catalog where the program looks for a project's skills.
func (a About) Installation(of *skill.Skill) tree.Tree {
	files := of.Tree.Ignoring(tree.Globs{".*"})
	var installed tree.Tree
	for _, folder := range a.Folders {
		installed = installed.With(files.Into(folder).Files()...)
	}
	return installed
}

// SkillFolders are all the folders of a workspace in which the program finds a project's own skills or commands.
func (a About) SkillFolders() []string {
	folders := slices.Clone(a.Searches)
	for _, folder := range a.Folders {
		folders = append(folders, folder+"/skills")
	}
	return folders
}

// Setup is what has been prepared for one conversation.
type Setup struct {
	// These are as in agent.Turn.
	Prompt, Role, Dir, Scratch string
	Skill                      *skill.Skill
	NoTools                    bool

	Settings agent.Settings
	// Home is an empty folder. It is the program's home in a rehearsal.
	Home string
	// SkillDir is this turn's copy of the skill, laid out as a plugin. It exists only if there is a Skill.
	SkillDir string
	// Endpoint is the scripted model's URL, or empty for a real model.
	Endpoint string
	// Confine is whether the program should keep its writes in the workspace. It is false in a container, which does that.
	Confine bool
	// Contained is whether the program runs in a container, with Home as its home. Of this machine it then
	// sees Dir and Scratch, the files that its variables name, and Needs.Login: no keychain, cache or other program.
	Contained bool

	turn                 agent.Turn
	program, confinement string
	needs                Needs
	image                *child.Image
	runner               child.Runner
	env                  []string
	model                *scripted.Server
}

// StartDir is Dir, or the folder within it in which the program starts.
func (s Setup) StartDir() string { return filepath.Join(s.Dir, filepath.FromSlash(s.turn.Cwd)) }

// StartsBelowTop reports whether the program must be told that the workspace is more than the folder it starts in.
func (s Setup) StartsBelowTop() bool { return s.turn.Cwd != "" }

// DummyKey is the credential of a rehearsal.
const DummyKey = "rehearsal"

// Rehearsed reports whether the model is the scripted one.
func (s Setup) Rehearsed() bool { return s.Endpoint != "" }

// Needs are what a program needs beyond the usual.
type Needs struct {
	// Env overrides the allowed variables.
	Env []string
	// Writable are the paths beyond the workspace and scratch folder that the program must write to. A container mounts none of them.
	Writable []string
	// Login are the user's files that hold the login. A container mounts those that exist, and may write to them.
	Login []child.Mount
	// Provider is the URL, or else the name, of the service to which a real turn sends its prompt and credentials.
	Provider string
	// Secrets are entries of the form NAME=value in which the redactor looks for secrets, as it does in Env and the files of Login.
	Secrets []string
	// Renewal, unless nil, is a login that two programs must not renew at once.
	Renewal *Renewal
	// Forget, unless nil, removes what a conversation left in the user's own folders.
	Forget func(conversation string)
}

// Parser reads the output of one turn, and puts what it says in a Log.
type Parser struct {
	// Stdout and, unless nil, Stderr take a line. A failure ends the turn at once.
	Stdout, Stderr func(line []byte) *outcome.Failure
	// Finish is called when the program is gone, with the end of its stderr.
	Finish func(stderr string)
}

// Exec runs a program in the environment and confinement of a turn, and returns what it
// printed. An empty name stands for the adapter's own program.
type Exec func(name string, args ...string) (string, error)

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
