package graph

import (
	"fmt"
	"path"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// describe fills the space beside the graph, which is so wide.
func (s *Screen) describe(c *pane.Canvas, sheet *pane.Sheet, width int) {
	n := s.chosen
	s.describeSetup(sheet)
	if n.isTable() {
		s.describeTable(sheet)
		return
	}
	sheet.Say(pane.Safe(n.Summary))
	sheet.Gap()
	s.describeResult(c, sheet)
	s.describeHistory(c, sheet, width)
	s.describeArtifacts(c, sheet, width)
	sheet.Heading("Criteria")
	wording.Criteria(sheet, n.Scenario, s.last(n.ID).Cell.Checks)
	sheet.Gap()
	if n.Start.About != "" {
		sheet.Field("Starts from", pane.Safe(n.Start.About)+c.Muted.Render(", "+figure.Count(n.Start.Tree.Len(), "file")))
	}
	if n.Chain != "" {
		sheet.Field("In a chain", "after "+s.nodes[n.Chain].label())
	}
	sheet.Field("Folder", pane.Safe(n.Cwd))
	sheet.Field("Variables", pane.Safe(strings.Join(n.Env, ", ")))
	sheet.Field("Modes", pane.Safe(strings.Join(n.Modes, ", ")))
	if n.Request != "" {
		sheet.Heading("Prompt")
		sheet.Quote(printable.Text(strings.TrimSpace(n.Prompt())))
	}
	for i, message := range n.Conversation {
		sheet.Heading(fmt.Sprintf("Message %d", i+2))
		sheet.Quote(printable.Text(message))
	}
}

// describeSetup explains the faults that the header only names.
func (s *Screen) describeSetup(sheet *pane.Sheet) {
	if err := s.session.ConfigErr; err != nil {
		sheet.Error(err)
		sheet.Advice("Fix the file. Until then, the last good configuration is used.")
		sheet.Gap()
	}
	if err := s.session.SkillErr; err != nil {
		sheet.Error(err)
		sheet.Advice("Restore the skill, or choose its folder with S.")
		sheet.Gap()
	}
}

func (s *Screen) describeResult(c *pane.Canvas, sheet *pane.Sheet) {
	if live := s.session.Run.FirstLive(s.key(s.chosen.Scenario)); live != nil {
		sheet.Field("Now", live.Status(c))
	}
	last := s.last(s.chosen.ID)
	if last.Recording == nil {
		sheet.Field("Last run", wording.If(s.loaded(), c.Muted.Render("none; r runs it")))
		return
	}
	sheet.Field("Last run", wording.Result(c.Theme, last.Cell))
	runtime := wording.Runtime(last.Cell.Runtime, last.Cell.Source)
	sheet.Field("", c.Mutedf("%s, %s", runtime, wording.When(last.Recording.Created, c.Now)))
	if version := last.Skill(); version != nil && s.isStale(s.chosen.Scenario) {
		sheet.Item(c.Warn.Render(wording.Stale+" "), c.Warn.Render("stale: it is of "+pane.Safe(version.String())))
	}
	wording.Problems(sheet, last.Cell)
}

// describeArtifacts lists the files that the scenario's reference answer adds or changes.
func (s *Screen) describeArtifacts(c *pane.Canvas, sheet *pane.Sheet, width int) {
	const most = 12
	changes := s.chosen.Answers.Reference.Changes
	if len(changes) == 0 {
		return
	}
	sheet.Heading("Artifacts")
	for _, change := range changes[:min(len(changes), most)] {
		line := pane.Clip(wording.File(c.Theme, change), width)
		folder, room := path.Dir(change.Path), width-pane.Width(line)-2
		if folder != "." && room > 12 {
			line += "  " + c.Muted.Render(pane.ClipStart(pane.Safe(folder), room))
		}
		sheet.Lines = append(sheet.Lines, line)
	}
	if len(changes) > most {
		sheet.Say(c.Mutedf("… %d more", len(changes)-most))
	}
}
