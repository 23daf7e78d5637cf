package try

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/compare"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
)

// Result is a comparison of the edited skill with its baseline.
type Result struct {
	compare.Result
	// CellsRun counts the turns that were taken, and CellsReused the stored cells of the baseline.
	CellsRun    int `json:"cells_run"`
	CellsReused int `json:"cells_reused"`
	// CouldMiss is the lowest pass rate that still fits, at 95%, a scenario which shows no fall. It is nil if there is none.
	CouldMiss *float64 `json:"could_miss"`

	sameSkill bool
}

// Headline answers the question in a line.
func (r Result) Headline() string {
	var worse, excused, better []string
	for _, shift := range r.Shifts {
		name := shift.Check
		if name == score.Overall {
			name = "scenario " + shift.Scenario
		}
		name += fmt.Sprintf(" (%s → %s)", shift.Before, shift.After)
		switch {
		case shift.Regression:
			worse = append(worse, name)
		case shift.Trend == score.Worse:
			excused = append(excused, name)
		case shift.Trend == score.Better && !shift.Advisory:
			better = append(better, name)
		}
	}
	switch {
	case r.NothingToTry():
		return "Nothing to try: the skill has no edits"
	case len(worse) > 0:
		return "Worse: " + strings.Join(worse, ", ")
	case len(r.Unjudged) > 0:
		return "Incomplete: " + figure.Count(len(r.Unjudged), "scenario") + " could not be judged"
	case len(excused) > 0:
		return "Worse only in advice or under a known gap, which does not block: " + strings.Join(excused, ", ")
	case len(better) > 0:
		return "Better: " + strings.Join(better, ", ") + "; no sign of change elsewhere"
	case r.isRehearsal():
		return "Only a rehearsal, which says nothing about the edit"
	}
	return "No sign of change"
}

// NothingToTry reports whether the skill was the same as its baseline, so that nothing was run.
func (r Result) NothingToTry() bool { return r.sameSkill }

func (r Result) isRehearsal() bool {
	return slices.ContainsFunc(r.Later.Run.Plan.Runtimes, func(info recordings.RuntimeInfo) bool { return info.Source == agent.FromRehearsal })
}

func (r *rounds) unchanged() Result {
	result, _ := compare.Of(r.before.compared(), r.after.compared()) // there are no cells to compare
	result.Shifts = []score.Shift{}
	result.Notes = []string{"the skill is the same as at " + r.request.Against + ", so nothing was run"}
	return Result{Result: result, sameSkill: true}
}

func (r *rounds) result() Result {
	after := r.after.compared()
	// With nothing to compare, every scenario is listed below as not judged.
	compared, _ := compare.Of(r.before.compared(), after)
	result := Result{Result: compared, CellsReused: len(r.before.reused)}
	result.Shifts = append([]score.Shift{}, result.Shifts...)
	for _, entry := range slices.Concat(r.before.made, r.after.made) {
		if entry.Cell.HasWork() {
			result.CellsRun++
		}
	}
	result.Unjudged = []string{}
	wanted := r.wanted()
	for _, id := range r.scenarios() {
		if why := r.whyUnjudged(id, wanted[id] > 0); why != "" {
			result.Unjudged = append(result.Unjudged, fmt.Sprintf("%s on %s: %s", id, r.request.Runtime, why))
		}
	}
	if result.isRehearsal() {
		result.Notes = append(result.Notes, "a scripted model answers the same whatever the skill says, and its tokens are not real")
	} else {
		result.noteBlindSpot(after.Card())
	}
	for _, shift := range result.Shifts {
		if shift.Check == score.Overall && shift.Before.Passed+shift.After.Passed == 0 {
			result.Notes = append(result.Notes, fmt.Sprintf("scenario %s fails with and without the edit", shift.Scenario))
		}
	}
	if earlier := len(r.after.reused); earlier > 0 {
		result.Notes = append(result.Notes, "it counts "+figure.Count(earlier, "earlier trial")+" of this same edit")
	}
	return result
}

func (r *rounds) whyUnjudged(scenario string, looksChanged bool) string {
	hasBoth := graded(r.before.entries(), scenario) > 0 && graded(r.after.entries(), scenario) > 0
	if hasBoth && !looksChanged {
		return ""
	}
	why := fmt.Sprintf("the limit of %s was reached", figure.Count(r.MaxCells, "cell"))
	for _, entry := range slices.Concat(r.before.made, r.after.made) {
		if cell := entry.Cell; cell.Scenario == scenario && !cell.Status.Graded() {
			why = cell.Verdict() + ": " + cell.Detail
		}
	}
	if looksChanged {
		return "it looks changed, and needs more trials; " + why
	}
	return why
}

// noteBlindSpot says how far a scenario that shows no fall may have fallen all the same.
func (r *Result) noteBlindSpot(after score.Card) {
	var weakest *score.Rate
	for _, rate := range after.Rates {
		isWorse := slices.ContainsFunc(r.Shifts, func(s score.Shift) bool { return s.Scenario == rate.Scenario && s.Regression })
		showsNoFall := rate.Passed > 0 && rate.Arm == recordings.WithSkill && !isWorse
		if showsNoFall && (weakest == nil || rate.Interval.Low < weakest.Interval.Low) {
			weakest = rate
		}
	}
	if weakest == nil {
		return
	}
	r.CouldMiss = &weakest.Interval.Low
	const note = "it could have missed a drop: scenario %s passed %d of %s, which a pass rate as low as %.0f%% would fit (95%% Wilson)"
	r.Notes = append(r.Notes, fmt.Sprintf(note, weakest.Scenario, weakest.Passed, figure.Count(weakest.Graded, "trial"), 100**r.CouldMiss))
}
