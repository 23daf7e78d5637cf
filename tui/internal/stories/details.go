package stories

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/qa"
	"github.com/helix-bench/helix-bench/internal/qa/bees"
	"github.com/helix-bench/helix-bench/internal/qa/fix"
	"github.com/helix-bench/helix-bench/internal/qa/qareport"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// quoteLimit bounds the lines of one diff or output. `git diff` has the rest.
const quoteLimit = 1000

// details is the pane beside the list. It caches its lines until the view changes.
type details struct {
	text    pane.Text
	verbose bool
	lines   []string
	madeFor view
}

type view struct {
	index, width int
	theme        *theme.Theme
}

func (s *Screen) drawDetails(c *pane.Canvas, area pane.Rect) {
	at, d := s.selected(), &s.details
	box := pane.Box{Title: "The run", Focused: s.onDetails, Focus: func() { s.onDetails = true }}
	live := false
	switch {
	case at.scenario != nil:
		box.Title, box.Foot = pane.Safe(at.scenario.Name), c.Muted.Render(pane.Safe(fmt.Sprint(at.scenario.Story, ":", at.scenario.Line)))
		box.Note = mark(c, at.scenario.Status) + " " + string(at.scenario.Status)
		live = at.scenario.Status == worker.Running
	case at.story != nil:
		box.Title, box.Foot = pane.Safe(cmp.Or(at.story.Feature, name(at.story))), c.Muted.Render(pane.Safe(at.story.Path))
	case at.ledger != nil:
		box.Title = pane.Safe("Issue " + at.ledger.Issue)
		box.Note = ledgerMark(c, *at.ledger) + " " + string(at.ledger.Status)
		live = at.ledger.Status == fix.Working
	}
	inside := c.Box(area, box)
	if now := (view{s.list.Index, inside.W, c.Theme}); d.lines == nil || now != d.madeFor || live {
		if now.index != d.madeFor.index {
			d.text.Top = 0
		}
		d.lines = s.describe(page{c, c.Sheet(inside), max(inside.W-4, 8)}, at)
		d.madeFor = now
	}
	if live && s.run.following() && !s.onDetails && at.ledger != nil {
		d.text.Top = max(0, len(d.lines)-inside.H)
	}
	d.text.Draw(c, inside, d.lines)
}

// page is a sheet, with the canvas and width that it is drawn with.
type page struct {
	c *pane.Canvas
	*pane.Sheet
	width int
}

func (p page) item(prefix, text string) { p.Item(prefix+" ", text) }

func (s *Screen) describe(p page, at row) []string {
	switch {
	case at.scenario != nil:
		p.scenario(*at.scenario, s.details.verbose)
		isItsIssue := func(issue bees.Issue) bool { return strings.HasSuffix(issue.ExternalRef, at.scenario.Ref("")) }
		if i := slices.IndexFunc(s.report.Issues, isItsIssue); i >= 0 {
			p.Gap()
			p.Field("Issue", pane.Safe(s.report.Issues[i].ID+" "+string(s.report.Issues[i].State)))
		}
	case at.story != nil:
		s.story(p, at.story)
	case at.ledger != nil:
		p.ledger(*at.ledger, s.details.verbose)
		if at.ledger.Status == fix.Working && s.run != nil {
			p.quote(strings.Join(s.run.agentLines, "\n"), nil)
		}
	default:
		p.report(s.report)
	}
	return append(p.Lines, "")
}

func (s *Screen) story(p page, reading *qa.Reading) {
	for _, at := range s.rows {
		if at.story == reading && at.scenario != nil {
			count := p.c.Muted.Render(figure.Count(len(at.scenario.Steps), "step"))
			p.item(mark(p.c, at.scenario.Status), p.c.Dots(pane.Safe(at.scenario.Name), count))
		}
	}
	p.Gap()
	for _, finding := range reading.Findings {
		p.item(p.c.Bad.Render("!"), pane.Safe(strings.Replace(finding.String(), finding.Path+":", "line ", 1)))
	}
	p.Gap()
	if reading.CanRun() {
		p.Note("r runs this story, and e edits it.")
	} else {
		p.Note("This story cannot run as it is. e edits it. " + p.c.Hints.Show(qa.StepsHint()))
	}
}

