// Package reels shows each demo reel's beats and tape, and renders it.
package reels

import (
	"cmp"
	"context"

	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tapes"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// Screen lists the reels of one source.
type Screen struct {
	desk   *session.Desk
	source source
	format tapes.Format
	set    task.Query[setKey, *tapes.Set]
	// version counts the sets that have arrived.
	version int
	shots   map[shotKey]*shot

	list    pane.List
	details pane.Text
	doc     *document.Pane
	onTape  bool
}

// source is what reels replay: a run's cells or, without a run, a control's answers.
type source struct {
	run string
	// cell has a scenario when only that scenario's reel is wanted.
	cell recordings.Key
}

type setKey struct {
	source
	format   tapes.Format
	revision int
}

// New starts on the reference answers, and reads nothing until it is drawn.
func New(d *session.Desk) *Screen { return Of(d, "", recordings.Key{Runtime: "reference"}) }

// Of shows the reel of one recorded cell.
func Of(d *session.Desk, run string, cell recordings.Key) *Screen {
	s := &Screen{desk: d, source: source{run, cell}, format: tapes.GIF, shots: map[shotKey]*shot{}, doc: document.New(d)}
	s.list.OnSelect = func() { s.details.Top = 0 }
	return s
}

func (s *Screen) key() setKey {
	key := setKey{source: s.source, format: s.format}
	if s.source.run != "" {
		key.revision = s.desk.Revision
	}
	return key
}

func (s *Screen) refresh() {
	bench, request := s.desk.Bench, tapes.Request{Run: s.source.run, Cell: s.source.cell, Format: s.format}
	if scenario := s.source.cell.Scenario; scenario != "" {
		request.Names = []string{scenario}
	}
	if s.set.Want(s.desk.Tasks(), s.key(), func(ctx context.Context) (*tapes.Set, error) { return tapes.Compose(ctx, bench, request) }) {
		s.version++
		s.list.Index = pane.Clamp(s.list.Index, 0, len(s.tapes())-1)
	}
}

func (s *Screen) tapes() []tapes.Tape {
	if s.set.Value == nil {
		return nil
	}
	return s.set.Value.Tapes
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	unready := cmp.Or(keys.Unless(s.set.Holds(s.key()), "the tapes are still being made"), keys.Unless(len(s.tapes()) > 0, "there is nothing to film"))
	busy := cmp.Or(keys.Unless(s.job() == nil, "a reel is being rendered; x cancels it"), unready)
	move := keys.Move(&s.list)
	if s.onTape {
		move = keys.Move(s.doc)
	}
	move.Bindings = append(move.Bindings, keys.Details(&s.details)...)
	return []keys.Group{{Title: "Reels", Bindings: []keys.Binding{
		{Keys: "x", Help: "Cancel the rendering; finished reels are kept", Footer: "cancel", Why: keys.Unless(s.job() != nil, "nothing is being rendered"), Do: func() { s.job().Cancel() }},
		{Keys: "r", Help: "Render the reel", Footer: "render", Why: busy, Do: func() { s.render(s.tapes()[s.list.Index : s.list.Index+1]) }},
		{Keys: "a", Help: "Render all the reels", Footer: "all", Why: busy, Do: func() { s.render(s.tapes()) }},
		{Keys: "tab enter", Help: "Switch between the beats and the tape", Footer: "tape", Do: func() { s.onTape = !s.onTape }},
		{Keys: "s", Help: "Choose what the reels replay", Footer: "source", Do: s.askSource},
		{Keys: "w", Help: "Write the tape, for VHS to film elsewhere", Footer: "write", Why: unready, Do: s.write},
		{Keys: "f", Help: "Switch between gif and mp4", Footer: "format", Do: s.switchFormat},
	}}, move}
}

func (s *Screen) switchFormat() {
	s.format = map[tapes.Format]tapes.Format{tapes.GIF: tapes.MP4, tapes.MP4: tapes.GIF}[s.format]
}
