package try

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

const (
	simulatedScenarios = 9
	simulatedCriteria  = 5
	storedTrials       = 5
	usualRate          = 0.9
)

// simulation draws cells that pass 9 times in 10, and otherwise fail one of their criteria.
type simulation struct{ random *rand.Rand }

// cell also fails the first criterion 9 times in 10 if that is broken.
func (s simulation) cell(trial int, isBroken bool) recordings.Cell {
	checks := make(verify.Results, simulatedCriteria)
	for i := range checks {
		checks[i] = verify.Result{ID: fmt.Sprint(i), Status: verify.Pass}
	}
	if s.random.Float64() >= usualRate {
		checks[s.random.IntN(len(checks))].Status = verify.Fail
	}
	if isBroken {
		checks[0].Status = verify.Pass
		if s.random.Float64() >= 0.1 {
			checks[0].Status = verify.Fail
		}
	}
	key := recordings.Key{Scenario: "1", Runtime: "agent", Trial: trial, Arm: recordings.WithSkill}
	return recordings.Run{}.WithChecks(recordings.Cell{Key: key, Source: agent.FromAgent}, checks)
}

// scenario follows the rule for one scenario, and returns its last shifts and the cells that it ran.
func (s simulation) scenario(t *testing.T, isBroken bool) (shifts []score.Shift, cellsRun int) {
	t.Helper()
	topUp := func(cells []recordings.Cell, wanted int, isBroken bool) []recordings.Cell {
		for len(cells) < wanted {
			cells = append(cells, s.cell(len(cells)+1, isBroken))
		}
		return cells
	}
	card := func(cells []recordings.Cell) score.Card {
		return score.OfCells(recordings.Run{}, nil, slices.Values(cells))
	}
	before := topUp(nil, storedTrials, false)
	var after []recordings.Cell
	for wanted := 1; wanted > 0; wanted = trialsWanted(shifts, len(before), len(after)) {
		before, after = topUp(before, wanted, false), topUp(after, wanted, isBroken)
		comparison, err := score.Compare(card(before), card(after))
		if err != nil {
			t.Fatal(err)
		}
		shifts = comparison.Shifts
	}
	return shifts, len(before) - storedTrials + len(after)
}

func TestFalseAlarmsAreRareAndRealDropsAreNamed(t *testing.T) {
	const tries = 2000 // as docs/try.md says
	s := simulation{rand.New(rand.NewPCG(1, 2))}
	var alarms, cells, named int
	for range tries {
		alarmed := false
		for range simulatedScenarios {
			shifts, cellsRun := s.scenario(t, false)
			cells += cellsRun
			alarmed = alarmed || slices.ContainsFunc(shifts, func(shift score.Shift) bool { return shift.Regression })
		}
		if alarmed {
			alarms++
		}
		shifts, _ := s.scenario(t, true)
		if slices.ContainsFunc(shifts, func(shift score.Shift) bool { return shift.Regression && shift.Check == "0" }) {
			named++
		}
	}
	alarmRate, meanCells, namedRate := float64(alarms)/tries, float64(cells)/tries, float64(named)/tries
	t.Logf("false alarms %.1f%%, a mean of %.1f cells; a drop to 10%% is named %.1f%% of the time", 100*alarmRate, meanCells, 100*namedRate)
	if alarmRate > 0.05 || meanCells > 15 || namedRate < 0.75 {
		t.Error("want at most 5% false alarms, at most 15 cells, and at least 75% named")
	}
}
