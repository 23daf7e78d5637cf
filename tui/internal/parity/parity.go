// Package parity sets two runtimes' work on a scenario side by side.
package parity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// Screen is the differences above two documents.
type Screen struct {
	session *session.Session
	info    recordings.ScenarioInfo
	// source runs off the loop.
	source func() compared
	wanted choice
	sides  task.Query[choice, sides]

	differences pane.Text
	docs        [2]*document.Pane
	// pair is the files in view, and focus the side that a search or a change of view is for.
	pair, focus int
}

// compared is a scenario's cells. Those with the same number of trial meet.
type compared struct {
	cells  []recordings.Cell
	strict bool
}

// New opens on the two runtimes of a run that differ most.
func New(sess *session.Session, recording *recordings.Recording, info recordings.ScenarioInfo) *Screen {
	return newScreen(sess, info, func() compared {
		all := compared{strict: recording.Plan.Strict}
		for key := range recording.AllKeys() {
			if key.Scenario == info.ID && key.Arm == recordings.WithSkill {
				all.cells = append(all.cells, recording.Cell(key))
			}
		}
		return all
	})
}

// OfRelease is New for the cells that a release compares, which may be from several runs.
func OfRelease(sess *session.Session, check release.Check, info recordings.ScenarioInfo) *Screen {
	all := compared{strict: check.Run.Plan.Strict}
	for _, trial := range check.Compared {
		if trial.Cell.Scenario == info.ID {
			all.cells = append(all.cells, trial.Cell)
		}
	}
	return newScreen(sess, info, func() compared { return all })
}

func newScreen(sess *session.Session, info recordings.ScenarioInfo, source func() compared) *Screen {
	docs := [2]*document.Pane{document.New(sess), document.New(sess)}
	return &Screen{session: sess, info: info, source: source, docs: docs, focus: 1}
}

// Runtime is empty, since each side names its own.
func (s *Screen) Runtime() string { return "" }

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	pairs := len(s.sides.Value.pairs)
	onePair := keys.Unless(pairs > 1, "neither runtime changed a file")
	oneChoice := keys.Unless(len(s.sides.Value.all) > 1, "only these two have finished")
	return []keys.Group{{Title: "Parity", Bindings: []keys.Binding{
		{Keys: "]", Help: "The next pair of files", Footer: "next file", Why: onePair, Do: func() { s.pair = (s.pair + 1) % pairs }},
		{Keys: "[", Help: "The previous pair of files", Why: onePair, Do: func() { s.pair = (s.pair + pairs - 1) % pairs }},
		{Keys: "tab left right h l", Help: "Focus the other side", Footer: "side", Do: func() { s.focus = 1 - s.focus }},
		{Keys: "t", Help: "Compare other runtimes, or another trial", Footer: "runtimes", Why: oneChoice, Do: s.pick},
	}}, s.docs[s.focus].Keys(), keys.Move(s, keys.Details(&s.differences))}
}

// Move scrolls both sides.
func (s *Screen) Move(steps int) {
	s.docs[0].Move(steps)
	s.docs[1].Move(steps)
}

// Page implements keys.Mover.
func (s *Screen) Page() int { return s.docs[0].Page() }

