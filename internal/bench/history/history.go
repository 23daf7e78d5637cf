package history

import (
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// History is the turns that agents and people took at one scenario.
type History struct {
	// Points are newest first.
	Points []Point `json:"cells"`
	// Criteria are in the order of the newest cell that has them.
	Criteria []Criterion `json:"criteria"`
}

// Point is one cell.
type Point struct {
	Run   string `json:"run"`
	Label string `json:"label,omitempty"`
	recordings.Cell
	// Skill is nil when nothing says which version was used.
	Skill *skill.Version `json:"skill"`
	// Changed names what differs from the same runtime's cell before this one: "skill", "model" and "program".
	Changed []string `json:"changed,omitempty"`

	Recording *recordings.Recording `json:"-"`
}

// Criterion is one check through the history.
type Criterion struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Advisory bool   `json:"advisory"`
	// Statuses has one for each of the Points. It is a skip where the cell has no such check.
	Statuses []verify.Status `json:"statuses"`
}

// Of reads the newest cells of a filter that took a turn, up to a limit unless that is 0.
func Of(store *recordings.Store, filter Filter, limit int) History {
	h := History{Points: []Point{}, Criteria: []Criterion{}}
	const lookAhead = 10
	var run *recordings.Recording
	for entry := range Cells(store, filter, nil) {
		// The search goes past the limit, for what changed at the oldest points and for runs that were resumed.
		if limit > 0 && entry.Recording != run && h.countSince(entry.Recording.Created) > limit+lookAhead {
			break
		}
		run = entry.Recording
		if entry.Cell.HasWork() {
			h.Points = append(h.Points, pointOf(entry))
		}
	}
	slices.SortStableFunc(h.Points, newestFirst)
	h.markChanges()
	if limit > 0 {
		h.Points = h.Points[:min(limit, len(h.Points))]
	}
	h.listCriteria()
	return h
}

// countSince counts the cells that started after a time. Those of a regrade are older than their run.
func (h *History) countSince(since time.Time) (count int) {
	for _, point := range h.Points {
		if point.Started.After(since) {
			count++
		}
	}
	return count
}

// markChanges takes a version that is not known, as after a crash, for unchanged.
func (h *History) markChanges() {
	type fact struct{ runtime, name string }
	known := map[fact]string{}
	for i, point := range slices.Backward(h.Points) {
		v := point.Versions
		for _, now := range []struct{ name, value string }{{"skill", v.Skill}, {"model", v.Model}, {"program", v.Runtime}} {
			if now.value == "" {
				continue
			}
			about := fact{point.Runtime, now.name}
			if was := known[about]; was != "" && was != now.value {
				h.Points[i].Changed = append(h.Points[i].Changed, now.name)
			}
			known[about] = now.value
		}
	}
}

func (h *History) listCriteria() {
	for i, point := range h.Points {
		for _, check := range point.Checks {
			at := slices.IndexFunc(h.Criteria, func(c Criterion) bool { return c.ID == check.ID })
			if at < 0 {
				at = len(h.Criteria)
				statuses := slices.Repeat([]verify.Status{verify.Skip}, len(h.Points))
				h.Criteria = append(h.Criteria, Criterion{ID: check.ID, Title: check.Title, Advisory: check.Advisory, Statuses: statuses})
			}
			h.Criteria[at].Statuses[i] = check.Status
		}
	}
}
