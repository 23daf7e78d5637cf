// Package reels shows each demo reel's beats and tape, and renders it.
package reels

import (
	"cmp"
	"context"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tapes"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Screen lists the reels of one source.
type Screen struct {
	session *session.Session
	source  source
	format  tapes.Format
	set     task.Query[setKey, *tapes.Set]
	renders map[renderKey]*progress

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
	format     tapes.Format
	generation int
}

// New starts on the reference answers, and reads nothing until it is drawn.
func New(sess *session.Session) *Screen { return Of(sess, "", recordings.Key{Runtime: "reference"}) }

// Of shows the reel of one recorded cell.
func Of(sess *session.Session, run string, cell recordings.Key) *Screen {
	return &Screen{session: sess, source: source{run, cell}, format: tapes.GIF, renders: map[renderKey]*progress{}, doc: document.New(sess)}
}

func (s *Screen) key() setKey {
	key := setKey{source: s.source, format: s.format}
	if s.source.run != "" {
		key.generation = s.session.Generation()
	}
	return key
}

func (s *Screen) refresh() {
	request := tapes.Request{Run: s.source.run, Cell: s.source.cell, Format: s.format}
	if scenario := s.source.cell.Scenario; scenario != "" {
		request.Names = []string{scenario}
	}
	s.set.Want(s.session.Tasks(), s.key(), func(ctx context.Context) (*tapes.Set, error) {
		return tapes.Compose(ctx, s.session.Bench, request)
	})
}

func (s *Screen) tapes() []tapes.Tape {
	if s.set.Value == nil {
		return nil
	}
	return s.set.Value.Tapes
}

func (s *Screen) tape() tapes.Tape { return s.tapes()[s.list.Index] }

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	loading := keys.Unless(s.set.Holds(s.key()), "the tapes are still being made")
	unready := cmp.Or(loading, keys.Unless(len(s.tapes()) > 0, "there is nothing to film"))
	busy := cmp.Or(keys.Unless(s.job() == nil, "a reel is being rendered; x cancels it"), unready)
	idle := keys.Unless(s.job() != nil, "nothing is being rendered")
	var mover keys.Mover = &s.list
	if s.onTape {
		mover = s.doc
	}
	return []keys.Group{{Title: "Reels", Bindings: []keys.Binding{
		{Keys: "x", Help: "Cancel the rendering; finished reels are kept", Footer: "cancel", Why: idle, Do: func() { s.job().Cancel() }},
		{Keys: "r", Help: "Render the reel", Footer: "render", Why: busy, Do: func() { s.render(s.tape()) }},
		{Keys: "a", Help: "Render all the reels", Footer: "all", Why: busy, Do: func() { s.render(s.tapes()...) }},
		{Keys: "tab enter", Help: "Switch between the beats and the tape", Footer: "tape", Do: func() { s.onTape = !s.onTape }},
		{Keys: "s", Help: "Choose what the reels replay", Footer: "source", Do: s.askSource},
		{Keys: "w", Help: "Write the tape, for VHS to film elsewhere", Footer: "write", Why: unready, Do: s.write},
		{Keys: "f", Help: "Switch between gif and mp4", Footer: "format", Do: s.switchFormat},
	}}, keys.Move(mover, keys.Details(&s.details))}
}

func (s *Screen) switchFormat() {
	s.format = map[tapes.Format]tapes.Format{tapes.GIF: tapes.MP4, tapes.MP4: tapes.GIF}[s.format]
}

// maxSources bounds how far back runs are read for the list of sources.
const maxSources = 50

// sources lists the suite's prepared answers, and then each runtime of the newest runs.
func (s *Screen) sources() (options []dialog.Option) {
	add := func(from source, kind agent.Source, note string) {
		label := wording.Runtime(from.cell.Runtime, kind)
		options = append(options, dialog.Option{Label: label, Note: note, Pick: func() { s.source = from }})
	}
	for _, control := range []string{"reference", "flawed"} {
		add(source{cell: recordings.Key{Runtime: control}}, agent.FromControl, "the suite's prepared answers")
	}
	for run := range s.session.Bench.Store.All() {
		if len(options) >= maxSources {
			break
		}
		if run.Suite.Name != s.session.Bench.Suite.Name {
			continue
		}
		note := "run " + pane.Safe(run.ID) + ", " + figure.Count(len(run.Plan.Scenarios), "scenario")
		for _, runtime := range run.Plan.Runtimes {
			add(source{run.ID, recordings.Key{Runtime: runtime.Name, Arm: recordings.WithSkill}}, runtime.Source, note)
		}
	}
	return options
}

func (s *Screen) askSource() {
	s.session.Tasks().Go(func(context.Context) func() {
		options := s.sources()
		picker := &dialog.Picker{Title: "What should the reels replay?", Options: func(*theme.Theme) []dialog.Option { return options }}
		return func() { s.session.Ask(picker) }
	})
}
