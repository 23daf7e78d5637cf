package tapes

import (
	"slices"
	"strconv"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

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
	return pick(b.set.bench.Suite.Terms.Catalog, b.board.Files[name], c.work.Start, end)
}

// step films one step, and returns its command.
func (b *builder) step(step scenarios.Step, c *recordedCell) string {
	command := b.commandFor(step, c)
	exits := []int{0}
	isReference := !c.live && c.work.Run == "" && c.work.Runtime == referenceRuntime
	c.played = c.played || step.Play == scenarios.Turn
	switch {
	case step.Play == scenarios.Turn && c.live:
		b.script.RunWithin(sweep.DefaultTimeout+5*time.Minute, command, 0, 1)
		return command
	case step.Play == scenarios.Verify && c.live:
		exits = []int{0, 1}
	case step.Play == scenarios.Verify:
		exits = []int{map[verify.Status]int{verify.Pass: 0, verify.Fail: 1, verify.Skip: 3}[c.verdict]}
	case step.Search != "" && !isReference:
		// Only the reference answer is known to hold what a storyboard looks for.
		exits = []int{0, 1}
	}
	b.script.Run(command, exits...)
	return command
}

func (b *builder) commandFor(step scenarios.Step, c *recordedCell) string {
	speed := ""
	if b.script.style.Speed != 1 {
		speed = " --speed " + strconv.FormatFloat(b.script.style.Speed, 'f', -1, 64)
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
