package tapes

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

// startLimit is the time that a tape allows helix-bench for starting.
const startLimit = 2 * time.Minute

// builder turns a storyboard into a script for package present.
type builder struct {
	*writer
	suite *scenarios.Suite
	board scenarios.Storyboard
	// current is the cell of the last beat.
	current *recordedCell
}

func (s *Set) build(board scenarios.Storyboard, cells map[string]*recordedCell) (tape Tape, err error) {
	board.Beats = slices.DeleteFunc(slices.Clone(board.Beats), func(b scenarios.Beat) bool { return cells[b.Scenario] == nil })
	style := s.request.Style.withDefaults()
	tape = Tape{Name: board.Name, Title: board.Title, Scenarios: board.Scenarios(), size: image.Pt(style.Width, style.Height)}
	tape.Video = prefix + board.Name + "." + string(s.request.Format)
	if tape.beside, err = s.beside(cells); err != nil {
		return Tape{}, err
	}
	about := s.bench.Suite.Title + ": " + tape.Title
	about += "\nWritten by `helix-bench tape`. To film it, run `helix-bench reel " + tape.File() + "`, or vhs in this folder."
	if s.Live != nil {
		about += "\n" + s.LiveNeeds()
	}
	b := &builder{writer: newWriter(about, tape.Video, style, "git", "helix-bench"), suite: s.bench.Suite, board: board}
	if s.Live != nil {
		b.start(s.liveCommand(board), startLimit+sweep.DefaultTimeout*time.Duration(len(cells)))
	} else {
		b.start(s.replayCommand(board, cells), startLimit)
	}
	b.direct(":title", board.Title)
	b.current = cells[tape.Scenarios[0]]
	for i, beat := range board.Beats {
		tape.Beats = append(tape.Beats, b.addBeat(i+1, beat, cells[beat.Scenario]))
	}
	tape.Text, err = b.finish()
	return tape, err
}

// beside is what a tape needs on another machine: its recordings, and any suite that is not built in.
func (s *Set) beside(cells map[string]*recordedCell) (files tree.Tree, err error) {
	if suite := s.bench.Suite; suite.Dir != "" {
		if files, err = suite.Portable(tree.Globs{"**/" + suiteFolder, "**/" + prefix + "*.{tape,json,gif,mp4,webm,png,vtt}"}); err != nil {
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

// suiteFlag names a suite in a tape: a built-in one by its name, and another by the given word.
func suiteFlag(suite *scenarios.Suite, folder string) string {
	switch {
	case suite.Dir != "":
		return " --suite " + folder
	case suite.Argument() != "":
		return " --suite " + Words(suite.Argument())
	}
	return ""
}

func (s *Set) replayCommand(board scenarios.Storyboard, cells map[string]*recordedCell) string {
	var files []string
	for _, id := range board.Scenarios() {
		files = append(files, cells[id].file())
	}
	return "helix-bench present " + Words(files...) + suiteFlag(s.bench.Suite, suiteFolder)
}

func stillName(stem string, beat int) string {
	return fmt.Sprintf("%s/%s-%d.png", stillFolder, stem, beat)
}

func (b *builder) addBeat(number int, plan scenarios.Beat, c *recordedCell) Beat {
	beat := Beat{Caption: plan.Caption, Note: c.note, Still: stillName(prefix+b.board.Name, number)}
	if c.fails {
		beat.Note += " It fails."
	}
	if c != b.current {
		b.current = c
		b.add("")
		b.direct(":scenario", c.scenario.Name)
	}
	b.beat(plan.Caption)
	for _, step := range b.filmable(plan.Steps, c) {
		if command := b.addStep(step, c); command != "" {
			beat.Commands = append(beat.Commands, command)
		}
	}
	return beat
}

// filmable returns the steps whose files the workspace will have. If there
// are none, the beat shows `git status`.
func (b *builder) filmable(steps []scenarios.Step, c *recordedCell) (kept []scenarios.Step) {
	played := c.played
	lacks := func(name string) bool { return name == "" || len(b.files(name, c, played)) == 0 }
	for _, step := range steps {
		applies := lacks(step.Unless) && !slices.ContainsFunc(step.Needs(), lacks)
		if c.live || applies {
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
	return b.board.Files[name].Pick(b.suite.Terms.Catalog, c.work.Start, end)
}

// addStep returns the command that the step shows, if any. A live tape leaves each {{name}} to be filled in after the turn.
func (b *builder) addStep(step scenarios.Step, c *recordedCell) string {
	c.played = c.played || step.Play == scenarios.Turn
	if step.Play != "" {
		b.line(":" + string(step.Play))
		return ""
	}
	if step.Mark != "" {
		b.direct(":mark", step.Mark)
	}
	if step.Unless != "" && c.live {
		b.direct(":unless", step.Unless)
	}
	if step.Show != "" {
		b.line(":show " + b.showArguments(step, c))
		return ""
	}
	command := step.Run + step.Search
	if !c.live {
		command = step.Command(func(name string) string { return Path(b.files(name, c, c.played)...) })
	}
	// Only the reference answer is known to hold what a storyboard looks for.
	isReference := !c.live && c.work.Run == "" && c.work.Runtime == reference
	if step.Search != "" && !isReference {
		b.direct(":search", command)
	} else {
		b.command(command)
	}
	return command
}

func (b *builder) showArguments(step scenarios.Step, c *recordedCell) string {
	arguments := Words("{{" + step.Show + "}}")
	if !c.live {
		arguments = Path(b.files(step.Show, c, c.played)[0])
	}
	for _, section := range step.Sections {
		arguments += " --section " + Words(section)
	}
	if step.Lines > 0 {
		arguments += " --lines " + strconv.Itoa(step.Lines)
	}
	return arguments
}
