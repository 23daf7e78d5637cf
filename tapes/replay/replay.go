// Package replay plays a recorded turn again, at a pace that can be read.
package replay

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/bench/changes"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tapes/excerpt"
)

// The pauses after a line of text and after an action, and the most that they add up to.
const (
	linePause   = 110 * time.Millisecond
	actionPause = 450 * time.Millisecond
	maxTotal    = 20 * time.Second
)

// Player draws a recorded cell.
type Player struct {
	Cell recordings.Export
	// Catalog orders files by authority, and Modes are marked where the runtime names them.
	Catalog artifact.Catalog
	Modes   []string
	// Width and Height are the room on the screen, or 0 for no limit.
	Width, Height int
}

// Row is a line of a replay, with the pause that follows it.
type Row struct {
	Text  string
	Pause time.Duration
}

// Describe says whose work is replayed, so that no prepared answer is taken for an agent's.
func Describe(o recordings.Origin) string {
	text := "Replay of " + o.Runtime
	switch o.Source {
	case agent.FromControl:
		return "Replay of the " + o.Runtime + " answer, prepared in advance. No agent ran."
	case agent.FromRehearsal:
		return "Replay of a rehearsal: " + o.Runtime + " ran a script, with no model. Not an agent's work."
	case agent.FromPerson:
		text += ", handed in by a person"
	case agent.FromAgent:
		if o.Model != "" {
			text += " (" + o.Model + ")"
		}
	}
	if o.Arm == recordings.WithoutSkill {
		text += ", without the skill"
	}
	return text + ", from run " + o.Run + "."
}

// Turn is what the runtime said and did, in order. Where it reported no tool
// calls, the files that changed are listed in their place.
func (p Player) Turn() []Row {
	rows := []Row{{colour(ansi.Yellow, "▶ "+printable.Line(Describe(p.Cell.Origin))), actionPause}, {}}
	if !slices.ContainsFunc(p.Cell.Events, func(e outcome.Event) bool { return e.Kind == outcome.Call }) {
		for _, change := range p.ChangedFiles() {
			rows = append(rows, p.action(ansi.Green, string(change.Op), changes.Label(change)))
		}
	}
	var said strings.Builder
	for _, event := range p.Cell.Events {
		switch {
		case event.Kind == outcome.Say:
			rows = p.say(rows, event.Text)
			said.WriteString(event.Text)
		case event.Kind == outcome.User:
			rows = p.say(rows, "> "+event.Text)
		case event.Kind == outcome.Call:
			rows = append(rows, p.action(ansi.Green, cmp.Or(event.Tool, string(event.Action)), event.Target+" "+event.Text))
		case event.Kind == outcome.Result && event.Failed:
			rows = append(rows, p.action(ansi.Red, "failed", event.Text))
		}
	}
	if !strings.Contains(withoutSpaces(said.String()), withoutSpaces(p.Cell.Reply)) {
		rows = p.say(rows, p.Cell.Reply)
	}
	if len(rows) == 2 {
		rows = append(rows, Row{Text: faint("It changed nothing and said nothing.")})
	}
	if rows[len(rows)-1].Text == "" {
		return rows[:len(rows)-1]
	}
	return rows
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

func (p Player) action(mark ansi.BasicColor, verb, target string) Row {
	verb = ansi.Style{}.Bold().Styled(fmt.Sprintf("%-8s", printable.Line(verb)))
	return Row{p.cut(colour(mark, "●") + " " + verb + " " + printable.Text(printable.Clip(target, 400))), actionPause}
}

func (p Player) say(rows []Row, text string) []Row {
	if rows[len(rows)-1].Text != "" {
		rows = append(rows, Row{})
	}
	for _, line := range excerpt.Prose(text, p.ModeNames(), p.Width-2) {
		rows = append(rows, Row{"  " + line, linePause})
	}
	return append(rows, Row{})
}

// ModeNames matches a mode's name when "mode" or "route" follows it.
func (p Player) ModeNames() *regexp.Regexp {
	if len(p.Modes) == 0 {
		return nil
	}
	var names []string
	for _, mode := range p.Modes {
		names = append(names, regexp.QuoteMeta(strings.ToValidUTF8(mode, "")))
	}
	return regexp.MustCompile(`(?i)\b(` + strings.Join(names, "|") + `) (mode|route)\b`)
}

func (p Player) cut(text string) string {
	if p.Width <= 0 {
		return text
	}
	return ansi.Truncate(text, p.Width, "…")
}

// Play writes rows with their pauses, which speed divides. At speed 0 it makes none.
func Play(ctx context.Context, w io.Writer, rows []Row, speed float64) error {
	var total time.Duration
	for _, row := range rows {
		total += row.Pause
	}
	speed *= max(1, float64(total)/float64(maxTotal))
	for _, row := range rows {
		if _, err := fmt.Fprintln(w, row.Text); err != nil {
			return err
		}
		if speed == 0 {
			continue
		}
		select {
		case <-time.After(time.Duration(float64(row.Pause) / speed)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func colour(c ansi.BasicColor, text string) string {
	return ansi.Style{}.ForegroundColor(c).Styled(text)
}

func faint(text string) string { return ansi.Style{}.Faint().Styled(text) }
