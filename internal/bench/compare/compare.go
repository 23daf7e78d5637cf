// Package compare sets what changed in the results beside what changed in the skill.
package compare

import (
	"iter"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// Side is the cells of one version, which may come from several runs.
type Side struct {
	// Run describes them.
	Run   recordings.Run
	Cells iter.Seq[recordings.Entry]
	// Skill is the version's text, unless SkillErr says why that is not known.
	Skill    tree.Tree
	SkillErr error
}

// SideOf is one run.
func SideOf(recording *recordings.Recording) Side {
	side := Side{Run: recording.Run, Cells: func(yield func(recordings.Entry) bool) {
		for cell := range recording.Cells() {
			if !yield(recordings.Entry{Recording: recording, Cell: cell}) {
				return
			}
		}
	}}
	side.Skill, side.SkillErr = recording.SkillFiles()
	return side
}

// Card sums the side up.
func (s Side) Card() score.Card {
	return score.OfCells(s.Run, nil, func(yield func(recordings.Cell) bool) {
		for entry := range s.Cells {
			if !yield(entry.Cell) {
				return
			}
		}
	})
}

// Result is a comparison with its likely cause, and its evidence.
type Result struct {
	score.Comparison
	// SkillBefore and SkillAfter are nil for a side that had no skill.
	SkillBefore *recordings.SkillInfo `json:"skill_before"`
	SkillAfter  *recordings.SkillInfo `json:"skill_after"`
	SkillDiff   string                `json:"skill_diff"`
	// Examples has one for each criterion whose rate fell, regressions first.
	Examples []Example `json:"examples"`

	// Earlier and Later are what was compared.
	Earlier Side `json:"-"`
	Later   Side `json:"-"`
}

// Example is a cell that passed a check before, and one that fails it after. ExampleOf a criterion that did not fall has other verdicts.
type Example struct {
	score.Shift `json:"criterion"`
	Passing     Witness `json:"before"`
	Failing     Witness `json:"after"`
}

// Witness is a check of one cell.
type Witness struct {
	Run string `json:"run"`
	recordings.Key
	Check verify.Result `json:"check"`

	Entry recordings.Entry `json:"-"`
}

// Of compares two sides. It refuses those that have nothing comparable.
func Of(before, after Side) (Result, error) {
	comparison, err := score.Compare(before.Card(), after.Card())
	result := Result{Comparison: comparison, SkillBefore: before.Run.Skill, SkillAfter: after.Run.Skill, Examples: []Example{}}
	result.Earlier, result.Later = before, after
	bothHaveSkills := before.Run.Skill != nil && after.Run.Skill != nil
	switch {
	case !bothHaveSkills || before.Run.Skill.Hash == after.Run.Skill.Hash:
	case before.SkillErr != nil:
		result.Notes = append(result.Notes, "the skill's diff cannot be shown: "+before.SkillErr.Error())
	case after.SkillErr != nil:
		result.Notes = append(result.Notes, "the skill's diff cannot be shown: "+after.SkillErr.Error())
	default:
		result.SkillDiff = Diff(before.Skill, after.Skill)
	}
	for _, regression := range []bool{true, false} {
		for _, shift := range comparison.Shifts {
			if shift.Fell() && shift.Check != score.Overall && shift.Regression == regression {
				result.Examples = append(result.Examples, Example{Shift: shift})
			}
		}
	}
	result.findWitnesses(result.Examples)
	return result, err
}

// ExampleOf finds an example for any of the Shifts. A side on which no cell has the check gets the zero Witness.
func (r Result) ExampleOf(shift score.Shift) Example {
	examples := []Example{{Shift: shift}}
	r.findWitnesses(examples)
	return examples[0]
}

// findWitnesses reads each side once. For a rate that fell it looks for a pass and then a failure, and for one that rose, the reverse.
func (r Result) findWitnesses(examples []Example) {
	if len(examples) == 0 {
		return
	}
	for entry := range r.Earlier.Cells {
		for i, example := range examples {
			rose := example.After.Rate() > example.Before.Rate()
			r.offer(&examples[i].Passing, example.Shift, entry, !rose)
		}
	}
	for entry := range r.Later.Cells {
		for i, example := range examples {
			r.offer(&examples[i].Failing, example.Shift, entry, !example.Fell())
		}
	}
}

// offer keeps the first cell that passes or fails as wanted and is sure of it, or else the one that comes nearest.
func (r Result) offer(witness *Witness, shift score.Shift, entry recordings.Entry, wantsPass bool) {
	cell := entry.Cell
	pairsAny := len(r.Earlier.Run.Plan.Runtimes) == 1 && len(r.Later.Run.Plan.Runtimes) == 1
	inColumn := cell.Scenario == shift.Scenario && cell.Arm == shift.Arm && (cell.Runtime == shift.Runtime || pairsAny)
	check, found := checkOf(cell, shift.Check)
	if !inColumn || !found || !cell.Status.Graded() {
		return
	}
	distance := func(check verify.Result) int {
		switch {
		case (check.Status == verify.Pass) != wantsPass:
			return 2
		case check.Unsure:
			return 1
		}
		return 0
	}
	if witness.Run == "" || distance(check) < distance(witness.Check) {
		*witness = Witness{Run: entry.Recording.ID, Key: cell.Key, Check: check, Entry: entry}
	}
}

// checkOf finds a check that was not skipped. The scenario as a whole has its first that blocks, or else its first that passed.
func checkOf(cell recordings.Cell, id string) (verify.Result, bool) {
	i := slices.IndexFunc(cell.Checks, func(check verify.Result) bool {
		switch {
		case id != score.Overall:
			return check.ID == id && check.Status != verify.Skip
		case cell.Status == recordings.Pass:
			return check.Status == verify.Pass
		}
		return check.Blocks()
	})
	if i < 0 {
		return verify.Result{}, false
	}
	return cell.Checks[i], true
}

// Diff is the unified diff of two versions of a skill.
func Diff(before, after tree.Tree) string {
	var diff strings.Builder
	for _, change := range tree.Diff(before, after) {
		from, to := "a/"+change.Path, "b/"+change.Path
		text := ""
		if !textfile.IsBinary(change.Before.Data) && !textfile.IsBinary(change.After.Data) {
			text = udiff.Unified(from, to, textfile.Decode(change.Before.Data), textfile.Decode(change.After.Data))
		}
		if text == "" {
			text = "Files " + from + " and " + to + " differ, and not in their text\n"
		}
		diff.WriteString(text)
	}
	return diff.String()
}
