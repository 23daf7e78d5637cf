// Package readiness shows a run's release check, and leads from each finding to what mends it.
package readiness

import (
	"cmp"
	"context"
	"slices"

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
	desk      *session.Desk
	recording *recordings.Recording
	result    task.Query[int, result]
	list      pane.List
	details   pane.Text
}

type result struct {
	release.Check
	rows []row
}

// row is a finding, with the group that it stands in.
type row struct {
	release.Finding
	group *release.Group
	// first is true of the row under the group's heading.
	first bool
}

// New reads nothing until it is drawn.
func New(d *session.Desk, recording *recordings.Recording) *Screen {
	s := &Screen{desk: d, recording: recording}
	s.list.OnSelect = func() { s.details.Top = 0 }
	s.list.OnOpen = s.open
	return s
}

func (s *Screen) refresh() {
	bench, recording := s.desk.Bench, s.recording
	s.result.Want(s.desk.Tasks(), s.desk.Revision, func(context.Context) (r result, err error) {
		r.Check, err = release.Of(bench, recording)
		for _, group := range r.Groups() {
			for i, finding := range group.Findings {
				r.rows = append(r.rows, row{finding, &group, i == 0})
			}
		}
		return r, err
	})
}

func (s *Screen) row() row {
	if rows := s.result.Value.rows; s.list.Index < len(rows) {
		return rows[s.list.Index]
	}
	return row{group: &release.Group{}}
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	move := keys.Move(&s.list)
	move.Bindings = append(move.Bindings, keys.Details(&s.details)...)
	_, mends := s.mend()
	return []keys.Group{{Title: "Release check", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the cell, its checklist or its spot-check", Footer: "open", Why: keys.Unless(mends != nil, "there is nothing to open for this"), Do: s.open},
		{
			Keys: "w", Help: "Waive the failure or the parity difference, with a reason", Footer: "waive", Do: func() { s.askReason(s.row().Finding, "") },
			Why: keys.Unless(s.row().group.Blocks && s.row().Waivable(), "only a failure or a parity difference that blocks can be waived"),
		},
		{Keys: "s", Help: "Spot-check the run", Footer: "spot-check", Do: func() { s.desk.Push(spotcheck.New(s.desk, s.recording, recordings.Key{})) }},
	}}, move}
}

// mend names the screen on which the chosen finding can be dealt with, and makes it. It is nil where there is none.
func (s *Screen) mend() (what string, open func() screen.Screen) {
	finding := s.row().Finding
	key := finding.Key()
	key.Trial = cmp.Or(key.Trial, 1)
	manual := slices.ContainsFunc(s.desk.Runtimes, func(r session.Runtime) bool { return r.Name == key.Runtime && r.Source == agent.FromPerson })
	switch kind := finding.Kind; {
	case kind == release.Differs:
		info, _ := s.recording.Suite.Scenario(key.Scenario)
		return "the runtimes' work side by side", func() screen.Screen { return parity.New(s.desk, s.recording, info) }
	case kind == release.Unsigned, kind == release.Rejected:
		return "its spot-check", func() screen.Screen { return spotcheck.New(s.desk, s.recording, key) }
	case manual && kind != release.Failed:
		return "its checklist", func() screen.Screen { return checklist.New(s.desk, s.recording, key) }
	case finding.Trial > 0:
		return "the cell", func() screen.Screen { return scenario.Recorded(s.desk, s.recording, key) }
	}
	return "", nil
}

func (s *Screen) open() {
	if _, open := s.mend(); open != nil {
		s.desk.Push(open())
	}
}

func (s *Screen) askReason(finding release.Finding, problem string) {
	s.desk.Ask(&dialog.Input{
		Title: "Waive " + s.result.Value.Line(finding), Prompt: "Reason ", Problem: problem,
		Text: "Say why this need not hold up the release. The waiver is kept with the run, and covers only what fails now.",
		Submit: func(reason string) {
			if reason == "" {
				s.askReason(finding, "A waiver needs a reason.")
			} else {
				s.waive(release.Plea{Scenario: finding.Scenario, Runtime: finding.Runtime, Trial: finding.Trial, Reason: reason})
			}
		},
	})
}

func (s *Screen) waive(plea release.Plea) {
	bench, recording := s.desk.Bench, s.recording
	s.desk.Tasks().Start("waiving", func(context.Context) func() {
		_, err := release.Waive(bench, recording, plea)
		return func() {
			if s.desk.Revision++; err != nil {
				s.desk.Ask(dialog.Failure("Cannot waive", err))
			}
		}
	})
}
