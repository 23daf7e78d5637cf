package parity

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// choice names the two runtimes and the trial. The zero value asks for those that differ most.
type choice struct {
	runtimes [2]string
	trial    int
}

// sides is two runtimes' work on the same trial.
type sides struct {
	choice
	cells      [2]recordings.Cell
	works      [2]recordings.Work
	comparison parity.Comparison
	// pairs are the paths to set side by side; a side that has no such file has "". The last pair is the replies.
	pairs [][2]string
	// others are all the choices there are, those that differ most first.
	others []choice
}

func read(recording *recordings.Recording, info recordings.ScenarioInfo, wanted choice) (sides, error) {
	var all []sides
	trials := map[int][]recordings.Cell{}
	for key := range recording.AllKeys() {
		if key.Scenario != info.ID || key.Arm != recordings.WithSkill {
			continue
		}
		cell := recording.Cell(key)
		if cell.Status != recordings.Pass && cell.Status != recordings.Fail {
			continue
		}
		for _, other := range trials[key.Trial] {
			all = append(all, sides{
				choice: choice{[2]string{other.Runtime, cell.Runtime}, key.Trial}, cells: [2]recordings.Cell{other, cell},
				comparison: parity.Compare(
					[]parity.Side{{Runtime: other.Runtime, Shape: other.Shape}, {Runtime: cell.Runtime, Shape: cell.Shape}},
					info.Overlap, recording.Plan.Strict),
			})
		}
		trials[key.Trial] = append(trials[key.Trial], cell)
	}
	if len(all) == 0 {
		return sides{}, errors.New("no two runtimes have finished the same trial")
	}
	slices.SortStableFunc(all, func(a, b sides) int {
		return cmp.Or(cmp.Compare(a.comparison.Score, b.comparison.Score), len(b.comparison.Deviations)-len(a.comparison.Deviations))
	})
	s := all[max(0, slices.IndexFunc(all, func(s sides) bool { return s.choice == wanted }))]
	for _, other := range all {
		s.others = append(s.others, other.choice)
	}
	for i, cell := range s.cells {
		var err error
		if s.works[i], err = recording.Store().WorkWithoutTranscript(cell); err != nil {
			return s, err
		}
	}
	s.pairs = append(pair(s.works), [2]string{})
	return s, nil
}

// pair matches the files that either side changed: by path or else by folder,
// since agents name files freely. Those that differ come first.
func pair(works [2]recordings.Work) (pairs [][2]string) {
	var alone [2][]string
	seen := map[string]bool{}
	for side, work := range works {
		for _, change := range tree.Diff(work.Start, work.End) {
			_, inOther := works[1-side].End.Get(change.Path)
			switch {
			case seen[change.Path]:
			case inOther || change.Op != tree.Added:
				pairs = append(pairs, [2]string{change.Path, change.Path})
				seen[change.Path] = true
			default:
				alone[side] = append(alone[side], change.Path)
			}
		}
	}
	for _, left := range alone[0] {
		match := [2]string{left, ""}
		if i := slices.IndexFunc(alone[1], func(right string) bool { return path.Dir(right) == path.Dir(left) }); i >= 0 {
			match[1] = alone[1][i]
			alone[1] = slices.Delete(alone[1], i, i+1)
		}
		pairs = append(pairs, match)
	}
	for _, right := range alone[1] {
		pairs = append(pairs, [2]string{"", right})
	}
	differs := func(p [2]string) bool {
		left, _ := works[0].End.Get(p[0])
		right, _ := works[1].End.Get(p[1])
		return left != right
	}
	same := slices.DeleteFunc(slices.Clone(pairs), differs)
	return append(slices.DeleteFunc(pairs, func(p [2]string) bool { return !differs(p) }), same...)
}
