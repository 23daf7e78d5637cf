package manual

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"text/template"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helix-bench/helix-bench/scenarios"
)

// SkillVariable stands for the skill's checkout in commands, where its path is not known or must not be shown.
const SkillVariable = "SKILL_DIR"

// The steps that the workbench can take for a person.
const (
	RunStep    = "run"
	StageStep  = "stage"
	PromptStep = "prompt"
	ReplyStep  = "reply"
	SubmitStep = "submit"
)

// Assignment is a scenario for a person to run on a manual runtime.
type Assignment struct {
	Suite    *scenarios.Suite
	Scenario *scenarios.Scenario
	Runtime  Runtime
	// Name is the runtime's in a run, which differs from Runtime.Name for a configured one.
	Name string
	// Run is the run that takes the result; if empty, the procedure says how to make one.
	Run string
	// Checkout is the skill's folder; if empty, commands use SkillVariable.
	Checkout string
	// Version, unless empty, is the skill's version that the run has.
	Version string
	// Dir is the workspace; if empty, a folder named after the runtime and the scenario's id.
	Dir string
	// Flags are given to each helix-bench command.
	Flags []string
}

// Procedure is an assignment as written instructions.
type Procedure struct {
	Assignment
	Title  string
	Prompt string
	Needs  []string
	Steps  []Step
	// Result, Reply and Video are the paths that are handed in.
	Result, Reply, Video string
}

// Step is one thing to do.
type Step struct {
	ID, Title string
	// Text is markdown.
	Text string
	// Command is one line for a POSIX shell, or empty.
	Command string
	// Remote marks a command that cannot run without the vendor's service or its result.
	Remote bool
	// Exits are the exit codes that mean all is well, if not 0 alone.
	Exits []int
	// Prompt and Points follow the text.
	Prompt string
	Points []string
}

type stepSpec struct {
	ID      string `yaml:"id"`
	When    string `yaml:"when"`
	Title   string `yaml:"title"`
	Text    string `yaml:"text"`
	Command string `yaml:"command"`
	Remote  bool   `yaml:"remote"`
	Exits   []int  `yaml:"exits"`
	Shows   string `yaml:"shows"`
}

// templateData fills in the texts of procedures.yaml. Bench, Checkout and SkillFlag are quoted for a shell.
type templateData struct {
	Bench, Checkout, SkillFlag string
	Runtime, Skill, Run, Modes string
	// Scenario is the id of the one that is handed in, and Staged that of the one whose workspace is used.
	Scenario, Staged string
	// Works is false for the preflight.
	Works                bool
	Dir, Folder, Stamp   string
	Result, Reply, Video string
}

// Works reports whether the runtime writes files, which it does not in the preflight.
func (a Assignment) Works() bool { return a.Scenario != a.Suite.Preflight }

// isHELIX reports whether the skill is HELIX, the only one that is known to have an installer.
func (a Assignment) isHELIX() bool { return a.Suite.Skill.Name == "helix" }

// Staged is the scenario whose workspace is used. The preflight borrows the first.
func (a Assignment) Staged() *scenarios.Scenario {
	if a.Works() || len(a.Suite.Scenarios) == 0 {
		return a.Scenario
	}
	return a.Suite.Scenarios[0]
}

// Prompt is all that the runtime is told.
func (a Assignment) Prompt() string {
	prompt := a.Scenario.Prompt()
	if !a.Works() {
		prompt = probePrompt(a.Suite)
	}
	if a.Runtime.Mention == "" {
		return prompt
	}
	return a.Runtime.Mention + a.Suite.Skill.Name + " " + prompt
}

// Procedure writes the assignment's instructions.
func (a Assignment) Procedure() Procedure {
	a.Dir = filepath.Clean(cmp.Or(a.Dir, a.Name+"-"+a.Scenario.ID))
	data := a.templateData()
	p := Procedure{
		Assignment: a, Title: a.Scenario.Label() + " on " + a.Runtime.Title, Prompt: a.Prompt(), Needs: a.needs(),
		Result: data.Result, Reply: data.Reply, Video: data.Video,
	}
	applies := map[string]bool{"": true, "work": a.Works(), "no-run": a.Run == "", "helix": a.isHELIX(), "other-skill": !a.isHELIX()}
	for _, spec := range a.Runtime.Steps {
		if !applies[spec.When] {
			continue
		}
		step := Step{ID: spec.ID, Title: spec.Title, Remote: spec.Remote, Exits: spec.Exits}
		step.Text, step.Command = data.fill(spec.Text), data.fill(spec.Command)
		switch spec.Shows {
		case "prompt":
			step.Prompt = p.Prompt
		case "criteria":
			step.Points = criteria(a.Scenario)
		}
		p.Steps = append(p.Steps, step)
	}
	return p
}

func (a Assignment) templateData() templateData {
	data := templateData{
		Bench: "helix-bench", Checkout: `"$` + SkillVariable + `"`, Runtime: a.Name, Skill: a.Suite.Skill.Name,
		Run: cmp.Or(a.Run, "latest"), Modes: strings.Join(a.Scenario.Modes, " or "),
		Scenario: a.Scenario.ID, Staged: a.Staged().ID, Works: a.Works(),
		Dir: a.Dir, Folder: filepath.Base(a.Dir), Stamp: stampFile, Result: a.Dir, Reply: a.Dir + "-reply.md",
	}
	for _, flag := range a.Flags {
		data.Bench += " " + shellQuote(flag)
	}
	if a.Checkout != "" {
		data.Checkout = shellQuote(a.Checkout)
	}
	data.SkillFlag = " --skill " + data.Checkout
	if a.Works() {
		data.Result, data.Video = a.Dir+a.Runtime.Result, a.Dir+".mp4"
	}
	return data
}

func (data templateData) fill(text string) string {
	var filled strings.Builder
	parsed := template.Must(template.New("").Funcs(template.FuncMap{"word": shellQuote}).Parse(text))
	if err := parsed.Execute(&filled, data); err != nil {
		panic(err) // the texts are embedded, and the tests fill each
	}
	return filled.String()
}

// shellQuote quotes a text as one word of a command.
func shellQuote(text string) string {
	quoted, _ := syntax.Quote(strings.ReplaceAll(text, "\x00", ""), syntax.LangBash) // only a NUL cannot be quoted
	return quoted
}

func (a Assignment) needs() []string {
	checkout := "A checkout of the skill under test"
	if a.Suite.Skill.Repository != "" {
		checkout += fmt.Sprintf(" (`git clone %s`)", a.Suite.Skill.Repository)
	}
	if a.Checkout == "" {
		checkout += ", with its path in the variable `" + SkillVariable + "`."
	} else {
		checkout += ", at `" + a.Checkout + "`."
	}
	if a.Version != "" {
		checkout += " It must be at " + a.Version + ", as in the run."
	}
	needs := []string{"`helix-bench`, and git 2.29 or later. Run every command in the same folder.", checkout}
	needs = append(needs, a.Runtime.Needs...)
	if a.isHELIX() {
		needs = append(needs, a.Runtime.NeedsForHELIX...)
	}
	if a.Works() {
		needs = append(needs, "A screen recorder.")
	}
	return needs
}

func criteria(scenario *scenarios.Scenario) []string {
	var points []string
	for _, check := range scenario.Checks {
		if !check.Advisory {
			points = append(points, check.ID+" "+check.Title)
		}
	}
	return points
}
