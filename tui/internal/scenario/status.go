package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// drawStatus names the cell, and says how far it has come. The steps give way first on a narrow screen.
func (s *Screen) drawStatus(c *pane.Canvas, area pane.Rect) {
	name, steps, state := s.name(c), s.steps(c), s.state(c)
	switch {
	case pane.Width(name+steps+state)+5 <= area.W && steps != "":
		state = steps + "   " + state
	case s.live() != nil && s.live().Phase != sweep.Probing:
		state = wording.Live(c, s.live())
	}
	c.Put(area, pane.Spread(name, state, area.W))
}

func (s *Screen) name(c *pane.Canvas) string {
	label, source := s.key.Scenario, s.desk.Source()
	if s.recording != nil {
		info, _ := s.recording.Suite.Scenario(s.key.Scenario)
		runtime, _ := s.recording.Plan.Runtime(s.key.Runtime)
		label, source = info.Label(), runtime.Source
	} else if s.scenario != nil {
		label = s.scenario.Label()
	}
	parts := []string{c.Title.Render(pane.Safe(label)), session.Label(s.key.Runtime, source)}
	if s.recording != nil && s.recording.Plan.Trials > 1 {
		parts = append(parts, fmt.Sprintf("trial %d", s.key.Trial))
	}
	if s.key.Arm == recordings.WithoutSkill {
		parts = append(parts, "no skill")
	}
	if s.recording != nil && s.recording.Plan.Strict {
		parts = append(parts, "strict")
	}
	return c.Dots(parts...)
}

func (s *Screen) state(c *pane.Canvas) string {
	switch live, cell := s.live(), s.subject.cell; {
	case live != nil && live.Phase == sweep.Waiting:
		return c.Warn.Render("rate-limited; it will try again")
	case live != nil && live.Phase != sweep.Probing:
		return wording.Spent(live, c.Now)
	case s.queued() && (live != nil || s.desk.Run.Live(s.recording.PreflightKey(s.key.Runtime)) != nil):
		return c.Spinner() + " checking the installation"
	case s.queued():
		return c.Muted.Render("waiting for its turn")
	case s.recording == nil:
		return c.Muted.Render("not run yet")
	case s.subject.copied:
		status := recordings.StatusOf(cell.Checks.Status())
		return c.Dots(c.Warn.Render("your copy"), wording.Status(c.Theme, status, string(status)), wording.Score(cell.Checks))
	case cell.Status != "":
		return wording.Result(c.Theme, cell)
	}
	return ""
}

// steps is "✓ stage → ⠋ run → ○ verify", for a cell that has a workspace.
func (s *Screen) steps(c *pane.Canvas) string {
	names, phases := []string{"stage", "run", "verify"}, []sweep.Phase{sweep.Staging, sweep.Running, sweep.Verifying}
	at, mark := 0, c.Spinner()
	switch live, cell := s.live(), s.subject.cell; {
	case live != nil && slices.Contains(phases, live.Phase):
		at = slices.Index(phases, live.Phase)
	case s.queued() || !cell.HasWork() || s.subject.copied:
		return ""
	case cell.Status == recordings.Error:
		at, mark = 1, c.Mark(cell.Status)
	default:
		at, mark = 2, c.Mark(cell.Status)
	}
	for i, name := range names {
		switch {
		case i < at:
			names[i] = c.Mark(recordings.Pass) + " " + c.Muted.Render(name)
		case i == at:
			names[i] = mark + " " + name
		default:
			names[i] = wording.Status(c.Theme, recordings.Skipped, name)
		}
	}
	return strings.Join(names, c.Faint.Render(" → "))
}
