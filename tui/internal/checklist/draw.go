package checklist

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/system/tree"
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
	if len(s.procedure.Steps) == 0 {
		c.Placeholder(area, "Checklist", s.loads.Err, "Fix that, and press ctrl+l.")
		return
	}
	area = s.drawStatus(c, area)
	checks, rest := area.Bottom(min(len(s.procedure.Scenario.Checks)+2, area.H*2/5))
	if area.W >= 120 { // room for three columns
		checks, rest = area.Right(min(area.W/3, 64))
	}
	steps, step := rest.Left(min(rest.W*2/5, 42))
	s.drawSteps(c, steps)
	s.doc.Show(document.Content{Name: s.step().Title, Version: s.version, Text: s.stepText(), Markdown: true})
	s.doc.Draw(c, step, pane.Box{Note: c.Mutedf("step %d", s.steps.Index+1)})
	s.drawChecks(c, checks)
}

func (s *Screen) drawStatus(c *pane.Canvas, area pane.Rect) (rest pane.Rect) {
	trial := wording.If(s.key.Trial > 1, fmt.Sprintf("trial %d", s.key.Trial))
	name := c.Dots(c.Title.Render(pane.Safe(s.procedure.Scenario.Label())), wording.Runtime(s.key.Runtime, agent.FromPerson), trial)
	cell := s.loads.Value.cell
	state := wording.Result(c.Theme, cell)
	switch {
	case s.recording == nil:
		return c.StatusLine(area, name, c.Muted.Render("not begun; s stages the workspace"))
	case cell.HasWork():
		return c.StatusLine(area, name, c.Dots("handed in", state))
	case cell.Status != recordings.Blocked:
		state = wording.Status(c.Theme, recordings.Awaiting, "awaiting")
	}
	return c.StatusLine(area, name, c.Dots(state, c.Muted.Render("run "+pane.Safe(s.recording.ID))))
}

func (s *Screen) drawSteps(c *pane.Canvas, area pane.Rect) {
	steps := s.procedure.Steps
	done := slices.DeleteFunc(slices.Clone(steps), func(step manual.Step) bool { return !s.done(step.ID) })
	inside := c.Box(area, pane.Box{Title: "Steps", Focused: true, Note: c.Mutedf("%d of %d", len(done), len(steps))})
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
	return text + wording.If(s.steps.Index == 0, "\nThe procedure needs:\n\n- "+strings.Join(s.procedure.Needs, "\n- ")+"\n")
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

// preview is the workspace's checks as it is now.
type preview struct {
	// dir is empty while there is no workspace.
	dir string
	// content identifies what was graded.
	content string
	changed int
	graded  bench.Graded
	err     error
}

// watch polls the workspace for as long as the screen is drawn. It is not a
// task, because the header would then always show work under way.
func (s *Screen) watch() {
	if s.watching || len(s.procedure.Steps) == 0 {
		return
	}
	s.watching = true
	tasks, procedure, previous := s.session.Tasks(), s.procedure, s.preview
	strict := s.recording != nil && s.recording.Plan.Strict
	go func() {
		next := grade(tasks.Context(), s.session.Bench, procedure, strict, previous)
		tasks.Post(func() { s.preview = next })
		time.Sleep(500 * time.Millisecond)
		tasks.Post(func() { s.watching = false })
	}()
}

// grade runs the checks, unless nothing has changed since the previous preview.
func grade(ctx context.Context, bench *bench.Bench, p manual.Procedure, strict bool, previous preview) preview {
	files := existingFiles(p)
	if files.From == "" || !p.Works() {
		return preview{dir: files.From}
	}
	gathered, err := handin.Gather(ctx, bench, p.Assignment, files)
	if err != nil {
		return preview{dir: files.From, err: err}
	}
	work := gathered.Outcome
	next := preview{dir: files.From, content: work.End.Hash() + work.Reply, changed: len(tree.Diff(work.Start, work.End))}
	next.graded = previous.graded
	if next.content != previous.content || previous.err != nil {
		next.graded, next.err = bench.Grade(ctx, p.Scenario, work, strict)
	}
	return next
}

func existingFiles(p manual.Procedure) handin.Submission {
	files := handin.Submission{From: firstExisting(p.Result, p.Dir), Reply: firstExisting(p.Reply)}
	if p.Works() {
		files.Video = firstExisting(p.Video, p.Dir+".mov", p.Dir+".webm")
	}
	return files
}

func firstExisting(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}
