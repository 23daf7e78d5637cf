package tapes

import (
	"slices"
	"strconv"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// filmable returns the steps whose files the workspace will have. When the
// answer lacks all that a beat is about, the beat shows what it has.
func (sh *shooting) filmable(steps []scenarios.Step, t *take) (kept []scenarios.Step) {
	turned := sh.turned[t]
	lacks := func(name string) bool { return name == "" || len(sh.files(name, t, turned)) == 0 }
	for _, step := range steps {
		if turned && t.live || lacks(step.Unless) && !slices.ContainsFunc(step.Needs(), lacks) {
			kept = append(kept, step)
		}
		turned = turned || step.Play == scenarios.Turn
	}
	if len(kept) == 0 {
		return []scenarios.Step{{Run: "git status"}}
	}
	return kept
}

func (sh *shooting) files(name string, t *take, turned bool) []string {
	end := t.cell.Start
	if turned {
		end = t.cell.End
	}
	return pick(sh.set.bench.Suite.Terms.Catalog, sh.board.Files[name], t.cell.Start, end)
}

// step films one step, and returns its command.
func (sh *shooting) step(step scenarios.Step, t *take) string {
	command, exits := sh.commandFor(step, t), []int{0}
	switch {
	case step.Play == scenarios.Turn && t.live:
		sh.turned[t] = true
		sh.RunWithin(sweep.DefaultTimeout+5*time.Minute, command, 0, 1)
		return command
	case step.Play == scenarios.Turn:
		sh.turned[t] = true
	case step.Play == scenarios.Verify && t.live:
		exits = []int{0, 1}
	case step.Play == scenarios.Verify:
		exits = []int{map[verify.Status]int{verify.Pass: 0, verify.Fail: 1, verify.Skip: 3}[t.verdict]}
	case step.Search != "" && (t.live || t.cell.Run != "" || t.cell.Runtime != referenceRuntime):
		// Only the reference answer is known to hold what a storyboard looks for.
		exits = []int{0, 1}
	}
	sh.Run(command, exits...)
	return command
}

func (sh *shooting) commandFor(step scenarios.Step, t *take) string {
	speed := ""
	if sh.style.Speed != 1 {
		speed = " --speed " + strconv.FormatFloat(sh.style.Speed, 'f', -1, 64)
	}
	switch {
	case step.Play == scenarios.Prompt:
		return "helix-bench excerpt " + promptFile
	case step.Play == scenarios.Turn && t.live:
		return sh.liveTurn(t)
	case step.Play == scenarios.Turn:
		return t.replay("--into ." + speed)
	case step.Play == scenarios.Edits:
		return t.replay("--part edits" + speed)
	case step.Play == scenarios.Verify:
		return t.verify()
	case step.Show != "":
		return sh.excerpt(step, t)
	}
	if t.live && sh.turned[t] {
		return liveCommand(step)
	}
	return step.Command(func(name string) string { return Path(sh.files(name, t, sh.turned[t])...) })
}

func (t *take) verify() string {
	if !t.onFiles {
		return t.replay("--part verify --into .")
	}
	command := "helix-bench verify " + Words(t.scenario.Name) + " . --reply " + replyFile
	if t.cell.Strict {
		command += " --strict"
	}
	return command
}

func (sh *shooting) excerpt(step scenarios.Step, t *take) string {
	command := `helix-bench excerpt "$` + variable(step.Show) + `"`
	if !t.live || !sh.turned[t] {
		command = "helix-bench excerpt " + Path(sh.files(step.Show, t, sh.turned[t])[0])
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
