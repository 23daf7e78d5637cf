package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/coverage"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// Coverage lists the skill's modes and sections with the scenarios that aim at each, and the files that a run opened.
func Coverage(c coverage.Coverage) Outline {
	o := Outline{Title: "Coverage", Facts: []string{"suite " + c.Suite, "skill " + c.Skill.String()}, command: hint.New("", "coverage")}
	var totals []string
	addParts := func(heading string, parts coverage.Parts, none string) {
		if len(parts) == 0 {
			o.Notes = append(o.Notes, none)
			return
		}
		o.Tables = append(o.Tables, partsGrid(heading, parts))
		totals = append(totals, fmt.Sprintf("%d of %s", len(parts)-len(parts.Lacking()), figure.Count(len(parts), strings.ToLower(heading))))
	}
	addParts("Mode", c.Modes, "No list of modes was found in the skill. A skill-modes check in the preflight can say where it is.")
	addParts("Section", c.Sections, "SKILL.md has no headings to aim at.")
	for _, aim := range c.Stale {
		o.Findings = append(o.Findings, entry{Status: recordings.Error, Text: aim.String()})
	}
	if c.Opened != nil {
		o.addOpened(c)
	}
	o.Verdict.Text = "The skill has no modes or sections to aim at."
	if len(totals) > 0 {
		o.Verdict.Text = "Scenarios aim at " + strings.Join(totals, " and ") + "."
	}
	return o
}

func partsGrid(heading string, parts coverage.Parts) grid {
	rows := grid{textRow(heading, "Scenarios")}
	for _, part := range parts {
		aims := entry{Text: strings.Join(part.Scenarios, ", ")}
		if len(part.Scenarios) == 0 {
			aims = entry{Status: recordings.Skipped, Text: "none"}
		}
		rows = append(rows, []entry{{Text: part.Name}, aims})
	}
	return rows
}

func (o *Outline) addOpened(c coverage.Coverage) {
	opened := c.Opened
	note := func(format string, args ...any) { o.Notes = append(o.Notes, fmt.Sprintf(format, args...)) }
	o.Facts = append(o.Facts, "run "+opened.Run)
	if len(opened.Runtimes) == 0 {
		note("Run %s has no cell that worked with the skill.", opened.Run)
		return
	}
	header, cells := textRow("Cells that opened"), textRow("(of cells seen)")
	for _, reader := range opened.Runtimes {
		header = append(header, entry{Text: reader.Label()})
		cells = append(cells, seenCount(reader, reader.Cells-reader.NotSeen))
		if reader.NotSeen > 0 {
			note("%s reports no tool calls in %d of %s.", reader.Label(), reader.NotSeen, figure.Count(reader.Cells, "cell"))
		}
		if reader.PartlySeen > 0 {
			note("%s does not report every tool call, so it may have opened more.", reader.Label())
		}
		if reader.UnclearCommands > 0 {
			note("%s ran %s whose reads are not known, so it may have opened more.", reader.Label(), figure.Count(reader.UnclearCommands, "command"))
		}
	}
	rows := grid{header}
	for _, name := range opened.Paths() {
		row := textRow(name)
		for _, reader := range opened.Runtimes {
			row = append(row, seenCount(reader, reader.Files[name]))
		}
		rows = append(rows, row)
	}
	o.Tables = append(o.Tables, append(rows, cells))
	if never := len(opened.NeverSeen); never > 0 {
		note("No cell was seen to open %d of the skill's %s (--json lists them).", never, figure.Count(never+len(opened.Paths()), "file"))
	}
	if opened.Skill.Hash != c.Skill.Hash {
		note("The run had another version of the skill, %s, and the files are those of that version.", opened.Skill)
	}
}

func seenCount(reader *coverage.Reader, count int) entry {
	if reader.Files == nil {
		return entry{Text: verify.NotSeen}
	}
	return entry{Text: strconv.Itoa(count)}
}
