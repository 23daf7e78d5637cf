// Package session holds what the screens share: the bench, the chosen runtime and
// skill, and the run that is under way. It is the one place that starts a sweep.
package session

import (
	"context"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Desk belongs to the loop. Only Bench, which never changes, may be used off it.
type Desk struct {
	screen.Host
	Bench *bench.Bench
	Choice
	// Runtimes is empty until they have been looked for.
	Runtimes []Runtime
	// Run is the newest sweep that was started here, or nil.
	Run *Run
	// Revision grows whenever what is on disk may have changed. It belongs in the key of a query.
	Revision int

	// skillDir is the folder that the user gave, in place of the configured one.
	skillDir string
	skill    string
	spent    *outcome.Usage
	planning bool
}

// Choice is how a scenario is run from the graph.
type Choice struct {
	Runtime          string
	Rehearse, Strict bool
}

// New starts on the control that needs no set-up.
func New(host screen.Host, bench *bench.Bench) *Desk {
	return &Desk{Host: host, Bench: bench, Choice: Choice{Runtime: "reference"}}
}

// Refresh has every screen read again, and looks for the runtimes.
func (d *Desk) Refresh() {
	d.Revision++
	d.Tasks().Go(func(context.Context) func() {
		runtimes := findRuntimes(d.Bench.Runtimes)
		return func() { d.Runtimes = runtimes }
	})
}

// Source says whose work a run of the choice would be.
func (d *Desk) Source() agent.Source {
	for _, runtime := range d.Runtimes {
		switch {
		case runtime.Name != d.Runtime:
		case d.Rehearse && runtime.Paid:
			return agent.FromRehearsal
		default:
			return runtime.Source
		}
	}
	return agent.FromControl
}

// Label names a runtime, and says so when its work is not an agent's own.
func Label(runtime string, source agent.Source) string {
	return pane.Safe(score.Column{Runtime: runtime, Source: source, Arm: recordings.WithSkill}.Label())
}

// Status is the header's account of the choice, what has been spent here, and the skill.
// The parts that matter most come first, and some may be empty.
func (d *Desk) Status(t *theme.Theme) []string {
	parts := []string{t.Strong.Render(Label(d.Runtime, d.Source()))}
	if d.Strict {
		parts = append(parts, "strict")
	}
	return append(parts, d.spent.String(), pane.Safe(d.skill))
}