func (s *Screen) pick() {
	s.session.Ask(&dialog.Picker{Title: "Compare (the least alike first)", Options: func(t *theme.Theme) (options []dialog.Option) {
		for _, other := range s.sides.Value.all {
			options = append(options, dialog.Option{
				Label: pane.Safe(other.runtimes[0] + " and " + other.runtimes[1]), Note: t.Mutedf("trial %d", other.trial),
				Pick: func() { s.wanted = other.choice },
			})
		}
		return options
	}})
}

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	wanted, store := s.wanted, s.session.Bench.Store
	if s.sides.Want(s.session.Tasks(), wanted, func(context.Context) (sides, error) { return read(store, s.source(), s.info, wanted) }) {
		s.pair = 0
	}
	box := pane.Box{Title: s.info.Label() + " · parity"}
	if !s.sides.Ready || s.sides.Err != nil {
		c.Placeholder(area, box.Title, s.sides.Err, "Press esc to go back, and run the scenario again.")
		return
	}
	both := s.sides.Value
	sheet := c.Sheet(area.Inset(1, 1))
	wording.Differences(sheet, both.comparison)
	box.Note = wording.Status(c.Theme, recordings.StatusOf(both.comparison.Status), score.Parity{Comparison: both.comparison}.Summary())
	isOtherTrial := func(other sides) bool { return other.trial != both.trial }
	trial := wording.If(slices.ContainsFunc(both.all, isOtherTrial), c.Mutedf("trial %d", both.trial))
	box.Foot = c.Dots(trial, c.Mutedf("file %d of %d", s.pair+1, len(both.pairs)))
	left, right := s.differences.DrawAbove(c, area, box, sheet.Lines).Left(area.W / 2)
	for side, area := range []pane.Rect{left, right} {
		name, area := area.Top(1)
		cell := both.cells[side]
		c.Put(name.Inset(2, 0), c.Dots(c.Strong.Render(wording.Runtime(cell.Runtime, cell.Source)), wording.Result(c.Theme, cell)))
		s.docs[side].Show(s.content(side))
		s.docs[side].Draw(c, area, pane.Box{Focused: side == s.focus, Focus: func() { s.focus = side }})
	}
}

// content is one side of the pair. Its diff is from the other side.
func (s *Screen) content(side int) document.Content {
	both := s.sides.Value
	paths, mine, theirs := both.pairs[s.pair], both.works[side], both.works[1-side]
	content := document.Content{Name: "No such file", Empty: both.runtimes[side] + " has no file like it."}
	if paths == [2]string{} {
		content = document.Reply(mine.Reply)
		content.Before = theirs.Reply
		content.Compared = mine.Reply != theirs.Reply
	} else if file, ok := mine.End.Get(paths[side]); ok {
		other, _ := theirs.End.Get(paths[1-side])
		content = document.File(other, file)
	}
	content.Key = fmt.Sprint(both.choice, s.pair)
	return content
}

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
	// all has every choice, those that differ most first.
	all []sides
}

func read(store *recordings.Store, from compared, info recordings.ScenarioInfo, wanted choice) (sides, error) {
	var all []sides
	trials := map[int][]recordings.Cell{}
	for _, cell := range from.cells {
		if cell.Status != recordings.Pass && cell.Status != recordings.Fail {
			continue
		}
		for _, other := range trials[cell.Trial] {
			shapes := []parity.Side{other.Side(), cell.Side()}
			all = append(all, sides{
				choice: choice{[2]string{other.Runtime, cell.Runtime}, cell.Trial}, cells: [2]recordings.Cell{other, cell},
				comparison: parity.Compare(shapes, info.Overlap, from.strict),
			})
		}
		trials[cell.Trial] = append(trials[cell.Trial], cell)
	}
	if len(all) == 0 {
		return sides{}, errors.New("no two runtimes have finished the same trial")
	}
	slices.SortStableFunc(all, func(a, b sides) int {
		return cmp.Or(cmp.Compare(a.comparison.Score, b.comparison.Score), len(b.comparison.Deviations)-len(a.comparison.Deviations))
	})
	s := all[max(0, slices.IndexFunc(all, func(s sides) bool { return s.choice == wanted }))]
	s.all = all
	for i, cell := range s.cells {
		var err error
		if s.works[i], err = store.WorkWithoutTranscript(cell); err != nil {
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
	same := func(p [2]string) bool {
		left, _ := works[0].End.Get(p[0])
		right, _ := works[1].End.Get(p[1])
		return left == right
	}
	different := slices.DeleteFunc(slices.Clone(pairs), same)
	return append(different, slices.DeleteFunc(pairs, func(p [2]string) bool { return !same(p) })...)
}
