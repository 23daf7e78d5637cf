// Package session holds what the bench's screens share: the chosen runtime and
// skill, and the sweep under way. It is the one place that starts a sweep.
package session

import (
	"context"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Session belongs to the loop. Screens read its fields, and only its own methods change them.
type Session struct {
	screen.Host
	// Bench is replaced when the configuration changes, and only while no task is under way, so tasks may use it.
	Bench *bench.Bench
	// ConfigErr says why the configuration on disk is not the one in use.
	ConfigErr error
	Choice    Choice
	// Runtimes is empty until FindRuntimes has ended.
	Runtimes []Runtime
	// Run is never nil.
	Run *Run
	// SkillDir is the folder that the user gave, or "" for the configured one.
	SkillDir string
	// Skill is the version that is in that folder now; each change of it is a Reload. It is nil
	// until it has been read, when no folder is known, and when SkillErr says why it cannot be read.
	Skill    *recordings.SkillInfo
	SkillErr error

	skillWatch, configWatch watch
	nextBench               *bench.Bench
	memory                  memory
	spent                   *outcome.Usage
	planning                bool
}

// New starts on the control that needs no set-up.
func New(host screen.Host, bench *bench.Bench) *Session {
	return &Session{Host: host, Bench: bench, Choice: Choice{Runtime: firstRuntime}, Run: &Run{}}
}

// Hints are the flags that a suggested command needs, to work on what the workbench shows.
func (s *Session) Hints() hint.Flags {
	flags := s.Bench.Options.Flags()
	flags.Skill = s.SkillDir
	return flags
}

// Key is the key of a query that reads what has a name, and reads it again after a Reload.
type Key struct {
	Name       string
	generation int
}

// Key returns the current Key for a name.
func (s *Session) Key(name string) Key { return Key{name, s.Generation()} }

// Write runs a job that changes files, and then reloads. If the work fails, a
// notice titled failure shows the error. Otherwise the loop calls then, unless it is nil.
func (s *Session) Write(title, failure string, work func(context.Context) (then func(), err error)) {
	s.Tasks().Start(title, func(ctx context.Context) func() {
		then, err := work(ctx)
		return func() {
			s.Reload()
			if err != nil {
				s.Ask(dialog.Failure(failure, err))
			} else if then != nil {
				then()
			}
		}
	})
}

// ChosenRuntime names the choice for the header.
func (s *Session) ChosenRuntime() string {
	return wording.Runtime(s.Choice.Runtime, s.Source()) + wording.If(s.Choice.Strict, " · strict")
}

// Checkout names the skill's version for the header, with any fault of the set-up. It is empty until one is known.
func (s *Session) Checkout(t *theme.Theme) string {
	version := ""
	if s.Skill != nil {
		version = pane.Safe(s.Skill.String())
	} else if s.SkillErr != nil {
		version = t.Bad.Render("! skill unreadable")
	}
	return t.Dots(wording.If(s.ConfigErr != nil, t.Bad.Render("! configuration")), version)
}

// Spent is what agents have used since the workbench started, or "".
func (s *Session) Spent() string { return s.spent.String() }
