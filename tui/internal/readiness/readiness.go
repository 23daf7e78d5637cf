// Package readiness shows a run's release check, and leads from each finding to the screen that fixes it.
package readiness

import (
	"cmp"
	"context"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/checklist"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/parity"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/spotcheck"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// Screen lists the findings of one run's release check.
type Screen struct {
	session   *session.Session
	recording *recordings.Recording
	result    task.Query[int, result]
	list      pane.List
	details   pane.Text
}

type result struct {
	release.Check
	rows []row
}

// row is a finding, with its group.
type row struct {
	release.Finding
	group release.Group
	// first is set for the group's first row.
	first bool
}

// New reads nothing until it is drawn.
func New(sess *session.Session, recording *recordings.Recording) *Screen {
	s := &Screen{session: sess, recording: recording}
	s.list.OnSelect = func() { s.details.Top = 0 }
	s.list.OnOpen = s.open
	return s
}

func (s *Screen) load(context.Context) (r result, err error) {
	r.Check, err = release.Of(s.session.Bench, s.recording)
	for _, group := range r.Groups() {
		for i, finding := range group.Findings {
			r.rows = append(r.rows, row{finding, group, i == 0})
		}
	}
	return r, err
}

func (s *Screen) row() row { return pane.At(s.result.Value.rows, s.list.Index) }

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	_, open := s.nextStep()
	noStep := keys.Unless(open != nil, "there is nothing to open for this")
	noWaiver := keys.Unless(s.row().waivable(), "only a failure or a parity difference that blocks can be waived")
	spotCheck := func() { s.session.Push(spotcheck.New(s.session, s.recording, recordings.Key{})) }
	return []keys.Group{{Title: "Release check", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the cell, its checklist or its spot-check", Footer: "open", Why: noStep, Do: s.open},
		{Keys: "w", Help: "Waive the failure or the parity difference, with a reason", Footer: "waive", Why: noWaiver, Do: s.askReason},
		{Keys: "s", Help: "Spot-check the run", Footer: "spot-check", Do: spotCheck},
	}}, keys.Move(&s.list, keys.Details(&s.details))}
}

func (r row) waivable() bool { return r.group.Blocks && r.Waivable() }

// nextStep names the screen that deals with the selected finding, and returns its constructor, or nil.
func (s *Screen) nextStep() (what string, open func() screen.Screen) {
	finding := s.row().Finding
	key := finding.Key()
	key.Trial = cmp.Or(key.Trial, 1)
	switch {
	case finding.Kind == release.Differs:
		info, _ := s.recording.Suite.Scenario(key.Scenario)
		return "the runtimes' work side by side", func() screen.Screen { return parity.New(s.session, s.recording, info) }
	case finding.Kind == release.Unsigned, finding.Kind == release.Rejected:
		return "its spot-check", func() screen.Screen { return spotcheck.New(s.session, s.recording, key) }
	case s.session.Runtime(key.Runtime).Source == agent.FromPerson && finding.Kind != release.Failed:
		return "its checklist", func() screen.Screen { return checklist.New(s.session, s.recording, key) }
	case finding.Trial > 0:
		return "the cell", func() screen.Screen { return scenario.Recorded(s.session, s.recording, key) }
	}
	return "", nil
}

func (s *Screen) open() {
	if _, open := s.nextStep(); open != nil {
		s.session.Push(open())
	}
}

func (s *Screen) askReason() {
	finding := s.row().Finding
	s.session.Ask(&dialog.Input{
		Title: "Waive " + s.result.Value.Line(finding), Prompt: "Reason ", Required: "A waiver needs a reason.",
		Text: "Say why this need not hold up the release. The waiver is kept with the run, and covers only what fails now.",
		Submit: func(reason string) {
			plea := release.Plea{Scenario: finding.Scenario, Runtime: finding.Runtime, Trial: finding.Trial, Reason: reason}
			s.session.Write("waiving", "Cannot waive", func(context.Context) (func(), error) {
				_, err := release.Waive(s.session.Bench, s.recording, plea)
				return nil, err
			})
		},
	})
}
