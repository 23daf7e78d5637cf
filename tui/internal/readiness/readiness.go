// Package readiness shows a run's release check, and leads from each finding to the screen that fixes it.
package readiness

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench"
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
	"github.com/helix-bench/helix-bench/tui/internal/wording"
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

// Tab is the Release tab.
func Tab(sess *session.Session) *Screen { return New(sess, nil) }

func (s *Screen) load(context.Context) (r result, err error) {
	if s.recording == nil {
		return r, bench.ErrNoSkill
	}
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
	aboutChecks := slices.Contains([]release.Kind{release.Failed, release.Unsure, release.Ruled, release.Judged}, finding.Kind)
	switch {
	case finding.Kind == release.Differs:
		info, _ := s.recording.Suite.Scenario(key.Scenario)
		return "the runtimes' work side by side", func() screen.Screen { return parity.New(s.session, s.recording, info) }
	case finding.Kind == release.Unsigned, finding.Kind == release.Rejected:
		return "its spot-check", func() screen.Screen { return spotcheck.New(s.session, s.recording, key) }
	case s.session.Runtime(key.Runtime).Source == agent.FromPerson && !aboutChecks:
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
			request := release.WaiverRequest{Scenario: finding.Scenario, Runtime: finding.Runtime, Trial: finding.Trial, Reason: reason}
			s.session.Write("waiving", "Cannot waive", func(context.Context) (func(), error) {
				_, err := release.Waive(s.session.Bench, s.recording, request)
				return nil, err
			})
		},
	})
}

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.result.Want(s.session.Tasks(), s.session.Generation(), s.load)
	if !s.result.Ready || s.result.Err != nil {
		c.Placeholder(area, "Release check", s.result.Err, "Fix that. After a change to the configuration, start the workbench again.")
		return
	}
	r := s.result.Value
	verdict := recordings.Fail
	if r.Ready {
		verdict = recordings.Pass
	}
	area = c.StatusLine(area, c.Dots(wording.Status(c.Theme, verdict, r.Verdict()), r.Summary()), "")
	details, list := area.SplitDetails(120)
	inside := c.Box(list, pane.Box{Title: "Release check", Focused: true, Note: c.Muted.Render(pane.Safe(s.recording.ID))})
	if len(r.rows) == 0 {
		c.Empty(inside, "Nothing blocks the release", "Every required cell passed, and was accepted.")
	}
	s.list.DrawRows(c, inside, len(r.rows), true, func(i int) string { return s.line(c, r.rows[i], i == s.list.Index) })
	group := s.row().group
	box := pane.Box{Title: cmp.Or(group.Title, "Required"), Note: wording.If(len(group.Findings) > 0, c.Mutedf("%d", len(group.Findings)))}
	s.details.DrawSheet(c, details, box, s.describe)
}

// line names a row's group where the group begins, and under the cursor.
func (s *Screen) line(c *pane.Canvas, r row, chosen bool) string {
	const wordWidth = 13
	word := c.Faint.Render(r.Word())
	if r.first || chosen {
		word = c.Status(r.Status()).Render(r.Word())
	}
	return c.Mark(r.Status()) + " " + pane.Fit(word, wordWidth) + pane.Safe(s.result.Value.Line(r.Finding))
}

func (s *Screen) describe(c *pane.Canvas, sheet *pane.Sheet) {
	check, chosen := s.result.Value.Check, s.row()
	if chosen.Kind != "" {
		sheet.Mark(chosen.Status(), check.Line(chosen.Finding))
		sheet.Mark(recordings.KnownGap, chosen.Excuse())
		sheet.Advice(s.advice(chosen))
		for _, detail := range chosen.Details {
			sheet.Item(c.Muted.Render("  · "), pane.Safe(detail))
		}
	}
	sheet.Gap()
	sheet.Field("Runtimes", pane.Safe(strings.Join(check.Runtimes, ", ")))
	sheet.Field("Scenarios", pane.Safe(strings.Join(check.Scenarios, ", ")))
	if check.Run.Skill != nil {
		sheet.Field("Skill", pane.Safe(check.Run.Skill.String()))
	}
	for _, note := range check.Notes {
		sheet.Note(pane.Safe(note))
	}
}

func (s *Screen) advice(r row) string {
	what, open := s.nextStep()
	switch {
	case open != nil:
		return "enter opens " + what + wording.If(r.waivable(), "; w waives it")
	case r.waivable():
		return "w waives it"
	case r.group.Blocks && r.Runtime != "":
		return "Run every required runtime in one sweep, or change the release section of the configuration."
	}
	return ""
}
