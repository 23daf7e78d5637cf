package htmlreport

import (
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// OfCandidate reads a version of the skill, whose runs are in store.
func OfCandidate(store *recordings.Store, candidate release.Candidate) *Report {
	r := newReport(store, candidate.Run.Suite)
	groups := candidate.Groups()
	r.addCandidateTrials(candidate, groups)
	outline := report.Candidate(candidate)
	r.overview = overview{
		Title: outline.Title + " " + candidate.Run.Skill.String(), Facts: outline.Facts, Notes: outline.PublishedNotes(),
		Status: outline.Verdict.Status, Verdict: candidate.Verdict(), Summary: candidate.Summary(),
		Results: r.candidateGrid(candidate, groups), History: r.historyGrid(candidate.Scenarios, candidate.Runtimes),
	}
	for _, g := range groups {
		if g.Blocks {
			r.overview.Attention = append(r.overview.Attention, r.releaseGroup(g))
		} else {
			r.overview.Record = append(r.overview.Record, r.releaseGroup(g))
		}
	}
	r.overview.Record = append(r.overview.Record, r.toleratedGroup(candidate), r.decisionsGroup(), r.handedInGroup())
	return r.finish(candidate.Run.Skill)
}

// addCandidateTrials adds the trials that count, and any other cell that a finding is about, such as an error.
func (r *Report) addCandidateTrials(candidate release.Candidate, groups []release.Group) {
	for _, square := range candidate.Squares {
		for _, entry := range square.Trials {
			r.trials.add(entry)
		}
	}
	for _, reading := range candidate.Readings {
		t := r.trials.add(reading.Entry)
		if reading.Signoff != nil {
			t.decisions = append(t.decisions, reading.Signoff.String())
		}
	}
	for _, g := range groups {
		for _, f := range g.Findings {
			t := r.trialOf(f)
			if recording := candidate.Recording(f.Run); t == nil && recording != nil && f.Trial > 0 {
				t = r.trials.add(recordings.Entry{Recording: recording, Cell: recording.Cell(f.Key())})
			}
			if t != nil && f.By != "" {
				t.decisions = append(t.decisions, f.Excuse())
			}
		}
	}
	for _, t := range r.trials.all {
		t.name = fmt.Sprintf("trial %d of run %s", t.Cell.Trial, t.Recording.ID)
	}
}

// trialOf finds the trial that a finding is about, or returns nil. Of several attempts, a failure is about one that failed.
func (r *Report) trialOf(f release.Finding) *trial {
	for _, t := range slices.Backward(r.trials.bySquare[squareOf(f.Key())]) {
		fits := f.Kind != release.Failed || t.Cell.Status != recordings.Pass
		if t.Recording.ID == f.Run && t.Cell.Trial == f.Trial && fits {
			return t
		}
	}
	return nil
}

func isFailure(cell recordings.Cell) bool { return cell.Status == recordings.Fail }

// releaseGroup puts in one finding the scenarios of a runtime that have no cell for the same reason.
func (r *Report) releaseGroup(from release.Group) group {
	g := group{Title: from.Title, Status: from.Findings[0].Status()}
	for _, remedy := range from.Remedies {
		g.Remedies = append(g.Remedies, remedy.Published())
	}
	var all []finding
	for _, f := range from.Findings {
		all = append(all, r.releaseFinding(f))
	}
	lack := func(f finding) string {
		if f.Link.Page != "" || f.column == "" || len(f.Lines) > 0 {
			return ""
		}
		return f.column + "\n" + f.Text
	}
	for _, same := range score.Gather(all, lack) {
		f := same[0]
		if len(same) > 1 {
			var ids []string
			for _, other := range same {
				ids = append(ids, other.scenario)
			}
			title := figure.Count(len(ids), "scenario") + " on " + f.column
			f = finding{Title: title, Text: f.Text, Lines: []string{r.listScenarios(ids)}, Merged: len(ids) - 1}
		}
		g.Findings = append(g.Findings, f)
	}
	return g
}

func (r *Report) releaseFinding(f release.Finding) finding {
	shown := finding{Title: "The runs", Text: f.Text}
	t := r.trialOf(f)
	switch {
	case t != nil && f.Kind == release.Failed && f.Excuse() == "" && isFailure(t.Cell):
		shown = r.findingAbout(where(r.siblings(t), isFailure), f.Text, verify.Result.Blocks)
	case t != nil:
		shown = r.findingAbout([]*trial{t}, f.Text, checksBehind(f.Kind))
	case f.Scenario != "" || f.Runtime != "":
		shown = r.findingOn(f.Scenario, f.Runtime, f.Text)
	}
	if len(shown.Checks) == 0 {
		shown.Lines = slices.Clone(f.Details)
	}
	if excuse := f.Excuse(); excuse != "" {
		shown.Lines = append(shown.Lines, excuse)
	}
	return shown
}

// checksBehind chooses the checks that explain a kind of finding.
func checksBehind(kind release.Kind) func(verify.Result) bool {
	switch kind {
	case release.Failed, release.PreflightFailed:
		return verify.Result.Blocks
	case release.Unsure:
		return verify.Result.NeedsSettling
	case release.Ruled, release.Judged:
		return verify.Result.IsSettled
	}
	return func(verify.Result) bool { return false }
}

// toleratedGroup lists the failures that neither block nor are waived, so that "Ready" hides none.
func (r *Report) toleratedGroup(candidate release.Candidate) group {
	g := group{Title: "Failed trials that the pass rate allows"}
	listed := map[recordings.Pair]bool{}
	for _, f := range slices.Concat(candidate.Blockers, candidate.StandIns) {
		if f.Kind == release.Failed || f.Kind == release.Unsure || f.Kind == release.StandIn {
			listed[f.Key().Pair()] = true
		}
	}
	for _, s := range candidate.Squares {
		failed := where(r.trials.bySquare[square{s.Pair, recordings.WithSkill}], isFailure)
		if s.Passed < s.Of && len(failed) > 0 && !listed[s.Pair] {
			text := fmt.Sprintf("passes %d of %d, and %.0f%% must pass", s.Passed, s.Of, 100*candidate.MinPassRate)
			g.Findings = append(g.Findings, r.findingAbout(failed, text, verify.Result.Blocks))
		}
	}
	return g
}

func (r *Report) candidateGrid(candidate release.Candidate, groups []release.Group) grid {
	g := grid{Columns: slices.Clone(candidate.Runtimes)}
	if len(candidate.Parity) > 0 {
		g.Columns = append(g.Columns, "Parity")
	}
	for _, scenario := range candidate.Scenarios {
		next := r.newRow(scenario, len(g.Columns))
		for i, runtime := range candidate.Runtimes {
			pair := recordings.Pair{Scenario: scenario, Runtime: runtime}
			status, verdict := recordings.Pass, "accepted"
			if worst, found := release.Worst(groups, pair); found {
				status, verdict = worst.Status(), worst.Word()
			}
			text := verdict
			if counts := candidate.Square(pair); counts.Of > 1 {
				text += fmt.Sprintf(" %d/%d", counts.Passed, counts.Of)
			}
			next.Places[i] = r.placeOf(square{pair, recordings.WithSkill}, status, text)
			next.Places[i].verdict = verdict
		}
		if i := slices.IndexFunc(candidate.Parity, func(p score.Parity) bool { return p.Scenario == scenario }); i >= 0 {
			parity := place{Status: recordings.StatusOf(candidate.Parity[i].Status), Text: candidate.Parity[i].Summary(), verdict: "agree"}
			if candidate.Parity[i].Fails() {
				parity.verdict = "differ"
			}
			if worst, found := release.Worst(groups, recordings.Pair{Scenario: scenario}); found && worst.Excuse() != "" {
				parity = place{Status: worst.Status(), Text: worst.Word(), verdict: worst.Word()}
			}
			next.Places[len(candidate.Runtimes)] = parity
		}
		g.Rows = append(g.Rows, next)
	}
	return g
}
