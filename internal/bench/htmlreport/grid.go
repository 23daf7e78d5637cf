package htmlreport

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
)

// stripLength is how many of the newest cells a history shows.
const stripLength = 20

// grid has a row for each scenario.
type grid struct {
	Columns []string
	Rows    []row
}

type row struct {
	Label  string
	Places []place
	// Cases are those of a table, which the row sums up.
	Cases    []row
	scenario string
}

func (r *Report) newRow(scenario string, columns int) row {
	return row{Label: r.scenarioLabel(scenario), Places: make([]place, columns), scenario: scenario}
}

// place is where a row meets a column.
type place struct {
	Status recordings.Status
	Text   string
	Link   link
	Marks  []mark
	// Note stands under the text.
	Note string
	// verdict is the text without its figures, by which the cases of a candidate's table are counted.
	verdict  string
	isUnsure bool
}

// mark stands for one cell.
type mark struct {
	Status   recordings.Status
	Standing string
	Title    string
	Link     link
	// Changed is set in a history where the skill, the model or the program differs from the cell before.
	Changed bool
	Current bool
}

func (t *trial) mark() mark {
	return mark{Status: t.Cell.Status, Standing: t.Cell.Standing(), Link: t.link(), Title: t.name + ": " + t.Cell.Verdict()}
}

// placeOf folds the trials of a square to a mark each. Its text leads to the first that did not pass.
func (r *Report) placeOf(at square, status recordings.Status, text string) place {
	p := place{Status: status, Text: text}
	all := r.trials.bySquare[at]
	if len(all) > 0 {
		notPassed := slices.IndexFunc(all, func(t *trial) bool { return t.Cell.Status != recordings.Pass && t.page != "" })
		p.Link = all[max(notPassed, 0)].link()
	}
	hasPage := slices.ContainsFunc(all, func(t *trial) bool { return t.page != "" })
	if len(all) > 1 && hasPage {
		for _, t := range all {
			p.Marks = append(p.Marks, t.mark())
		}
	}
	return p
}

// strip is the history of a scenario on a runtime, from old to new. It is empty if all of it is in this report.
func (r *Report) strip(pair recordings.Pair) (marks []mark) {
	points := r.history[pair].Points
	own := r.trials.bySquare[square{pair, recordings.WithSkill}]
	saysMore := false
	for _, point := range slices.Backward(points[:min(len(points), stripLength)]) {
		title := fmt.Sprintf("%s, run %s: %s", point.Started.UTC().Format(time.DateOnly), point.Run, point.Verdict())
		if len(point.Changed) > 0 {
			title += "; another " + strings.Join(point.Changed, " and ")
		}
		m := mark{Status: point.Status, Standing: point.Standing(), Title: title, Changed: len(point.Changed) > 0}
		at := slices.IndexFunc(own, func(t *trial) bool { return t.Cell.Trial == point.Trial && t.Cell.Started.Equal(point.Started) })
		if at >= 0 {
			m.Link = own[at].link()
		} else {
			saysMore = true
		}
		marks = append(marks, m)
	}
	if !saysMore {
		return nil
	}
	return marks
}

// hasHistory reports whether a column's cells belong in a history, which is of agents and people with the skill.
func hasHistory(column score.Column) bool {
	return column.Arm == recordings.WithSkill && (column.Source == agent.FromAgent || column.Source == agent.FromPerson)
}

func (r *Report) historyGrid(scenarios, runtimes []string) grid {
	g := grid{Columns: runtimes}
	for _, scenario := range scenarios {
		next := r.newRow(scenario, len(runtimes))
		for i, runtime := range runtimes {
			next.Places[i].Marks = r.strip(recordings.Pair{Scenario: scenario, Runtime: runtime})
		}
		if slices.ContainsFunc(next.Places, func(p place) bool { return len(p.Marks) > 0 }) {
			g.Rows = append(g.Rows, next)
		}
	}
	return g
}
