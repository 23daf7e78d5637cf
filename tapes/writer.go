// Package tapes writes VHS tapes, from storyboards and from manual
// procedures, and renders them as reels.
package tapes

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/vhs/lexer"
	"github.com/charmbracelet/vhs/parser"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/shellword"
	"github.com/helix-bench/helix-bench/tapes/present"
)

// writer holds a tape that is being written.
type writer struct {
	style Style
	lines []string
	err   error
}

func newWriter(about, output string, style Style, programs ...string) *writer {
	w := &writer{style: style.withDefaults(), err: style.Validate()}
	w.Comment(about)
	w.add("Output %s", w.literal(output))
	for _, program := range programs {
		w.add("Require %s", w.literal(program))
	}
	w.add("Set Shell bash\nSet Theme %s", w.literal(w.style.Theme))
	w.add("Set Width %d\nSet Height %d\nSet FontSize %d", w.style.Width, w.style.Height, w.style.FontSize)
	w.add("Set Padding 12\nSet Framerate %d\nSet WaitTimeout 120s", framerate)
	return w
}

func (w *writer) add(format string, args ...any) {
	w.lines = append(w.lines, fmt.Sprintf(format, args...))
}

// Comment adds a comment for whoever reads the tape.
func (w *writer) Comment(text string) {
	for line := range strings.SplitSeq(printable.Text(text), "\n") {
		w.add("%s", strings.TrimSpace("# "+line))
	}
}

// typed is the part of a tape that types a text.
func (w *writer) typed(text string) string {
	if strings.ContainsFunc(text, untypable) {
		w.err = errors.Join(w.err, fmt.Errorf("%q is not one line of plain text", text))
	}
	return "Type " + strings.Join(literals(text), " Type ")
}

// start enters a command that ends in `helix-bench present`. The tape stops if the shell's prompt returns, or the shell
// would get the script. That prompt is looked for only once the command has been echoed.
func (w *writer) start(command string, limit time.Duration) {
	if w.style.Speed != 1 {
		command += fmt.Sprint(" --speed ", w.style.Speed)
	}
	w.add("Set TypingSpeed 1ms\n\nHide Wait\n%s", w.typed(command))
	w.add(`Wait /(^|[^>])$/ Enter Wait@%dm /(%s|^>)$/ Wait+Screen@1s /%[2]s\s*$/`+"\n", int(limit.Minutes()), present.Reading)
}

// line adds a line of the script.
func (w *writer) line(text string) { w.add("%s Enter", w.typed(text)) }

// direct adds a direction with its text, which is quoted only if it must be.
func (w *writer) direct(direction, text string) {
	if !isPlain(text) {
		text = shellword.Escaped(text)
	}
	w.line(strings.TrimSpace(direction + " " + text))
}

func isPlain(text string) bool {
	return text == strings.TrimSpace(text) && !strings.HasPrefix(text, present.Quoted) && !strings.ContainsFunc(text, untypable)
}

// command adds a command that must succeed.
func (w *writer) command(text string) {
	if isPlain(text) && !strings.HasPrefix(text, ":") {
		w.line(text)
	} else {
		w.direct(":run", text)
	}
}

// beat begins a screen.
func (w *writer) beat(caption string) {
	w.add("")
	w.direct(":beat", printable.Line(caption))
}

// finish ends the script, films it, and returns the tape.
func (w *writer) finish() (string, error) {
	w.add("")
	w.line(present.End)
	w.add(`Wait /(%s|^>)$/ Wait+Screen@1s /%[1]s\s*$/`, present.Ready)
	w.add("Show Enter Wait@30m /(%s|^>)$/", present.Done)
	return w.Text()
}

// literal is text as the one string that a setting takes.
func (w *writer) literal(text string) string {
	pieces := literals(text)
	if len(pieces) != 1 || strings.ContainsFunc(text, untypable) {
		w.err = errors.Join(w.err, fmt.Errorf("%q cannot be written in a tape", text))
		return `""`
	}
	return pieces[0]
}

// Text returns the tape, once VHS's own parser has accepted it.
func (w *writer) Text() (string, error) {
	if w.err != nil {
		return "", w.err
	}
	text := strings.Join(w.lines, "\n") + "\n"
	_, err := parse(text)
	return text, err
}

func parse(text string) ([]parser.Command, error) {
	reader := parser.New(lexer.New(text))
	commands := reader.Parse()
	if errs := reader.Errors(); len(errs) > 0 {
		return nil, fmt.Errorf("VHS would refuse line %d of the tape: %s", errs[0].Token.Line, errs[0].Msg)
	}
	return commands, nil
}

// literals cuts text into VHS strings. Those have no escapes, so each is
// wrapped in the kind of quote that gives the longest piece.
func literals(text string) (pieces []string) {
	for text != "" {
		quote, length := "", 0
		for _, candidate := range []string{`"`, "`", `'`} {
			if before, _, _ := strings.Cut(text, candidate); len(before) > length {
				quote, length = candidate, len(before)
			}
		}
		pieces, text = append(pieces, quote+text[:length]+quote), text[length:]
	}
	return pieces
}
