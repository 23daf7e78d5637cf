package scenario

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// The least widths for three columns of panes, and for two.
const threeColumns, twoColumns = 120, 72

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	files, doc, checks := s.layOut(s.drawStatus(c, area))
	s.drawFiles(c, files)
	s.doc.Show(s.content())
	s.doc.Draw(c, doc, s.box(onDocument, ""))
	s.drawChecks(c, checks)
}

func (s *Screen) layOut(area pane.Rect) (files, doc, checks pane.Rect) {
	var side pane.Rect
	switch {
	case len(s.result.items) == 0:
		// The preflight has no workspace.
		s.focus = onChecks
		return files, doc, area
	case s.zoomed:
		return files, area, checks
	case area.W >= threeColumns:
		files, area = area.Left(min(area.W/5, 40))
		checks, doc = area.Right(min(area.W*3/8, 60))
		return files, doc, checks
	case area.W >= twoColumns:
		side, doc = area.Right(area.W * 17 / 40)
	default:
		doc, side = area.Top(area.H * 2 / 5)
	}
	height := side.H / 4
	if s.focus == onFiles {
		height = side.H * 2 / 5
	}
	files, checks = side.Top(pane.Clamp(len(s.result.items)+2, 3, height))
	return files, doc, checks
}

func (s *Screen) box(of focus, title string) pane.Box {
	return pane.Box{Title: title, Focused: s.focus == of, Focus: func() { s.focus = of }}
}

func (s *Screen) drawFiles(c *pane.Canvas, area pane.Rect) {
	box := s.box(onFiles, "Files")
	box.Note = wording.If(s.result.changed > 0, c.Mutedf("%d changed", s.result.changed))
	if dir := path.Dir(s.showing.Path); dir != "." {
		box.Foot = c.Muted.Render(pane.ClipStart(pane.Safe(dir)+"/", area.W-8))
	}
	items := s.result.items
	s.files.DrawRows(c, c.Box(area, box), len(items), s.focus == onFiles, func(i int) string {
		it := items[i]
		turn := wording.If(it.turn > 0, c.Mutedf("turn %d ", it.turn))
		switch {
		case it.kind == file:
			return turn + wording.File(c.Theme, it.Change)
		case it.kind == prompt && len(s.messages()) > 0:
			return wording.Message(c.Theme, "Conversation")
		}
		return turn + wording.Message(c.Theme, string(it.kind))
	})
}

func (s *Screen) drawChecks(c *pane.Canvas, area pane.Rect) {
	checks := s.result.cell.Checks
	box := s.box(onChecks, "Checks")
	box.Note = wording.Score(checks)
	box.Foot = s.skillVersion(c)
	if n := len(s.check().Evidence); n > 1 && s.evidence >= 0 {
		box.Foot = c.Mutedf("evidence %d of %d", s.evidence+1, n)
	}
	if len(checks) == 0 {
		s.notes.DrawSheet(c, area, box, s.describe)
		return
	}
	inside := c.Box(area, box)
	sheet := c.Sheet(inside)
	s.describe(c, sheet)
	if len(sheet.Lines) > 0 {
		var notes pane.Rect
		notes, inside = inside.Top(min(len(sheet.Lines)+1, inside.H/2))
		s.notes.Draw(c, notes, sheet.Lines)
	}
	s.checks.Draw(c, inside, len(checks), s.focus == onChecks, func(i int) []string { return s.checkLines(c, i, inside) })
}

// describe says what the checks themselves do not. If there are no results, it lists the criteria.
func (s *Screen) describe(c *pane.Canvas, sheet *pane.Sheet) {
	switch {
	case s.result.copied:
		sheet.Item(c.Warn.Render("✎ "), c.Warn.Render("These are the checks on your copy. The recording is unchanged: u shows it."))
		sheet.Warn(s.result.cell.Warnings...)
	case s.result.err != nil:
		sheet.Error(s.result.err)
		sheet.Advice("The work cannot be read. Press r to run the scenario again.")
	case s.recording == nil:
		sheet.Advice("Press r to run this scenario.")
	default:
		wording.Problems(sheet, s.result.cell)
	}
	if len(s.result.cell.Checks) == 0 && s.scenario != nil {
		sheet.Gap()
		wording.Criteria(sheet, s.scenario, nil)
	}
}

// drawStatus names the cell, and says how far it has come. A narrow screen leaves out the steps.
func (s *Screen) drawStatus(c *pane.Canvas, area pane.Rect) (rest pane.Rect) {
	name, steps, state := s.name(c), s.steps(c), s.state(c)
	if steps != "" && pane.Width(name+steps+state)+7 <= area.W {
		state = steps + "   " + state
	} else if live := s.live(); live != nil && live.Phase != sweep.Probing {
		state = live.Status(c)
	}
	return c.StatusLine(area, name, state)
}

// Runtime names the cell's own, for the header.
func (s *Screen) Runtime() string { return wording.Runtime(s.key.Runtime, s.source()) }

func (s *Screen) source() agent.Source {
	if s.recording == nil {
		return s.session.Source()
	}
	runtime, _ := s.recording.Plan.Runtime(s.key.Runtime)
	return cmp.Or(s.result.cell.Source, runtime.Source, agent.FromPerson)
}

func (s *Screen) name(c *pane.Canvas) string {
	label := s.key.Scenario
	var plan recordings.Plan
	if s.recording != nil {
		plan = s.recording.Plan
		info, _ := s.recording.Suite.Scenario(s.key.Scenario)
		label = info.Label()
	} else if s.scenario != nil {
		label = s.scenario.Label()
	}
	return c.Dots(c.Title.Render(pane.Safe(label)), s.Runtime(),
		wording.If(max(plan.Trials, s.key.Trial) > 1, fmt.Sprintf("trial %d", s.key.Trial)),
		wording.If(s.key.Arm == recordings.WithoutSkill, "no skill"), wording.If(plan.Strict, "strict"))
}

// skillVersion names what the cell was made with, or is empty.
func (s *Screen) skillVersion(c *pane.Canvas) string {
	if s.recording == nil {
		return ""
	}
	version := recordings.Entry{Recording: s.recording, Cell: s.result.cell}.Skill()
	if version == nil {
		return ""
	}
	return c.Dots(wording.If(s.session.IsStale(s.result.cell), c.Warn.Render("stale")), c.Muted.Render(pane.Safe(version.String())))
}

func (s *Screen) state(c *pane.Canvas) string {
	live, cell := s.live(), s.result.cell
	switch {
	case live != nil && live.Phase == sweep.Waiting:
		return c.Warn.Render("the provider is busy or down; it will try again")
	case live != nil && live.Phase != sweep.Probing:
		return live.Spent(c.Now)
	case live != nil, s.unfinished() && s.session.Run.Live[s.recording.PreflightKey(s.key.Runtime)] != nil:
		return c.Spinner() + " checking the installation"
	case s.unfinished():
		return c.Muted.Render("waiting for its turn")
	case s.recording == nil:
		return c.Muted.Render("not run yet")
	case s.result.copied:
		status := recordings.StatusOf(cell.Checks.Status())
		word := recordings.Cell{Status: status, Unsure: cell.Checks.Unsure()}.Verdict()
		return c.Dots(c.Warn.Render("your copy"), wording.Status(c.Theme, status, word), wording.Score(cell.Checks))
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
		at, mark = 2, wording.Mark(c.Theme, cell)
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
