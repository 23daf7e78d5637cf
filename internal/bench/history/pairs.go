package history

import (
	"slices"

	"github.com/helix-bench/helix-bench/recordings"
)

// ByPair reads the history of each scenario on each runtime in one pass, over the newest runs that have such cells.
// The histories have no Criteria.
func ByPair(store *recordings.Store, suite string, runs int) map[recordings.Pair]History {
	histories := map[recordings.Pair]History{}
	seen := map[string]bool{}
	for entry := range Cells(store, Filter{Suite: suite}, nil) {
		seen[entry.Recording.ID] = true
		if len(seen) > runs {
			break
		}
		if entry.Cell.HasWork() {
			h := histories[entry.Cell.Pair()]
			h.Points = append(h.Points, pointOf(entry))
			histories[entry.Cell.Pair()] = h
		}
	}
	for _, h := range histories {
		slices.SortStableFunc(h.Points, newestFirst)
		h.markChanges()
	}
	return histories
}

func pointOf(entry recordings.Entry) Point {
	return Point{Run: entry.Recording.ID, Label: entry.Recording.Label, Cell: entry.Cell, Skill: entry.Skill(), Recording: entry.Recording}
}

func newestFirst(a, b Point) int { return b.Started.Compare(a.Started) }
