package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// drawStatus names the cell, and says how far it has come. A narrow screen leaves out the steps.
func (s *Screen) drawStatus(c *pane.Canvas, area pane.Rect) {
	name, steps, state := s.name(c), s.steps(c), s.state(c)
	if steps != "" && pane.Width(name+steps+state)+5 <= area.W {
		state = steps + "   " + state
	} else if live := s.live(); live != nil && live.Phase != sweep.Probing {
		state = live.Status(c)
	}
	c.Put(area, pane.Spread(name, state, area.W))
}

func (s *Screen) name(c *pane.Canvas) string {
	label, source := s.key.Scenario, s.session.Source()
	var plan recordings.Plan
	if s.recording != nil {
		plan = s.recording.Plan
		info, _ := s.recording.Suite.Scenario(s.key.Scenario)
		runtime, _ := plan.Runtime(s.key.Runtime)
		label, source = info.Label(), runtime.Source
	} else if s.scenario != nil {
		label = s.scenario.Label()
	}
	parts := []string{c.Title.Render(pane.Safe(label)), wording.Runtime(s.key.Runtime, source)}
	if plan.Trials > 1 {
		parts = append(parts, fmt.Sprintf("trial %d", s.key.Trial))
	}
	if s.key.Arm == recordings.WithoutSkill {
		parts = append(parts, "no skill")
	}
	if plan.Strict {
		parts = append(parts, "strict")
	}
	return c.Dots(parts...)
}

func (s *Screen) state(c *pane.Canvas) string {
	live, cell := s.live(), s.result.cell
	switch {
	case live != nil && live.Phase == sweep.Waiting:
		return c.Warn.Render("rate-limited; it will try again")
	case live != nil && live.Phase != sweep.Probing:
		return live.Spent(c.Now)
	case live != nil, s.unfinished() && s.session.Run.Live(s.recording.PreflightKey(s.key.Runtime)) != nil:
		return c.Spinner() + " checking the installation"
	case s.unfinished():
		return c.Muted.Render("waiting for its turn")
	case s.recording == nil:
		return c.Muted.Render("not run yet")
	case s.result.copied:
		status := recordings.StatusOf(cell.Checks.Status())
		return c.Dots(c.Warn.Render("your copy"), wording.Status(c.Theme, status, string(status)), wording.Score(cell.Checks))
	case cell.Status != "":
		return wording.Result(c.Theme, cell)
	}
	return ""
}

// steps is "✓ stage → ⠋ run → ○ verify", for a cell that has a workspace.
func (s *Screen) steps(c *pane.Canvas) string {
	names := []string{"stage", "run", "verify"}
	phases := []sweep.Phase{sweep.Staging, sweep.Running, sweep.Verifying}
	at, mark := 0, c.Spinner()
	live, cell := s.live(), s.result.cell
	switch {
	case live != nil && slices.Contains(phases, live.Phase):
		at = slices.Index(phases, live.Phase)
	case s.unfinished() || !cell.HasWork() || s.result.copied:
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
