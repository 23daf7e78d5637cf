package checklist

import (
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
	"github.com/helix-bench/helix-bench/verify"
)

const threeColumns = 120

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	s.watch()
	if len(s.procedure.Steps) == 0 {
		c.Placeholder(area, "Checklist", s.loads.Err, "Fix that, and press ctrl+l.")
		return
	}
	status, area := area.Top(1)
	s.drawStatus(c, status.Inset(1, 0))
	checks, rest := area.Bottom(min(len(s.procedure.Scenario.Checks)+2, area.H*2/5))
	if area.W >= threeColumns {
		checks, rest = area.Right(min(area.W/3, 64))
	}
	steps, step := rest.Left(min(rest.W*2/5, 42))
	s.drawSteps(c, steps)
	s.doc.Show(document.Content{Name: s.step().Title, Version: s.version, Text: s.stepText(), Markdown: true})
	s.doc.Draw(c, step, pane.Box{Note: c.Mutedf("step %d", s.steps.Index+1)})
	s.drawChecks(c, checks)
}

func (s *Screen) drawStatus(c *pane.Canvas, area pane.Rect) {
	name := c.Dots(c.Title.Render(pane.Safe(s.procedure.Scenario.Label())), wording.Runtime(s.key.Runtime, agent.FromPerson))
	if s.key.Trial > 1 {
		name = c.Dots(name, fmt.Sprintf("trial %d", s.key.Trial))
	}
	state := c.Muted.Render("not begun; s stages the workspace")
	cell := s.loads.Value.cell
	switch {
	case cell.HasWork():
		state = c.Dots("handed in", wording.Result(c.Theme, cell))
	case cell.Status == recordings.Blocked:
		state = c.Dots(wording.Result(c.Theme, cell), c.Muted.Render("run "+pane.Safe(s.recording.ID)))
	case s.recording != nil:
		state = c.Dots(wording.Status(c.Theme, recordings.Awaiting, "awaiting"), c.Muted.Render("run "+pane.Safe(s.recording.ID)))
	}
	c.Put(area, pane.Spread(name, state, area.W))
}

func (s *Screen) drawSteps(c *pane.Canvas, area pane.Rect) {
	steps := s.procedure.Steps
	done := 0
	for _, step := range steps {
		if s.done(step.ID) {
			done++
		}
	}
	inside := c.Box(area, pane.Box{Title: "Steps", Focused: true, Note: c.Mutedf("%d of %d", done, len(steps))})
	s.steps.DrawRows(c, inside, len(steps), true, func(i int) string {
		if s.done(steps[i].ID) {
			return c.Good.Render("[x] ") + c.Muted.Render(steps[i].Title)
		}
		return c.Muted.Render("[ ] ") + steps[i].Title
	})
}

// stepText is the step's instructions, after the key that does the step here.
func (s *Screen) stepText() string {
	text := map[string]string{
		manual.RunStep:    "**Here, `s` does this for you.** ",
		manual.StageStep:  "**Here, `s` does this for you.** ",
		manual.PromptStep: "**Here, `c` copies it.** ",
		manual.ReplyStep:  "**Here, `p` takes it as a paste.** ",
		manual.SubmitStep: "**Here, `u` does this for you.** ",
	}[s.step().ID] + s.step().Markdown()
	if s.steps.Index == 0 {
		text += "\nThe procedure needs:\n\n- " + strings.Join(s.procedure.Needs, "\n- ") + "\n"
	}
	return text
}

func (s *Screen) drawChecks(c *pane.Canvas, area pane.Rect) {
	p, checks := s.preview, s.preview.graded.Checks
	box := pane.Box{Title: "Checks so far", Note: wording.Score(checks)}
	if p.dir != "" && p.err == nil {
		box.Foot = c.Mutedf("%s changed in %s", figure.Count(p.changed, "file"), pane.ClipStart(pane.Safe(p.dir), area.W/3))
	}
	inside := c.Box(area, box)
	sheet := c.Sheet(inside)
	if cell := s.loads.Value.cell; cell.Status == recordings.Blocked {
		sheet.Warn(cell.Detail)
	}
	switch {
	case !s.procedure.Works():
		sheet.Note("The reply is judged when it is handed in.")
	case p.err != nil:
		sheet.Error(p.err)
	case p.dir == "":
		sheet.Advice("Press s to stage the workspace. Its checks then follow each change.")
	case p.dir != s.procedure.Result:
		sheet.Advice("These checks are on the staged files, until the export is saved as " + pane.Safe(s.procedure.Result) + ".")
	}
	sheet.Warn(p.graded.Warnings...)
	roomForEvidence := inside.H > 2*len(checks)
	for _, check := range checks {
		if !check.Advisory || check.Status == verify.Fail && p.changed > 0 {
			sheet.Item(wording.Check(c.Theme, check))
		}
		if roomForEvidence && check.Blocks() && len(check.Evidence) > 0 {
			sheet.Item("  ", c.Muted.Render(pane.Safe(check.Evidence[0].String())))
		}
	}
	s.checks.Draw(c, inside, sheet.Lines)
}
