package score

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// Parity says how far runtimes agree on one scenario. Over several trials it
// holds the lowest score, and the differences of all.
type Parity struct {
	Scenario string `json:"scenario"`
	parity.Comparison
	// Runtimes are those that were compared.
	Runtimes []string `json:"runtimes"`
	// Unsure is true when the runtimes differ only in what rests on unsure checks.
	Unsure bool `json:"unsure,omitempty"`
	// Notes name each runtime whose own trials differ as much as it does from the others.
	Notes []string `json:"notes,omitempty"`
}

// Fails reports whether the runtimes disagree.
func (p Parity) Fails() bool { return p.Status == verify.Fail }

// Summary is "agree" or "differ", with the score when that is below 1.
func (p Parity) Summary() string {
	word := "agree"
	if p.Fails() {
		word = "differ"
	}
	if p.Score < 1 {
		word += fmt.Sprintf(" %.2f", p.Score)
	}
	if p.Unsure {
		word += " (unsure)"
	}
	return word
}

// Reasons explain a failure: the differences or, if there are none, the deviations that a strict run fails.
func (p Parity) Reasons() []string {
	if len(p.Differences) > 0 {
		return p.Differences
	}
	return p.Deviations
}

// ParityOf finds a scenario's parity.
func (c Card) ParityOf(scenario string) (Parity, bool) {
	if i := slices.IndexFunc(c.Parity, func(p Parity) bool { return p.Scenario == scenario }); i >= 0 {
		return c.Parity[i], true
	}
	return Parity{}, false
}

// shapes holds the sides to compare, by scenario and trial.
type shapes map[string]map[int]*trial

// trial has a side for each runtime, and the same without what rests on guesses.
type trial struct{ sides, sure []parity.Side }

func (s shapes) add(cell recordings.Cell) {
	passedOrFailed := cell.Status == recordings.Pass || cell.Status == recordings.Fail
	if cell.Arm != recordings.WithSkill || !passedOrFailed {
		return
	}
	if s[cell.Scenario] == nil {
		s[cell.Scenario] = map[int]*trial{}
	}
	trials := s[cell.Scenario]
	side := cell.Side()
	// Trials mostly repeat a shape, which is then held once.
	if before := trials[cell.Trial-1]; before != nil && before.sides[len(before.sides)-1].Equal(side) {
		side.Shape.Must = before.sides[len(before.sides)-1].Shape.Must
		side.Shape.May = before.sides[len(before.sides)-1].Shape.May
	}
	t := cmp.Or(trials[cell.Trial], &trial{})
	t.sides = append(t.sides, side)
	t.sure = append(t.sure, parity.Side{Runtime: side.Runtime, Shape: side.Shape.WithoutGuesses(cell.Checks)})
	trials[cell.Trial] = t
}

func (s shapes) compare(info recordings.ScenarioInfo, plan recordings.Plan) Parity {
	sum := Parity{Scenario: info.ID, Comparison: parity.Compare(nil, info.Overlap, plan.Strict)}
	surelyDiffers := false
	var compared [][]parity.Side
	for _, number := range slices.Sorted(maps.Keys(s[info.ID])) {
		t := s[info.ID][number]
		if len(t.sides) < 2 {
			continue
		}
		prefix := ""
		if plan.Trials > 1 {
			prefix = fmt.Sprintf("trial %d: ", number)
		}
		comparison := parity.Compare(t.sides, info.Overlap, plan.Strict)
		sum.add(t.sides, comparison, prefix)
		compared = append(compared, t.sides)
		if comparison.Status == verify.Fail && !surelyDiffers {
			surelyDiffers = parity.Compare(t.sure, info.Overlap, plan.Strict).Status == verify.Fail
		}
	}
	if sum.Fails() {
		sum.Unsure = !surelyDiffers
		sum.noteNoise(compared)
	}
	return sum
}

// noteNoise names each runtime whose two least alike trials overlap no more than it does with any other runtime.
func (p *Parity) noteNoise(trials [][]parity.Side) {
	const mostShapes = 50 // each pair of them is compared
	for _, runtime := range p.Runtimes {
		var own []parity.Side
		withOthers := 1.0
		for _, sides := range trials {
			i := slices.IndexFunc(sides, func(side parity.Side) bool { return side.Runtime == runtime })
			if i < 0 {
				continue
			}
			if len(own) < mostShapes && !slices.ContainsFunc(own, sides[i].Equal) {
				own = append(own, sides[i])
			}
			for _, other := range sides {
				withOthers = min(withOthers, parity.Score([]parity.Side{sides[i], other}))
			}
		}
		if withItself := parity.Score(own); withItself < 1 && withItself <= withOthers {
			const note = "%s differs from itself between trials (overlap %.2f) as much as from the others (%.2f), so this may be chance"
			p.Notes = append(p.Notes, fmt.Sprintf(note, runtime, withItself, withOthers))
		}
	}
}

func (p *Parity) add(sides []parity.Side, trial parity.Comparison, prefix string) {
	for _, side := range sides {
		if !slices.Contains(p.Runtimes, side.Runtime) {
			p.Runtimes = append(p.Runtimes, side.Runtime)
		}
	}
	p.Score = min(p.Score, trial.Score)
	if trial.Status == verify.Fail {
		p.Status = verify.Fail
	}
	for _, line := range trial.Differences {
		p.Differences = append(p.Differences, prefix+line)
	}
	for _, line := range trial.Deviations {
		p.Deviations = append(p.Deviations, prefix+line)
	}
}
