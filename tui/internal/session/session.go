// Package session holds what the bench's screens share: the chosen runtime and
// skill, and the sweep under way. It is the one place that starts a sweep.
package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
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
				s.SkillDir, s.skillVersion = loaded.Dir, loaded.Version.String()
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
	if s.Choice.Rehearse && runtime.Paid {
		return agent.FromRehearsal
	}
	return runtime.Source
}

// Status returns the parts of the header, the most important first. Some may be empty.
func (s *Session) Status(t *theme.Theme) []string {
	runtime := t.Strong.Render(wording.Runtime(s.Choice.Runtime, s.Source()))
	return []string{runtime, wording.If(s.Choice.Strict, "strict"), s.spent.String(), pane.Safe(s.skillVersion)}
}

// Runtime is a registered runtime, as it was found on this machine.
type Runtime struct {
	registry.Entry
	// Err says why it cannot run here and how to fix that, or is nil.
	Err error
}

// FindRuntimes looks for the runtimes' programs in the background.
func (s *Session) FindRuntimes() {
	s.Tasks().Go(func(context.Context) func() {
		var found []Runtime
		for _, name := range s.Bench.Runtimes.Names() {
			entry, err := s.Bench.Runtimes.Get(name, false)
			if err == nil {
				err = s.Bench.Runtimes.Locate(name)
			}
			entry.Name = name
			found = append(found, Runtime{entry, err})
		}
		return func() { s.Runtimes = found }
	})
}

// Runtime finds a runtime by name. An unknown one counts as a control.
func (s *Session) Runtime(name string) Runtime {
	runtime := pane.At(s.Runtimes, s.runtimeIndex(name))
	runtime.Source = cmp.Or(runtime.Source, agent.FromControl)
	return runtime
}

func (s *Session) runtimeIndex(name string) int {
	return slices.IndexFunc(s.Runtimes, func(r Runtime) bool { return r.Name == name })
}

// State is the runtime in a word or two.
func (r Runtime) State() string {
	switch {
	case r.Err != nil:
		return "not installed"
	case r.Source != agent.FromAgent:
		return string(r.Source)
	}
	return wording.List("installed", wording.If(r.Paid, "paid"))
}

// Mark says whether the runtime can run.
func (r Runtime) Mark(t *theme.Theme) string {
	if r.Err != nil {
		return t.Mark(recordings.Blocked)
	}
	return t.Good.Render("●")
}

func (r Runtime) about() string {
	switch {
	case r.Err != nil:
		return pane.Safe(r.Err.Error())
	case r.Source == agent.FromControl:
		return "Plays a prepared answer, for free. It shows how the checks behave, and says nothing about the skill."
	case r.Source == agent.FromPerson:
		return "A person follows a procedure, and hands in the result."
	case r.Source == agent.FromRehearsal:
		return "The real program, against a scripted model."
	case r.Paid:
		return "The real program, with your login. You see an estimate before anything is spent."
	}
	return "A program from your configuration."
}

// RuntimeKey is the action that opens the runtime picker.
func (s *Session) RuntimeKey() keys.Binding {
	return keys.Binding{Keys: "t", Help: "Choose the runtime, rehearsal and strictness", Footer: "runtime", Do: s.pickRuntime}
}

func (s *Session) pickRuntime() {
	s.FindRuntimes()
	s.Ask(&dialog.Picker{
		Title: "Runtime",
		List:  pane.List{Index: s.runtimeIndex(s.Choice.Runtime)},
		Options: func(t *theme.Theme) (options []dialog.Option) {
			for _, r := range s.Runtimes {
				options = append(options, dialog.Option{
					Label: r.Mark(t) + " " + pane.Safe(r.Name), Note: t.Muted.Render(r.State()), Detail: r.about(),
					Pick: func() { s.Choice.Runtime = r.Name },
				})
			}
			return options
		},
		Extra: []keys.Binding{
			{Keys: "r", Footer: "rehearse", Do: func() { s.Choice.Rehearse = !s.Choice.Rehearse }},
			{Keys: "s", Footer: "strict", Do: func() { s.Choice.Strict = !s.Choice.Strict }},
			{Keys: "f", Footer: "skill folder", Do: func() { s.AskForSkill(func() {}) }},
		},
		Status: func(t *theme.Theme) []string {
			return []string{
				toggle(t, "r", s.Choice.Rehearse, "Rehearse", "an agent talks to a scripted model: free, no login"),
				toggle(t, "s", s.Choice.Strict, "Strict  ", "any deviation from a criterion fails it"),
			}
		},
	})
}

func toggle(t *theme.Theme, key string, on bool, name, about string) string {
	box := t.Muted.Render("[ ]")
	if on {
		box = t.Good.Render("[x]")
	}
	return t.Key.Render(key) + " " + box + " " + name + "  " + t.Muted.Render(about)
}
