// Package reels shows each demo reel's beats and tape, and renders it.
package reels

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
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

func (s *Screen) tapes() []tapes.Tape { return cmp.Or(s.set.Value, &tapes.Set{}).Tapes }

func (s *Screen) progressOf(tape tapes.Tape) *progress {
	return s.renders[renderKey{s.set.Key.source, tape.Video}]
}

func (s *Screen) tape() tapes.Tape { return s.tapes()[s.list.Index] }

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	loading := keys.Unless(s.set.Holds(s.key()), "the tapes are still being made")
	unready := cmp.Or(loading, keys.Unless(len(s.tapes()) > 0, "there is nothing to film"))
	busy := cmp.Or(keys.Unless(s.job() == nil, "a reel is being rendered; x cancels it"), unready)
	idle := keys.Unless(s.job() != nil, "nothing is being rendered")
	nextFormat := map[tapes.Format]tapes.Format{tapes.GIF: tapes.MP4, tapes.MP4: tapes.WebM, tapes.WebM: tapes.GIF}[s.format]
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
		{Keys: "f", Help: "Switch between gif, mp4 and webm", Footer: "format", Do: func() { s.format = nextFormat }},
	}}, keys.Move(mover, keys.Details(&s.details))}
}

// sources lists the suite's prepared answers, and then each runtime of the newest runs, up to about 50.
func (s *Screen) sources() (options []dialog.Option) {
	add := func(from source, kind agent.Source, note string) {
		label := wording.Runtime(from.cell.Runtime, kind)
		options = append(options, dialog.Option{Label: label, Note: note, Pick: func() { s.source = from }})
	}
	for _, control := range []string{"reference", "flawed"} {
		add(source{cell: recordings.Key{Runtime: control}}, agent.FromControl, "the suite's prepared answers")
	}
	for run := range s.session.Bench.Store.All() {
		if len(options) >= 50 {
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

// The width of the list, and the least width that shows the tape beside the beats.
const listWidth, sideBySide = 24, 150

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	request := tapes.Request{Run: s.source.run, Cell: s.source.cell, Format: s.format}
	if scenario := s.source.cell.Scenario; scenario != "" {
		request.Names = []string{scenario}
	}
	compose := func(ctx context.Context) (*tapes.Set, error) { return tapes.Compose(ctx, s.session.Bench, request) }
	s.set.Want(s.session.Tasks(), s.key(), compose)
	all := s.tapes()
	if len(all) == 0 {
		c.Placeholder(area, "Reels", s.set.Err, "Press s to choose what the reels replay.")
		return
	}
	left, rest := area.Left(listWidth)
	box := pane.Box{Title: "Reels", Note: c.Muted.Render(string(s.set.Key.format)), Focused: !s.onTape, Focus: func() { s.onTape = false }}
	s.list.DrawRows(c, c.Box(left, box), len(all), !s.onTape, func(i int) string {
		mark, _ := s.status(c, all[i])
		return mark + " " + pane.Safe(all[i].Name)
	})
	beats, text := rest, pane.Rect{}
	if area.W >= sideBySide {
		beats, text = rest.Left(rest.W / 2)
	} else if s.onTape {
		beats, text = text, beats
	}
	tape := s.tape()
	s.details.DrawSheet(c, beats, pane.Box{Title: tape.Title, Note: c.Muted.Render(figure.Count(len(tape.Beats), "beat"))}, s.describe)
	s.doc.Show(document.Content{Name: tape.File(), Version: s.set.Version, Text: tape.Text})
	s.doc.Draw(c, text, pane.Box{Focused: s.onTape, Focus: func() { s.onTape = true }})
}

// status says how far the rendering of a reel has come.
func (s *Screen) status(c *pane.Canvas, tape tapes.Tape) (mark, text string) {
	p := s.progressOf(tape)
	switch {
	case p == nil:
		return c.Mark(recordings.Skipped), ""
	case !p.started:
		return c.Mark(recordings.Awaiting), "Waiting for its turn"
	case !p.ended && p.filmed < len(tape.Beats):
		return c.Spinner(), fmt.Sprintf("Filming beat %d of %d", p.filmed+1, len(tape.Beats))
	case !p.ended:
		return c.Spinner(), "Encoding"
	case p.err != nil:
		return c.Mark(recordings.Fail), pane.Safe(p.err.Error())
	}
	stills := figure.Count(len(p.reel.Stills), "still")
	return c.Mark(recordings.Pass), fmt.Sprintf("Rendered: %s, with %s\n%s", figure.Bytes(p.reel.Bytes), stills, pane.Safe(p.reel.Video))
}

func (s *Screen) describe(c *pane.Canvas, sheet *pane.Sheet) {
	tape := s.tape()
	mark, status := s.status(c, tape)
	sheet.Item(mark+" ", status)
	p := cmp.Or(s.progressOf(tape), &progress{})
	if failed, ok := errors.AsType[*tapes.FilmError](p.err); ok && failed.Screen != "" {
		sheet.Quote(printable.Text(failed.Screen))
	}
	sheet.Warn(s.set.Value.Warnings...)
	note := ""
	for i, beat := range tape.Beats {
		if beat.Note != note {
			note = beat.Note
			sheet.Gap()
			sheet.Say(c.Warn.Render(pane.Safe(note)))
			sheet.Gap()
		}
		mark := c.Accent.Render(fmt.Sprint(i + 1))
		if i < p.filmed {
			mark = c.Mark(recordings.Pass)
		}
		sheet.Item(mark+" ", c.Strong.Render(pane.Safe(beat.Caption)))
		for _, command := range beat.Commands {
			sheet.Item(c.Faint.Render("  $ "), c.Muted.Render(pane.Safe(command)))
		}
	}
}

// jobTitle begins the title of the one job that renders, whichever screen started it.
const jobTitle = "filming"
