package score

import (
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
		return fmt.Sprintf("%s %.2f", word, p.Score)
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
type shapes map[string]map[int][]parity.Side

func (s shapes) add(cell recordings.Cell) {
	passedOrFailed := cell.Status == recordings.Pass || cell.Status == recordings.Fail
	if cell.Arm != recordings.WithSkill || !passedOrFailed {
		return
	}
	if s[cell.Scenario] == nil {
		s[cell.Scenario] = map[int][]parity.Side{}
	}
	trials := s[cell.Scenario]
	side := parity.Side{Runtime: cell.Runtime, Shape: cell.Shape}
	// Trials mostly repeat a shape, which is then held once.
	if before := trials[cell.Trial-1]; len(before) > 0 && before[len(before)-1].Equal(side) {
		side = before[len(before)-1]
	}
	trials[cell.Trial] = append(trials[cell.Trial], side)
}

func (s shapes) compare(info recordings.ScenarioInfo, plan recordings.Plan) Parity {
	sum := Parity{Scenario: info.ID, Comparison: parity.Compare(nil, info.Overlap, plan.Strict)}
	for _, trial := range slices.Sorted(maps.Keys(s[info.ID])) {
		prefix := ""
		if plan.Trials > 1 {
			prefix = fmt.Sprintf("trial %d: ", trial)
		}
		if sides := s[info.ID][trial]; len(sides) > 1 {
			sum.add(sides, parity.Compare(sides, info.Overlap, plan.Strict), prefix)
		}
	}
	return sum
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
