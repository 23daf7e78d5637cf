package htmlreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/recordings"
)

// trial is a cell of the report.
type trial struct {
	recordings.Entry
	// page is the id of its page and the name of its file, or is empty when there is nothing to show.
	page string
	// name tells it from the other trials of its square.
	name string
	// decisions are its sign-offs and waivers.
	decisions []string
}

// square names the trials of one scenario in one column.
type square struct {
	recordings.Pair
	arm recordings.Arm
}

func squareOf(key recordings.Key) square { return square{key.Pair(), key.Arm} }

// trials are all the cells of a report, in the order in which they were added.
type trials struct {
	all      []*trial
	bySquare map[square][]*trial
	pages    map[string]bool
}

var notInPageName = lazy.MustCompile(`[^a-z0-9-]+`)

// add returns the trial of a cell, which it adds unless it is there.
func (ts *trials) add(entry recordings.Entry) *trial {
	if ts.bySquare == nil {
		ts.bySquare, ts.pages = map[square][]*trial{}, map[string]bool{}
	}
	cell := entry.Cell
	place := squareOf(cell.Key)
	for _, t := range ts.bySquare[place] {
		if t.Recording.ID == entry.Recording.ID && t.Cell.Key == cell.Key && t.Cell.Attempt == cell.Attempt {
			return t
		}
	}
	t := &trial{Entry: entry, name: fmt.Sprintf("trial %d", cell.Trial)}
	if cell.HasWork() || len(cell.Checks) > 0 {
		t.page = ts.newPage(cell.Key)
	}
	ts.all = append(ts.all, t)
	ts.bySquare[place] = append(ts.bySquare[place], t)
	return t
}

// newPage makes a name that is safe as an id and as a file's name, and that no other page has.
func (ts *trials) newPage(key recordings.Key) string {
	name := fmt.Sprintf("%.60s--%.60s--%d", key.Scenario, key.Runtime, key.Trial)
	if key.Arm == recordings.WithoutSkill {
		name += "--no-skill"
	}
	name = notInPageName.ReplaceAllString(strings.ToLower(name), "-")
	unique := name
	for n := 2; ts.pages[unique]; n++ {
		unique = fmt.Sprintf("%s-%d", name, n)
	}
	ts.pages[unique] = true
	return unique
}

func (t *trial) link() link { return link{t.page, t.page} }

// evidenceLink leads to where a piece of a check's evidence is marked. It needs none of the cell's work.
func (t *trial) evidenceLink(check, evidence int) link {
	return link{t.page, fmt.Sprintf("%s.%d.%d", t.page, check+1, evidence+1)}
}

// title names the trial's square, and says so when it is no agent's work.
func (r *Report) title(t *trial) string {
	return r.scenarioLabel(t.Cell.Scenario) + " on " + score.ColumnOf(t.Cell).Label()
}

// fullTitle also names the trial, if its square has several.
func (r *Report) fullTitle(t *trial) string {
	if len(r.siblings(t)) > 1 {
		return r.title(t) + ", " + t.name
	}
	return r.title(t)
}

// siblings are the trials of a trial's square, itself among them.
func (r *Report) siblings(t *trial) []*trial { return r.trials.bySquare[squareOf(t.Cell.Key)] }

func where(all []*trial, keep func(recordings.Cell) bool) []*trial {
	return slices.DeleteFunc(slices.Clone(all), func(t *trial) bool { return !keep(t.Cell) })
}
