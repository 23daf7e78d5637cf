package tapes

import (
	"fmt"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// How long the tape pauses for a viewer to read the screen.
const (
	afterCaption = 700 * time.Millisecond
	afterStep    = 1200 * time.Millisecond
	afterBeat    = 3500 * time.Millisecond
)

// The files that a tape keeps beside the workspace.
const (
	recordingFile = "../recording.json"
	promptFile    = "../prompt.md"
	replyFile     = "../reply.md"
)

// builder turns one storyboard into a tape.
type builder struct {
	script  *Script
	set     *Set
	board   scenarios.Storyboard
	request Request
	tape    Tape
	// current is the cell whose workspace the shell is in.
	current *recordedCell
}

func (s *Set) build(board scenarios.Storyboard, cells map[string]*recordedCell, request Request) (_ Tape, err error) {
	board.Beats = slices.DeleteFunc(slices.Clone(board.Beats), func(b scenarios.Beat) bool { return cells[b.Scenario] == nil })
	b := &builder{set: s, board: board, request: request}
	b.tape = Tape{Name: board.Name, Title: board.Title, Scenarios: board.Scenarios()}
	b.tape.Video = prefix + board.Name + "." + string(request.Format)
	if b.tape.beside, err = s.beside(cells); err != nil {
		return Tape{}, err
	}
	b.begin()
	for i, beat := range board.Beats {
		b.beat(i+1, beat, cells[beat.Scenario])
	}
	b.tape.Text, err = b.script.Text()
	return b.tape, err
}

// beside is what a tape needs on another machine: its recordings, and any suite that is not built in.
func (s *Set) beside(cells map[string]*recordedCell) (files tree.Tree, err error) {
	if suite := s.bench.Suite; suite.Dir != "" {
		if files, err = suite.Portable(tree.Globs{"**/" + suiteFolder, "**/" + prefix + "*.{tape,json,gif,mp4,png}"}); err != nil {
			return files, err
		}
		files = files.Into(suiteFolder)
	}
	for _, c := range cells {
		if c.live {
			continue
		}
		text, err := c.work.JSON()
		if err != nil {
			return files, err
		}
		files = files.With(tree.Text(c.file(), text))
	}
	return files, nil
}

func (c *recordedCell) file() string { return prefix + c.scenario.Name + ".json" }

func (b *builder) begin() {
	about := b.set.bench.Suite.Title + ": " + b.tape.Title
	about += "\nWritten by `helix-bench tape`. To film it, run `vhs " + b.tape.File() + "` in this folder."
	if b.request.Live {
		about += "\n" + b.set.LiveNeeds()
	}
	b.script = NewScript(about, b.tape.Video, b.request.Style, "git", "helix-bench")
	b.script.Prepare(`here=$PWD && mkdir -p ` + stillFolder +
		` && scratch=$(mktemp -d "${TMPDIR:-/tmp}/reel.XXXXXX") && trap 'rm -rf "$scratch"' EXIT`)
	flags := ""
	if b.set.bench.Suite.Dir != "" {
		flags = ` --suite "$here/` + suiteFolder + `"`
	}
	if b.request.Live {
		flags += b.beginLive()
	}
	if flags != "" {
		b.script.Prepare(`helix-bench() { command helix-bench` + flags + ` "$@"; }`)
	}
}

func (b *builder) beat(number int, plan scenarios.Beat, c *recordedCell) {
	beat := Beat{Caption: plan.Caption, Note: c.note, Still: fmt.Sprintf("%s/%s%s-%d.png", stillFolder, prefix, b.board.Name, number)}
	if !c.live && c.verdict == verify.Fail {
		beat.Note += " It fails."
	}
	badge := fmt.Sprintf("%s %s %d/%d", b.set.bench.Suite.Title, b.board.Name, number, len(b.board.Beats))
	b.enter(c)
	b.script.Caption(badge, beat.Caption, beat.Note)
	b.script.Hold(afterCaption)
	steps := b.filmable(plan.Steps, c)
	for i, step := range steps {
		beat.Commands = append(beat.Commands, b.step(step, c))
		last := i == len(steps)-1
		if last {
			b.script.Still(beat.Still, afterBeat)
		} else {
			b.script.Hold(afterStep)
		}
		if step.Play == scenarios.Turn && c.live {
			b.collectLive(c)
			if !last {
				b.script.Caption(badge, beat.Caption, beat.Note)
			}
		}
	}
	b.tape.Beats = append(b.tape.Beats, beat)
}

// enter moves the shell into a cell's workspace while filming is hidden. It stages the workspace the first time.
func (b *builder) enter(c *recordedCell) {
	if b.current == c {
		return
	}
	b.current = c
	b.script.Hide()
	dir := `"$scratch"/` + Words(c.scenario.Name+"/project")
	switch {
	case c.staged:
		b.script.Prepare("cd " + dir)
	case c.live:
		b.script.Prepare(fmt.Sprintf(`mkdir -p %s && cd "$_" && helix-bench stage %s . > %s`, dir, Words(c.scenario.Name), promptFile))
	default:
		b.script.Prepare(fmt.Sprintf(`mkdir -p %s && cd "$_" && cp "$here"/%s %s`, dir, Words(c.file()), recordingFile))
		b.script.Prepare(c.replay("--part start --into ."))
		b.script.Prepare(c.replay("--part prompt > " + promptFile))
		b.script.Prepare(c.replay("--part reply > " + replyFile))
	}
	c.staged = true
}

func (c *recordedCell) replay(flags string) string {
	return fmt.Sprintf("helix-bench runs replay %s %s %s", recordingFile, Words(c.scenario.Name), flags)
}
