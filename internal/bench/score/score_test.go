package score_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

func cell(runtime string, trial int, status recordings.Status, facts ...string) recordings.Cell {
	return recordings.Cell{
		Key:    recordings.Key{Scenario: "1", Runtime: runtime, Trial: trial, Arm: recordings.WithSkill},
		Source: agent.FromAgent, Status: status, Shape: parity.Shape{Must: facts},
	}
}

func card(cells ...recordings.Cell) score.Card {
	return score.OfCells(recordings.Run{
		Suite: recordings.SuiteInfo{Scenarios: []recordings.ScenarioInfo{{ID: "1", Overlap: 0.8}}},
		Plan:  recordings.Plan{Scenarios: []string{"1"}, Trials: 2},
	}, nil, slices.Values(cells))
}

func TestVerdict(t *testing.T) {
	unaided := cell("a", 1, recordings.Fail)
	unaided.Arm = recordings.WithoutSkill
	pass := cell("a", 1, recordings.Pass)
	for name, c := range map[string]struct {
		cells []recordings.Cell
		want  verdict.Verdict
	}{
		"nothing ran":           {nil, verdict.Incomplete},
		"only the other arm":    {[]recordings.Cell{unaided}, verdict.Incomplete},
		"the other arm fails":   {[]recordings.Cell{pass, unaided}, verdict.Passed},
		"a known gap":           {[]recordings.Cell{pass, cell("b", 1, recordings.KnownGap, "x")}, verdict.Passed},
		"awaiting":              {[]recordings.Cell{pass, cell("b", 1, recordings.Awaiting)}, verdict.Incomplete},
		"skipped":               {[]recordings.Cell{pass, cell("b", 1, recordings.Skipped)}, verdict.Incomplete},
		"a failure and a crash": {[]recordings.Cell{cell("a", 1, recordings.Fail), cell("b", 1, recordings.Error)}, verdict.Failed},
		"a disagreement":        {[]recordings.Cell{pass, cell("b", 1, recordings.Pass, "x")}, verdict.Failed},
		"other trials":          {[]recordings.Cell{pass, cell("b", 2, recordings.Pass, "x")}, verdict.Passed},
	} {
		if got := card(c.cells...).Verdict(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestOverlapIsRequiredOfEachPair(t *testing.T) {
	a := cell("a", 1, recordings.Pass, "1", "2", "3", "4", "5")
	b := cell("b", 1, recordings.Pass, "1", "2", "3", "4")
	c := cell("c", 1, recordings.Pass, "2", "3", "4", "5")
	got := card(a, b).Parity[0]
	if got.Fails() || got.Score != 0.8 || !slices.Equal(got.Differences, []string{"trial 1: 5: in a, not in b"}) {
		t.Errorf("two runtimes: %+v", got)
	}
	if got := card(a, b, c).Parity[0]; !got.Fails() || got.Score != 0.6 {
		t.Errorf("three runtimes: %+v", got)
	}
}

func trials(passed, failed, errored int) score.Card {
	var cells []recordings.Cell
	for status, count := range map[recordings.Status]int{recordings.Pass: passed, recordings.Fail: failed, recordings.Error: errored} {
		for range count {
			cells = append(cells, cell("a", len(cells)+1, status))
		}
	}
	return card(cells...)
}

func TestAnErrorIsInNoRate(t *testing.T) {
	rate := trials(8, 2, 5).Rates[0]
	if got, want := rate.Summary()+"; "+rate.Statistics(), "8/10 flaky, 5 error; 80% (49–94%), pass^10 11%"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if rate := trials(0, 0, 2).Rates[0]; rate.PassRate != nil || rate.Flaky {
		t.Errorf("errors alone give %+v", rate)
	}
}

// The p-values are those of the hypergeometric distribution.
func TestCompareMindsTheNumberOfTrials(t *testing.T) {
	for _, c := range []struct {
		before, after score.Card
		trend         score.Trend
		p             float64
	}{
		{trials(1, 0, 0), trials(0, 1, 0), score.Inconclusive, 1.0 / 2},
		{trials(2, 0, 0), trials(0, 2, 0), score.Inconclusive, 1.0 / 6},
		{trials(3, 0, 0), trials(0, 3, 0), score.Worse, 1.0 / 20},
		{trials(1, 4, 0), trials(5, 0, 0), score.Better, 6.0 / 252},
		{trials(4, 1, 0), trials(1, 4, 0), score.Inconclusive, 26.0 / 252},
		{trials(3, 0, 0), trials(1, 0, 9), score.Same, 1},
	} {
		got, err := score.Compare(c.before, c.after)
		if err != nil {
			t.Fatal(err)
		}
		if shift := got.Shifts[0]; shift.Trend != c.trend || math.Abs(shift.P-c.p) > 1e-6 || (got.Verdict() == verdict.Failed) != (c.trend == score.Worse) {
			t.Errorf("%s to %s: got %s at %v, want %s at %v", shift.Before, shift.After, shift.Trend, shift.P, c.trend, c.p)
		}
	}
}

func TestCompareDoesNotPassWhatItCouldNotSee(t *testing.T) {
	before := card(cell("a", 1, recordings.Pass), cell("b", 1, recordings.Pass))
	got, err := score.Compare(before, card(cell("a", 1, recordings.Pass), cell("b", 1, recordings.Error)))
	if err != nil || got.Verdict() != verdict.Incomplete {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestARuntimeThatDiffersFromItselfIsNamed(t *testing.T) {
	side := func(runtime string, trial int, fact string) recordings.Cell {
		return cell(runtime, trial, recordings.Pass, fact)
	}
	noisy := card(side("a", 1, "x"), side("a", 2, "y"), side("b", 1, "x"), side("b", 2, "x")).Parity[0]
	if len(noisy.Notes) != 1 || !strings.HasPrefix(noisy.Notes[0], "a differs from itself") || !noisy.Fails() {
		t.Errorf("one runtime varies: %+v", noisy)
	}
	steady := card(side("a", 1, "y"), side("a", 2, "y"), side("b", 1, "x"), side("b", 2, "x")).Parity[0]
	if len(steady.Notes) != 0 || !steady.Fails() {
		t.Errorf("each runtime repeats itself: %+v", steady)
	}
}

func TestWhatPassesWithoutTheSkillIsNamed(t *testing.T) {
	unaided := cell("a", 1, recordings.Fail)
	unaided.Arm = recordings.WithoutSkill
	unaided.Checks = verify.Results{
		{ID: "1.1", Status: verify.Pass}, {ID: "1.2", Status: verify.Fail}, {ID: "1.scope", Status: verify.Pass, Advisory: true},
	}
	aided := cell("a", 1, recordings.Pass)
	aided.Checks = verify.Results{{ID: "1.1", Status: verify.Pass}, {ID: "1.2", Status: verify.Pass}}
	got := card(aided, unaided).Unaided()
	if len(got) != 1 || got[0].Passed != 0 || len(got[0].Criteria) != 1 || got[0].Criteria[0].ID != "1.1" {
		t.Errorf("got %+v, want only 1.1", got)
	}
}
