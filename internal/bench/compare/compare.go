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
}

// Example is a cell that passed a check before, and one that fails it after.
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
	result.findWitnesses(before, after)
	return result, err
}

// findWitnesses takes the first cell of each side that will do, or a later one that is sure.
func (r *Result) findWitnesses(before, after Side) {
	if len(r.Examples) == 0 {
		return
	}
	pairsAny := len(before.Run.Plan.Runtimes) == 1 && len(after.Run.Plan.Runtimes) == 1
	offer := func(witness *Witness, shift score.Shift, entry recordings.Entry, status verify.Status) {
		cell := entry.Cell
		inColumn := cell.Scenario == shift.Scenario && cell.Arm == shift.Arm && (cell.Runtime == shift.Runtime || pairsAny)
		i := slices.IndexFunc(cell.Checks, func(check verify.Result) bool { return check.ID == shift.Check && check.Status == status })
		if inColumn && i >= 0 && cell.Status.Graded() && (witness.Run == "" || witness.Check.Unsure) {
			*witness = Witness{Run: entry.Recording.ID, Key: cell.Key, Check: cell.Checks[i], Entry: entry}
		}
	}
	for entry := range before.Cells {
		for i := range r.Examples {
			offer(&r.Examples[i].Passing, r.Examples[i].Shift, entry, verify.Pass)
		}
	}
	for entry := range after.Cells {
		for i := range r.Examples {
			offer(&r.Examples[i].Failing, r.Examples[i].Shift, entry, verify.Fail)
		}
	}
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
