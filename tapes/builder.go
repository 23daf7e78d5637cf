package tapes

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/sweep"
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

type builder struct {
	*Script
	set   *Set
	suite *scenarios.Suite
	board scenarios.Storyboard
	// current is the cell whose workspace the shell is in.
	current *recordedCell
}

func (s *Set) build(board scenarios.Storyboard, cells map[string]*recordedCell) (tape Tape, err error) {
	board.Beats = slices.DeleteFunc(slices.Clone(board.Beats), func(b scenarios.Beat) bool { return cells[b.Scenario] == nil })
	tape = Tape{Name: board.Name, Title: board.Title, Scenarios: board.Scenarios()}
	tape.Video = prefix + board.Name + "." + string(s.request.Format)
	if tape.beside, err = s.beside(cells); err != nil {
		return Tape{}, err
	}
	b := &builder{set: s, suite: s.bench.Suite, board: board}
	b.begin(tape)
	for i, beat := range board.Beats {
		tape.Beats = append(tape.Beats, b.beat(i+1, beat, cells[beat.Scenario]))
	}
	tape.Text, err = b.Text()
	return tape, err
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

func (b *builder) begin(tape Tape) {
	about := b.suite.Title + ": " + tape.Title
	about += "\nWritten by `helix-bench tape`. To film it, run `vhs " + tape.File() + "` in this folder."
	if b.set.Live != nil {
		about += "\n" + b.set.LiveNeeds()
	}
	b.Script = NewScript(about, tape.Video, b.set.request.Style, "git", "helix-bench")
	b.Prepare(`here=$PWD && mkdir -p ` + stillFolder +
		` && scratch=$(mktemp -d "${TMPDIR:-/tmp}/reel.XXXXXX") && trap 'rm -rf "$scratch"' EXIT`)
	flags := ""
	if b.suite.Dir != "" {
		flags = ` --suite "$here/` + suiteFolder + `"`
	}
	if b.set.Live != nil {
		flags += b.beginLive()
	}
	if flags != "" {
		b.Prepare(`helix-bench() { command helix-bench` + flags + ` "$@"; }`)
	}
}

func (b *builder) beat(number int, plan scenarios.Beat, c *recordedCell) Beat {
	beat := Beat{Caption: plan.Caption, Note: c.note, Still: fmt.Sprintf("%s/%s%s-%d.png", stillFolder, prefix, b.board.Name, number)}
	if !c.live && c.verdict == verify.Fail {
		beat.Note += " It fails."
	}
	badge := fmt.Sprintf("%s %s %d/%d", b.suite.Title, b.board.Name, number, len(b.board.Beats))
	b.enter(c)
	b.Caption(badge, beat.Caption, beat.Note)
	b.Hold(afterCaption)
	steps := b.filmable(plan.Steps, c)
	for i, step := range steps {
		beat.Commands = append(beat.Commands, b.step(step, c))
		last := i == len(steps)-1
		if last {
			b.Still(beat.Still, afterBeat)
		} else {
			b.Hold(afterStep)
		}
		if step.Play == scenarios.Turn && c.live {
			b.collectLive(c)
			if !last {
				b.Caption(badge, beat.Caption, beat.Note)
			}
		}
	}
	return beat
}

// enter moves the shell into a cell's workspace while filming is hidden. It stages the workspace the first time.
func (b *builder) enter(c *recordedCell) {
	if b.current == c {
		return
	}
	b.current = c
	b.Hide()
	dir := `"$scratch"/` + Words(c.scenario.Name+"/project")
	create := "mkdir -p " + dir + ` && cd "$_" && `
	switch {
	case c.staged:
		b.Prepare("cd " + dir)
	case c.live:
		b.Prepare(create + "helix-bench stage " + Words(c.scenario.Name) + " . > " + promptFile)
	default:
		b.Prepare(create + `cp "$here"/` + Words(c.file()) + " " + recordingFile)
		b.Prepare(c.replay("--part start --into ."))
		b.Prepare(c.replay("--part prompt > " + promptFile))
		b.Prepare(c.replay("--part reply > " + replyFile))
	}
	c.staged = true
}

func (c *recordedCell) replay(flags string) string {
	return fmt.Sprintf("helix-bench runs replay %s %s %s", recordingFile, Words(c.scenario.Name), flags)
}

// filmable returns the steps whose files the workspace will have. If there
// are none, the beat shows `git status`.
func (b *builder) filmable(steps []scenarios.Step, c *recordedCell) (kept []scenarios.Step) {
	played := c.played
	lacks := func(name string) bool { return name == "" || len(b.files(name, c, played)) == 0 }
	for _, step := range steps {
		filesUnknown := played && c.live
		applies := lacks(step.Unless) && !slices.ContainsFunc(step.Needs(), lacks)
		if filesUnknown || applies {
			kept = append(kept, step)
		}
		played = played || step.Play == scenarios.Turn
	}
	if len(kept) == 0 {
		return []scenarios.Step{{Run: "git status"}}
	}
	return kept
}

func (b *builder) files(name string, c *recordedCell, played bool) []string {
	end := c.work.Start
	if played {
		end = c.work.End
	}
	return pick(b.suite.Terms.Catalog, b.board.Files[name], c.work.Start, end)
}

func (b *builder) step(step scenarios.Step, c *recordedCell) string {
	command := b.commandFor(step, c)
	var exits []int
	isReference := !c.live && c.work.Run == "" && c.work.Runtime == reference
	c.played = c.played || step.Play == scenarios.Turn
	switch {
	case step.Play == scenarios.Turn && c.live:
		b.RunWithin(sweep.DefaultTimeout+5*time.Minute, command, 0, 1)
		return command
	case step.Play == scenarios.Verify && !c.live:
		exits = []int{map[verify.Status]int{verify.Fail: 1, verify.Skip: 3}[c.verdict]}
	case step.Play == scenarios.Verify, step.Search != "" && !isReference:
		// Only the reference answer is known to hold what a storyboard looks for.
		exits = []int{0, 1}
	}
	b.Run(command, exits...)
	return command
}

func (b *builder) commandFor(step scenarios.Step, c *recordedCell) string {
	speed := ""
	if b.style.Speed != 1 {
		speed = " --speed " + strconv.FormatFloat(b.style.Speed, 'f', -1, 64)
	}
	switch {
	case step.Play == scenarios.Prompt:
		return "helix-bench excerpt " + promptFile
	case step.Play == scenarios.Turn && c.live:
		return b.liveTurn(c)
	case step.Play == scenarios.Turn:
		return c.replay("--into ." + speed)
	case step.Play == scenarios.Edits:
		return c.replay("--part edits" + speed)
	case step.Play == scenarios.Verify:
		return c.verify()
	case step.Show != "":
		return b.excerpt(step, c)
	case c.live && c.played:
		return liveCommand(step)
	}
	return step.Command(func(name string) string { return Path(b.files(name, c, c.played)...) })
}

func (c *recordedCell) verify() string {
	if !c.plainVerify {
		return c.replay("--part verify --into .")
	}
	command := "helix-bench verify " + Words(c.scenario.Name) + " . --reply " + replyFile
	if c.work.Strict {
		command += " --strict"
	}
	return command
}

func (b *builder) excerpt(step scenarios.Step, c *recordedCell) string {
	command := `helix-bench excerpt "$` + variable(step.Show) + `"`
	if !c.live || !c.played {
		command = "helix-bench excerpt " + Path(b.files(step.Show, c, c.played)[0])
	}
	for _, section := range step.Sections {
		command += " --section " + Words(section)
	}
	if step.Lines > 0 {
		command += " --lines " + strconv.Itoa(step.Lines)
	}
	if step.Mark != "" {
		command += " --mark " + Words(step.Mark)
	}
	return command
}
