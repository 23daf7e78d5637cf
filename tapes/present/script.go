// Package present draws a reel. A tape types a script into it; it runs the script's commands in a staged workspace,
// lays out every screen, and only then plays them. docs/reels.md describes the script.
package present

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/shell"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// End is the last line of a script.
const End = ":end"

// Script is what a tape asks to be shown.
type Script struct {
	Title string
	// Note is the quiet line of a reel that replays no cell.
	Note  string
	Beats []Beat
}

// Beat is one screen of a script, as it fills.
type Beat struct {
	Caption string

	// scenario is empty for the first cell.
	scenario string
	steps    []step
	// hold, unless 0, is how long the full screen stays.
	hold time.Duration
}

// verb is the first word of a line of a script.
type verb string

// The verbs that are steps of a beat.
const (
	runVerb    verb = ":run"
	searchVerb verb = ":search"
	remoteVerb verb = ":remote"
	showVerb   verb = ":show"
	cardVerb   verb = ":card"
	promptVerb verb = ":prompt"
	turnVerb   verb = ":turn"
	editsVerb  verb = ":edits"
	verifyVerb verb = ":verify"
)

func verbs() []string {
	return strings.Fields(":title :note :scenario :beat :hold :mark :unless :run :search :remote :show :card :text :prompt :turn :edits :verify :end")
}

type step struct {
	verb verb
	// subject is a command, the file to show, or a card's title.
	subject string
	// text is a card's markdown.
	text     string
	sections []string
	lines    int
	mark     *regexp.Regexp
	// unless names files of the storyboard whose presence leaves the step out.
	unless string
}

type parser struct {
	Script
	// scenario holds from its line on, and the others for the next step.
	scenario, unless string
	mark             *regexp.Regexp
}

// Parse reads the lines of a script. One that does not begin with a colon is a command.
func Parse(lines []string) (Script, error) {
	var p parser
	for _, line := range lines {
		if line = strings.TrimSpace(line); line == "" || line == End {
			continue
		}
		if !strings.HasPrefix(line, ":") {
			line = string(runVerb) + " " + line
		}
		if err := p.read(line); err != nil {
			return Script{}, fmt.Errorf("the line `%s`: %w", printable.Clip(line, 80), err)
		}
	}
	if len(p.Beats) == 0 {
		return Script{}, errors.New("the script has no :beat")
	}
	return p.Script, nil
}

// Quoted begins a text that is written as a word of bash, since it holds what cannot be typed.
const Quoted = "$'"

func words(text string) ([]string, error) {
	return shell.Fields(text, func(string) string { return "" })
}

func (p *parser) read(line string) (err error) {
	name, text, _ := strings.Cut(line, " ")
	text = strings.TrimSpace(text)
	if verb(name) != showVerb && strings.HasPrefix(text, Quoted) {
		parts, err := words(text)
		if err != nil {
			return err
		}
		text = strings.Join(parts, " ")
	}
	switch verb(name) {
	case ":title":
		p.Title = text
	case ":note":
		p.Note = text
	case ":scenario":
		p.scenario = text
	case ":beat":
		p.Beats = append(p.Beats, Beat{Caption: text, scenario: p.scenario})
	case ":mark":
		p.mark, err = regexp.Compile(text)
	case ":unless":
		p.unless = text
	case ":hold":
		err = p.hold(text)
	case ":text":
		err = p.extendCard(text)
	case showVerb:
		err = p.show(text)
	case runVerb, searchVerb, remoteVerb, cardVerb, promptVerb, turnVerb, editsVerb, verifyVerb:
		err = p.add(step{verb: verb(name), subject: text})
	default:
		err = suggest.Unknown("direction", name, verbs())
	}
	return err
}

func (p *parser) beat() (*Beat, error) {
	if len(p.Beats) == 0 {
		return nil, errors.New("it needs a :beat before it")
	}
	return &p.Beats[len(p.Beats)-1], nil
}

func (p *parser) add(s step) error {
	beat, err := p.beat()
	if err != nil {
		return err
	}
	s.mark, s.unless = p.mark, p.unless
	p.mark, p.unless = nil, ""
	beat.steps = append(beat.steps, s)
	return nil
}

func (p *parser) hold(text string) error {
	beat, err := p.beat()
	if err != nil {
		return err
	}
	if beat.hold, err = time.ParseDuration(text); err != nil || beat.hold <= 0 {
		return errors.New("give a time above 0, such as 4s")
	}
	return nil
}

func (p *parser) extendCard(line string) error {
	beat, err := p.beat()
	if err != nil {
		return err
	}
	last := len(beat.steps) - 1
	if last < 0 || beat.steps[last].verb != cardVerb {
		return errors.New("it needs a :card before it")
	}
	beat.steps[last].text += line + "\n"
	return nil
}

func (p *parser) show(text string) error {
	arguments, err := words(text)
	if err != nil {
		return err
	}
	s := step{verb: showVerb}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringArrayVar(&s.sections, "section", nil, "")
	flags.IntVar(&s.lines, "lines", 0, "")
	if err := flags.Parse(arguments); err != nil {
		return err
	}
	if flags.NArg() != 1 {
		return errors.New("give one file")
	}
	s.subject = flags.Arg(0)
	return p.add(s)
}
