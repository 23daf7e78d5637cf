// Package readiness says whether a version of the skill, or one run, can ship, and leads to the next thing to do.
package readiness

import (
	"cmp"
	"context"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/fold"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Screen is a grid of the required scenarios by the required runtimes, with what to do next.
type Screen struct {
	session *session.Session
	// run is nil on the Release tab, which is about the version in the checkout.
	run    *recordings.Recording
	loaded task.Query[loadKey, standing]

	grid          pane.Grid
	tables        fold.Tables
	details, next pane.Text
}

type loadKey struct {
	version    string
	generation int
}

// Tab is the Release tab. It reads nothing until it is drawn.
func Tab(sess *session.Session) *Screen { return New(sess, nil) }

// New shows the check of one run.
func New(sess *session.Session, run *recordings.Recording) *Screen {
	s := &Screen{session: sess, run: run}
	s.grid.OnOpen = s.open
	return s
}

// Runtime is empty, since the screen is about all that are required.
func (s *Screen) Runtime() string { return "" }

func (s *Screen) lacksSkill() bool { return s.run == nil && s.session.Skill == nil }

// version is the hash that the screen must be about, or "" for a run.
func (s *Screen) version() string {
	if s.run != nil || s.session.Skill == nil {
		return ""
	}
	return s.session.Skill.Hash
}

func (s *Screen) refresh() {
	if s.lacksSkill() {
		return
	}
	// A candidate's runs grade their cells as they are read, so its context must outlast the load.
	b, run, version, ctx := s.session.Bench, s.run, s.session.Skill, s.session.Tasks().Context()
	s.loaded.Want(s.session.Tasks(), loadKey{s.version(), s.session.Generation()}, func(context.Context) (standing, error) {
		if run != nil {
			return readRun(ctx, b, run)
		}
		return readCandidate(ctx, b, *version)
	})
}

// standing is the zero value until that of the present version is read, so that no other's verdict is shown for it.
func (s *Screen) standing() standing {
	if s.lacksSkill() || s.loaded.Key.version != s.version() {
		return standing{}
	}
	return s.loaded.Value
}

// pair is the square under the cursor. In the column of parity it has no runtime.
func (s *Screen) pair() recordings.Pair { return s.pairAt(s.row(), s.grid.Column) }

func (s *Screen) pairAt(row score.Row, column int) recordings.Pair {
	return recordings.Pair{Scenario: row.ID, Runtime: pane.At(s.standing().Runtimes, column)}
}

func (s *Screen) rows() []score.Row { return s.tables.Rows(s.standing().folded) }

func (s *Screen) row() score.Row { return pane.At(s.rows(), s.grid.Rows.Index) }

func (s *Screen) toggleTable() {
	table := fold.TableOf(s.row())
	s.tables.Set(table, !s.tables.IsOpen(table))
	s.grid.Rows.Index = fold.Index(s.rows(), table)
}

func (s *Screen) moveTo(finding release.Finding) {
	st := s.standing()
	if !st.isInGrid(finding) {
		return
	}
	if table := st.scenario(finding.Scenario).Table; table != "" {
		s.tables.Set(table, true)
	}
	s.grid.Rows.Index, s.grid.Column = fold.Index(s.rows(), finding.Scenario), len(st.Runtimes)
	if finding.Runtime != "" {
		s.grid.Column = slices.Index(st.Runtimes, finding.Runtime)
	}
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	st, pair := s.standing(), s.pair()
	unread := keys.Unless(len(st.Scenarios) > 0, "nothing has been read yet")
	if s.lacksSkill() {
		unread = "there is no skill; f asks for its folder"
	}
	onlyOnTab := cmp.Or(keys.Unless(s.run == nil, "new cells go in a new run; the Release tab counts them all"), unread)
	noMissing := cmp.Or(onlyOnTab, keys.Unless(len(st.Missing) > 0, release.ErrNothingMissing.Error()), s.session.Busy())
	notAsked := wording.If(st.places[pair].Kind == release.NotAsked, st.places[pair].Text)
	noRetry := cmp.Or(onlyOnTab, keys.Unless(pair.Runtime != "", "parity is not a cell"), notAsked, s.session.Busy())
	noNext := cmp.Or(unread, keys.Unless(len(st.Blockers) > 0, "nothing blocks the release"))
	noWaiver := cmp.Or(unread, keys.Unless(s.waivable().Waivable(), "only a failure or a parity difference that blocks can be waived"))
	noManual := cmp.Or(unread, keys.Unless(len(st.byHand) > 0, "the release requires no manual runtime"))
	_, noOpen := s.opener()
	noOpen = cmp.Or(unread, noOpen)
	askForSkill := func() { s.session.AskForSkill(func() {}) }
	return []keys.Group{{Title: "Release", Bindings: []keys.Binding{
		{Keys: "n", Help: "Go to the next thing to rule on, read or hand in", Footer: "next", Why: noNext, Do: s.goToNext},
		{Keys: "r", Help: "Run the cells that are missing", Footer: "run missing", Why: noMissing, Do: s.runMissing},
		{Keys: "R", Help: "Retry the cell; its earlier trials still count", Footer: "retry", Why: noRetry, Do: s.retry},
		{Keys: "enter", Help: "Open the cell's trials, a table, or the runtimes' work side by side", Footer: "open", Why: noOpen, Do: s.open},
		s.tables.Key(fold.TableOf(s.row()), s.toggleTable),
		{Keys: "w", Help: "Waive the failure or the parity difference, with a reason", Footer: "waive", Why: noWaiver, Do: s.askReason},
		{Keys: "s", Help: "Spot-check: read the cells that are required", Why: unread, Do: func() { s.spotCheck(recordings.Key{}) }},
		{Keys: "m", Help: "Begin or continue a sitting with a manual runtime", Why: noManual, Do: s.beginSitting},
		{Keys: "H", Help: "Write the HTML report", Footer: "report", Why: unread, Do: s.writeReport},
		{Keys: "P", Help: "Write the procedures of the manual runtimes", Why: noManual, Do: s.writeProcedures},
		{Keys: "f", Help: "Choose the skill's folder", Footer: wording.If(s.lacksSkill(), "skill folder"), Do: askForSkill},
		s.session.CancelKey(),
	}}, keys.Move(&s.grid.Rows, keys.Columns(s.grid.MoveColumn), keys.Details(&s.details), []keys.Binding{
		{Keys: "]", Help: "Scroll Next down", Do: func() { s.next.Move(3) }},
		{Keys: "[", Help: "Scroll Next up", Do: func() { s.next.Move(-3) }},
	})}
}
