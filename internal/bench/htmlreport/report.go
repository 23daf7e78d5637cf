// Package htmlreport writes a run or a candidate as a web page, or as a folder for static hosting.
// It reads recordings, and decides no verdict. The pages have no script, fetch nothing, and name no local path.
package htmlreport

import (
	"cmp"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/history"
	"github.com/helix-bench/helix-bench/recordings"
)

// historyRuns is how many of the newest runs the history covers.
const historyRuns = 30

// Report is the answer about a run or a candidate, with the cells that it rests on.
type Report struct {
	overview  overview
	store     *recordings.Store
	scenarios map[string]recordings.ScenarioInfo
	trials    trials
	history   map[recordings.Pair]history.History
	private   scrubber
}

// overview is the first page. Like all text that goes to the templates, its own is untrusted and not yet escaped.
type overview struct {
	Title string
	Facts []string
	// Status, Verdict and Summary are the headline.
	Status           recordings.Status
	Verdict, Summary string
	// Caveats say which results are no agent's work.
	Caveats []string
	// Attention is what blocks or is in doubt, and Record is what else was found or decided.
	Attention, Record []group
	Results           grid
	// Triggers, Rates and History have no rows when they would say nothing new.
	Triggers, Rates, History grid
	Notes                    []string
	Reels                    []reel
}

// link leads to an anchor on a cell's page. The zero value leads nowhere.
type link struct{ Page, Anchor string }

func newReport(store *recordings.Store, suite recordings.SuiteInfo) *Report {
	r := &Report{store: store, scenarios: map[string]recordings.ScenarioInfo{}, history: history.ByPair(store, suite.Name, historyRuns)}
	for _, info := range suite.Scenarios {
		r.scenarios[info.ID] = info
	}
	return r
}

// finish drops the groups that are empty, folds the tables of cases, and finds the local paths of all that the report holds.
func (r *Report) finish(skill *recordings.SkillInfo) *Report {
	o := &r.overview
	o.Attention, o.Record = r.tidy(o.Attention), r.tidy(o.Record)
	for _, g := range []*grid{&o.Results, &o.Rates, &o.History} {
		g.Rows = r.foldRows(g.Rows)
	}
	skillDirs := []string{cmp.Or(skill, &recordings.SkillInfo{}).Dir}
	for _, t := range r.trials.all {
		if used := t.Recording.Skill; used != nil && !slices.Contains(skillDirs, used.Dir) {
			skillDirs = append(skillDirs, used.Dir)
		}
	}
	r.private = newScrubber(r.store.Dir(), skillDirs)
	return r
}

func (r *Report) tidy(groups []group) (kept []group) {
	for _, g := range groups {
		if len(g.Findings) > 0 {
			g.Findings = r.foldFindings(g.Findings)
			kept = append(kept, g)
		}
	}
	return kept
}

func (r *Report) scenarioLabel(id string) string {
	return cmp.Or(r.scenarios[id].Label(), id, recordings.PreflightTitle)
}
