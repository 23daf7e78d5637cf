package sitting

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
	"github.com/helix-bench/helix-bench/verify"
)

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	s.watch()
	t := s.task()
	if s.lacksSkill() {
		c.Empty(c.Placeholder(area, "Sitting", nil, ""), "A sitting needs the skill", "Press s to say where its checkout is.")
		return
	}
	if t.Scenario == nil {
		c.Placeholder(area, "Sitting", s.sitting.Err, "Fix that, and press ctrl+l.")
		return
	}
	area = s.drawStatus(c, area)
	checks, rest := area.Bottom(min(len(t.Scenario.Checks)+4, area.H*2/5))
	if area.W >= 120 { // room for three columns
		checks, rest = area.Right(min(area.W/3, 64))
	}
	scenarios, steps := rest.Left(min(rest.W/3, 23))
	s.drawScenarios(c, scenarios)
	key := fmt.Sprint(t.Dir, t.Staged, t.Done(), s.isInstalled())
	s.steps.Show(document.Content{Name: "Steps", Key: key, Text: s.stepsText(), Markdown: true})
	s.steps.Draw(c, steps, pane.Box{Focused: true})
	s.drawChecks(c, checks)
}

func (s *Screen) drawStatus(c *pane.Canvas, area pane.Rect) (rest pane.Rect) {
	t, trial := s.task(), s.request.Key.Trial
	name := c.Dots(c.Title.Render(pane.Safe(t.Scenario.Label())), s.Runtime(), wording.If(trial > 1, fmt.Sprintf("trial %d", trial)),
		wording.If(len(t.Turns) > 1 && !t.Done(), fmt.Sprintf("turn %d of %d", t.Turn.Number, len(t.Turns))))
	state := wording.Status(c.Theme, recordings.Awaiting, "awaiting")
	switch {
	case t.Last.Cell.HasWork():
		state = c.Dots("handed in", wording.Status(c.Theme, t.Last.Cell.Status, t.Last.Cell.Verdict()))
	case !t.Staged:
		state = c.Muted.Render("not begun; s stages the workspace")
	}
	return c.StatusLine(area, name, state)
}

func (s *Screen) drawScenarios(c *pane.Canvas, area pane.Rect) {
	tasks := s.sitting.Value.Tasks
	done := len(slices.DeleteFunc(slices.Clone(tasks), isLeft))
	inside := c.Box(area, pane.Box{Title: fmt.Sprintf("%d of %d done", done, len(tasks))})
	s.scenarios.DrawRows(c, inside, len(tasks), false, func(i int) string {
		return c.Mark(standing(tasks[i])) + " " + pane.Safe(tasks[i].Scenario.Label())
	})
}

func standing(t handin.Task) recordings.Status {
	switch {
	case t.Done():
		return t.Last.Cell.Status
	case t.Staged, t.Last.Cell.HasWork():
		return recordings.Awaiting
	}
	return recordings.Skipped
}

// stepsText gives paths from the sitting's folder, and names the key for each step that has one.
func (s *Screen) stepsText() string {
	t, dir := s.task(), s.sitting.Value.Dir
	intro := "The files named here go in `" + dir + "`; **f** opens it.\n"
	switch {
	case !t.Staged:
		intro = "**Press s** to stage the workspace.\n"
	case t.Done():
		intro = "This is handed in. For another trial, **press s** to stage it afresh.\n"
	}
	if !t.Staged && !s.isInstalled() {
		intro += "\nThe sitting needs:\n\n- " + strings.Join(t.OwnNeeds(), "\n- ") + "\n"
	}
	steps := s.ownSteps()
	for i, step := range steps {
		steps[i].Text = strings.ReplaceAll(step.Text, dir+string(filepath.Separator), "")
		switch {
		case step.Command != "":
			steps[i].Title += " (y copies the command)"
		case step.ID == manual.PromptStep:
			steps[i].Title += " (c copies it)"
		case step.ID == manual.ReplyStep:
			steps[i].Title += " (p takes it as a paste)"
		}
	}
	const signoff = " That is also your sign-off, which says that you have read the work and that it makes sense. If it does not, press u."
	steps = append(steps, manual.Step{Title: "Hand it in", Text: "Press a." + wording.If(t.Works(), signoff)})
	return intro + manual.Numbered("###", steps)
}

func (s *Screen) drawChecks(c *pane.Canvas, area pane.Rect) {
	t, p := s.task(), s.preview
	if p.dir != t.Dir || !t.Staged {
		p = preview{}
	}
	checks := p.graded.Checks
	inside := c.Box(area, pane.Box{Title: "So far", Note: wording.Score(checks)})
	sheet := c.Sheet(inside)
	sheet.Warn(t.Last.Cell.Warnings...)
	if !t.Staged {
		sheet.Advice("Press s to stage the workspace. Its checks then follow each change.")
	} else if p.dir != "" {
		describeFiles(c, sheet, t, p)
	}
	roomForEvidence := inside.H > 2*len(checks)+len(sheet.Lines)
	for _, check := range checks {
		if !check.Advisory || check.Status == verify.Fail && len(p.changes) > 0 {
			sheet.Item(wording.Check(c.Theme, check))
		}
		if roomForEvidence && check.Blocks() && len(check.Evidence) > 0 {
			sheet.Item("  ", c.Muted.Render(pane.Safe(check.Evidence[0].String())))
		}
	}
	const filesListed = 40
	sheet.Gap()
	for _, change := range p.changes[:min(len(p.changes), filesListed)] {
		sheet.Say(wording.File(c.Theme, change))
	}
	s.checks.Draw(c, inside, sheet.Lines)
}

// describeFiles says which of the files to hand in are there.
func describeFiles(c *pane.Canvas, sheet *pane.Sheet, t handin.Task, p preview) {
	file := func(saved, wanted string) string {
		if saved != "" {
			return c.Mark(recordings.Pass) + " " + pane.Safe(filepath.Base(saved))
		}
		return wording.If(wanted != "", c.Mark(recordings.Skipped)+" "+c.Muted.Render(pane.Safe(filepath.Base(wanted))))
	}
	for i, turn := range t.Earlier() {
		kept := pane.At(p.saved.Earlier, i)
		sheet.Say(c.Dots(file(kept.From, turn.Result), file(kept.Reply, turn.Reply)))
	}
	sheet.Say(c.Dots(file(p.saved.From, t.Result), file(p.saved.Reply, t.Reply), file(p.saved.Video, t.Video)))
	switch {
	case !t.Works():
		sheet.Note("The reply is judged when it is handed in.")
	case p.err != nil:
		sheet.Error(p.err)
	case p.saved.From == "":
		sheet.Note("Until the export is saved, these checks are on the start files.")
	}
	sheet.Warn(p.graded.Warnings...)
}
