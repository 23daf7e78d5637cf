package checklist

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
	"github.com/helix-bench/helix-bench/verify"
)

const threeColumns = 120

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	s.keepWatching()
	if len(s.procedure.Steps) == 0 {
		if inside := c.Box(area, pane.Box{Title: "Checklist", Focused: true}); s.loads.Err != nil {
			c.Empty(inside, s.loads.Err.Error(), "Mend that, and press ctrl+l.")
		}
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
	s.doc.Draw(c, step, pane.Box{Note: c.Muted.Render(fmt.Sprintf("step %d", s.steps.Index+1))})
	s.drawChecks(c, checks)
}

func (s *Screen) drawStatus(c *pane.Canvas, area pane.Rect) {
	name := c.Dots(c.Title.Render(pane.Safe(s.procedure.Scenario.Label())), session.Label(s.key.Runtime, agent.FromPerson))
	if s.key.Trial > 1 {
		name = c.Dots(name, fmt.Sprintf("trial %d", s.key.Trial))
	}
	state := c.Muted.Render("not begun; s stages the workspace")
	if cell := s.loads.Value.cell; cell.HasWork() {
		state = c.Dots("handed in", wording.Status(c.Theme, cell.Status, cell.Verdict()), wording.Score(cell.Checks))
	} else if cell.Status == recordings.Blocked {
		state = c.Dots(wording.Status(c.Theme, cell.Status, cell.Verdict()), c.Muted.Render("run "+pane.Safe(s.recording.ID)))
	} else if s.recording != nil {
		state = c.Dots(wording.Status(c.Theme, recordings.Awaiting, "awaiting"), c.Muted.Render("run "+pane.Safe(s.recording.ID)))
	}
	c.Put(area, pane.Spread(name, state, area.W))
}

func (s *Screen) drawSteps(c *pane.Canvas, area pane.Rect) {
	steps, done := s.procedure.Steps, 0
	for _, step := range steps {
		if s.done(step.ID) {
			done++
		}
	}
	inside := c.Box(area, pane.Box{Title: "Steps", Focused: true, Note: c.Muted.Render(fmt.Sprintf("%d of %d", done, len(steps)))})
	s.steps.Draw(c, inside, len(steps), true, func(i int) []string {
		if s.done(steps[i].ID) {
			return []string{c.Good.Render("[x] ") + c.Muted.Render(steps[i].Title)}
		}
		return []string{c.Muted.Render("[ ] ") + steps[i].Title}
	})
}

// stepText is the page's own, after the key that takes the step here.
func (s *Screen) stepText() string {
	text := s.step().Markdown()
	if key, ok := map[string]string{
		manual.RunStep: "s", manual.StageStep: "s", manual.PromptStep: "c", manual.ReplyStep: "p", manual.SubmitStep: "u",
	}[s.step().ID]; ok {
		verb := cmp.Or(map[string]string{"c": "copies it", "p": "takes it as a paste"}[key], "does this for you")
		text = fmt.Sprintf("**Here, `%s` %s.** %s", key, verb, text)
	}
	if s.steps.Index == 0 {
		text += "\nThe procedure needs:\n\n- " + strings.Join(s.procedure.Needs, "\n- ") + "\n"
	}
	return text
}

func (s *Screen) drawChecks(c *pane.Canvas, area pane.Rect) {
	seen, box := s.watch.seen, pane.Box{Title: "Checks so far"}
	if box.Note = wording.Score(seen.checks); seen.files.From != "" && seen.problem == nil {
		box.Foot = c.Muted.Render(fmt.Sprintf("%s changed in %s", figure.Count(seen.changed, "file"), pane.ClipStart(pane.Safe(seen.files.From), area.W/3)))
	}
	inside := c.Box(area, box)
	sheet := c.Sheet(inside)
	if cell := s.loads.Value.cell; cell.Status == recordings.Blocked {
		sheet.Item(c.Warn.Render("! "), pane.Safe(cell.Detail))
	}
	switch {
	case !s.procedure.Works():
		sheet.Say(c.Muted.Render("The reply is judged when it is handed in."))
	case seen.problem != nil:
		sheet.Item(c.Bad.Render("! "), c.Bad.Render(pane.Safe(seen.problem.Error())))
	case seen.files.From == "":
		sheet.Item(c.Accent.Render("→ "), "Press s to stage the workspace. Its checks then follow each change.")
	case seen.files.From != s.procedure.Result:
		sheet.Item(c.Accent.Render("→ "), "These are of the staged files, until the export is saved as "+pane.Safe(s.procedure.Result)+".")
	}
	sheet.Warn(seen.warnings...)
	for _, check := range seen.checks {
		if !check.Advisory || check.Status == verify.Fail && seen.changed > 0 {
			sheet.Item(wording.Check(c.Theme, check))
		}
		if check.Blocks() && len(check.Evidence) > 0 && inside.H > 2*len(seen.checks) {
			sheet.Item("  ", c.Muted.Render(pane.Safe(check.Evidence[0].String())))
		}
	}
	s.checks.Draw(c, inside, sheet.Lines)
}
