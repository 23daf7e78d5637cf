// Package session holds what the bench's screens share: the chosen runtime and
// skill, and the sweep under way. It is the one place that starts a sweep.
package session

import (
	"cmp"
	"context"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/system/tree"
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
	// Bench never changes, so background work may use it.
	Bench  *bench.Bench
	Choice Choice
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

	skillWatch   watch
	skillVersion string
	spent        *outcome.Usage
	planning     bool
}

// Choice is how a scenario is run from the graph.
type Choice struct {
	Runtime          string
	Rehearse, Strict bool
}

// Request asks for some scenarios, or for all.
func (c Choice) Request(scenarios ...string) sweep.Request {
	return sweep.Request{Scenarios: scenarios, Runtimes: []string{c.Runtime}, Rehearse: c.Rehearse, Strict: c.Strict}
}

// New starts on the control that needs no set-up.
func New(host screen.Host, bench *bench.Bench) *Session {
	return &Session{Host: host, Bench: bench, Choice: Choice{Runtime: "reference"}, Run: &Run{}}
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

// AskForSkill asks for the skill's folder until one holds the skill, and then calls then.
func (s *Session) AskForSkill(then func()) {
	spec := s.Bench.Suite.Skill
	text := fmt.Sprintf("An agent needs a checkout that holds %s.", spec.Entry())
	text += wording.If(spec.Repository != "", " If you have none:\n\n  git clone "+spec.Repository)
	text += "\n\nTo skip this question, set skill in " + config.FileName + "."
	input := dialog.Folder("Where is the "+cmp.Or(s.Bench.Suite.Title, spec.Name)+" skill?", text, cmp.Or(s.SkillDir, s.Bench.Config.Skill))
	input.Submit = func(dir string) {
		s.Tasks().Go(func(ctx context.Context) func() {
			loaded, err := s.Bench.LoadSkill(ctx, config.Resolve(".", dir), "")
			if err != nil {
				return func() { s.Ask(input.Again(err)) }
			}
			return func() {
				s.SkillDir = loaded.Dir
				s.setSkill(loaded, nil)
				s.watchSkill()
				then()
			}
		})
	}
	s.Tasks().Go(func(context.Context) func() {
		input.Value = cmp.Or(input.Value, s.lastSkillDir())
		return func() { s.Ask(input) }
	})
}

// lastSkillDir looks through the newest 200 runs for a folder to suggest.
func (s *Session) lastSkillDir() string {
	runs := 0
	for recording := range s.Bench.Store.All() {
		used := recording.Skill
		if used != nil && used.Name == s.Bench.Suite.Skill.Name && tree.IsFolder(used.Dir) == nil {
			return used.Dir
		}
		runs++
		if runs == 200 {
			break
		}
	}
	return ""
}

// Source says whose work a run of the choice would be.
func (s *Session) Source() agent.Source {
	runtime := s.Runtime(s.Choice.Runtime)
	if s.Choice.Rehearse && runtime.NeedsSkill {
		return agent.FromRehearsal
	}
	return runtime.Source
}

// Status returns the parts of the header, the most important first. Some may be empty.
func (s *Session) Status(t *theme.Theme) []string {
	runtime := t.Strong.Render(wording.Runtime(s.Choice.Runtime, s.Source()))
	version := ""
	if s.Skill != nil {
		version = pane.Safe(s.Skill.String())
	}
	return []string{runtime, wording.If(s.Choice.Strict, "strict"), version, s.spent.String()}
}