func (p page) scenario(result worker.Result, verbose bool) {
	if result.Status == worker.Error {
		p.item(p.c.Bad.Render("!"), pane.Safe(result.Message)+p.c.Muted.Render(" Nothing was filed."))
		p.Gap()
	}
	if result.Status == worker.Skipped {
		p.item(mark(p.c, result.Status), pane.Safe(result.Message))
		p.Gap()
	}
	for _, step := range result.Steps {
		p.item(mark(p.c, step.Status), p.c.Accent.Render(pane.Safe(step.Keyword))+" "+pane.Safe(step.Text))
		p.quote(step.Attachment, nil)
		for _, known := range step.Interpreted {
			p.item(p.c.Muted.Render("  read as"), pane.Safe(known))
		}
		p.item(p.c.Muted.Render("  expected"), pane.Safe(step.Expected))
		p.item(p.c.Bad.Render("  observed"), pane.Safe(step.Observed))
		p.item(" ", pane.Safe(step.Message))
		p.item(p.c.Muted.Render("  screenshot"), pane.Safe(step.Screenshot))
		for _, evidence := range step.Evidence {
			if step.Status == worker.Pass && !verbose {
				p.item(" ", p.c.Muted.Render(pane.Clip(pane.Safe(evidence.Tool+": "+cmp.Or(evidence.Brief, evidence.Text)), p.width)))
			} else if step.Status == worker.Pass || evidence == step.Evidence[len(step.Evidence)-1] {
				p.item(" ", p.c.Muted.Render(pane.Safe(evidence.Tool)))
				p.quote(evidence.Text, nil)
			}
		}
	}
}

func (p page) ledger(ledger fix.Ledger, verbose bool) {
	_, scenario, _ := strings.Cut(ledger.ExternalRef, "#")
	p.Field("Scenario", pane.Safe(scenario))
	p.Field("Reason", pane.Safe(ledger.Reason))
	for i, phase := range ledger.Phases {
		if i == 0 || phase.Round != ledger.Phases[i-1].Round {
			p.Heading(fmt.Sprintf("Round %d of %d", phase.Round, fix.MaxRounds))
		}
		text := p.c.Dots(p.c.Strong.Render(string(phase.Name)), pane.Safe(phase.Summary))
		if by := strings.TrimSpace(phase.By + " " + phase.Usage.String()); by != "" {
			text = p.c.Dots(text, p.c.Muted.Render(pane.Safe(by)))
		}
		p.item(mark(p.c, phase.Status()), text)
		p.diff(phase.Diff)
		if verbose || !phase.Passed || phase.Name == fix.Red {
			p.quote(phase.Output, nil)
		}
	}
}

func (p page) report(report qa.Report) {
	p.Field("Started", wording.When(report.Started, p.c.Now))
	p.Field("Stack", string(report.Stack))
	p.Field("App", pane.Safe(report.BaseURL))
	if report.Interrupted {
		p.Field("Ended", "stopped before its end")
	}
	for _, message := range report.Errors {
		p.item(p.c.Bad.Render("!"), pane.Safe(message))
	}
	if len(report.Issues) > 0 {
		p.Heading("Issues")
	}
	for _, issue := range report.Issues {
		p.item(pane.Safe(issue.ID), p.c.Dots(p.c.Strong.Render(string(issue.State)), pane.Safe(issue.Title)))
	}
	if len(report.Fixes) > 0 {
		p.Heading("Fixes")
	}
	for _, ledger := range report.Fixes {
		p.item(ledgerMark(p.c, ledger), pane.Safe(qareport.Outcome(ledger)))
	}
	p.Gap()
	for _, note := range report.Notes {
		p.item(p.c.Warn.Render("•"), pane.Safe(note))
	}
	if report.Diff != "" {
		p.Heading("The full diff; nothing was committed")
		p.diff(report.Diff)
	}
}

func (p page) diff(patch string) {
	p.quote(patch, func(line string) (string, bool) {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			return p.c.Strong.Render(line[strings.LastIndex(line, " b/")+len(" b/"):]), true
		case strings.HasPrefix(line, "--- a/"), strings.HasPrefix(line, "+++ b/"), strings.HasSuffix(line, " /dev/null"):
			return "", false
		case strings.HasPrefix(line, "+"):
			return p.c.Good.Render(line), true
		case strings.HasPrefix(line, "-"):
			return p.c.Bad.Render(line), true
		}
		return p.c.Muted.Render(line), true
	})
}

// quote adds untrusted lines below an item, with their indentation. A style, unless nil, may also leave a line out.
func (p page) quote(text string, style func(string) (string, bool)) {
	if text == "" {
		return
	}
	lines := strings.SplitN(strings.TrimRight(text, "\n"), "\n", quoteLimit+1)
	if len(lines) > quoteLimit {
		lines[quoteLimit] = "…"
	}
	for _, line := range lines {
		line, shown := printable.Untabbed(line[:min(len(line), 4000)]), true
		if style != nil {
			line, shown = style(line)
		}
		for part := range strings.SplitSeq(ansi.Hardwrap(line, p.width-2, true), "\n") {
			if shown {
				p.Lines = append(p.Lines, p.c.Faint.Render("  │ ")+part)
			}
		}
	}
}
