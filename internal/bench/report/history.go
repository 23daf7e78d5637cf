package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/history"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
)

// stripLength is how many of the newest cells a strip of marks shows.
const stripLength = 40

// History gives a strip of marks for the scenario and for each criterion, and then the cells.
func History(title string, h history.History) Outline {
	o := Outline{Title: "History of " + title, command: hint.New("", "history %s", strings.Fields(title)[0])}
	if len(h.Points) == 0 {
		o.Verdict.Text = "No agent or person has run it yet. Controls and rehearsals are no part of a history."
		return o
	}
	strips := grid{textRow("Criterion", "Oldest to newest", "Passed"), textRow("The scenario", h.Strip(stripLength, ""), h.Share("").String())}
	for _, criterion := range h.Criteria {
		name := criterion.ID + " " + criterion.Title
		strips = append(strips, textRow(name, h.Strip(stripLength, criterion.ID), h.Share(criterion.ID).String()))
	}
	cells := grid{textRow("Started", "Run", "Runtime", "Result", "Skill", "Model", "Program", "What changed")}
	for _, point := range h.Points {
		skill := ""
		if point.Skill != nil {
			skill = point.Skill.String()
		}
		row := textRow(point.Started.Local().Format(time.DateTime), strings.TrimSpace(point.Run+" "+point.Label), point.Runtime)
		row = append(row, entry{Status: point.Status, Text: strings.Join(slices.Insert(point.Faults(), 0, point.Verdict()), " ")})
		cells = append(cells, append(row, textRow(skill, point.Versions.Model, point.Versions.Runtime, strings.Join(point.Changed, ", "))...))
	}
	o.Tables = []grid{strips, cells}
	o.Notes = []string{history.ChangeMark + " marks where the skill, the model or the program changed."}
	o.Verdict.Text = figure.Count(len(h.Points), "cell")
	return o
}

// Versions is a line for each version of the skill.
func Versions(versions []history.Version) string {
	rows := grid{textRow("Files", "Version", "Last run", "Runs")}
	for _, v := range versions {
		rows = append(rows, textRow(fmt.Sprintf("%.7s", v.Hash), v.String(), v.LastRun.Local().Format(time.DateTime), strconv.Itoa(len(v.Runs))))
	}
	return rows.text()
}
