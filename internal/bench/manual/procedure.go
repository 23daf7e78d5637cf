package manual

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/scenarios"
)

// SkillVariable stands for the skill's checkout in commands, where its path is not known or must not be shown.
const SkillVariable = "SKILL_DIR"

// The steps that the workbench can take for a person.
const (
	StageStep  = "stage"
	PromptStep = "prompt"
	ReplyStep  = "reply"
	SubmitStep = "submit"
	// CopyStep keeps the workspace of an earlier turn.
	CopyStep = "copy"
)

// Assignment is a scenario for a person to run on a manual runtime.
type Assignment struct {
	Suite    *scenarios.Suite
	Scenario *scenarios.Scenario
	Runtime  Runtime
	// Name is the runtime's in a run, which differs from Runtime.Name for a configured one.
	Name string
	// Run is the run that takes the result; if empty, it goes to a run of the checkout's version.
	Run string
	// Checkout is the skill's folder; if empty, commands use SkillVariable.
	Checkout string
	// Version, unless empty, is the skill's version that the run has.
	Version string
	// Dir is the workspace; if empty, a folder named after the runtime and the scenario's id.
	Dir string
	// Flags are repeated in each helix-bench command.
	Flags hint.Flags
}

// Procedure is an assignment as written instructions.
type Procedure struct {
	Assignment
	Title  string
	Prompt string
	Needs  []string
	Steps  []Step
	// Upload is the zip of the start files, or is empty for a runtime that works in place.
	Upload string
	// Result, Reply and Video are the paths that are handed in.
	Result, Reply, Video string
	// Turns has one for each message. The last has Result and Reply.
	Turns []Turn
}

// Step is one thing to do. The head of procedures.yaml describes its fields.
type Step struct {
	ID      string `yaml:"id"`
	When    string `yaml:"when"`
	Title   string `yaml:"title"`
	Text    string `yaml:"text"`
	Command string `yaml:"command"`
	Remote  bool   `yaml:"remote"`
	Once    bool   `yaml:"once"`
	Shows   string `yaml:"shows"`
	// shown is the markdown of what Shows names.
	shown string
}

// Works reports whether the runtime writes files, which it does not in the preflight.
func (a Assignment) Works() bool { return a.Scenario != a.Suite.Preflight }

// Staged is the scenario whose workspace is used. The preflight borrows the first.
func (a Assignment) Staged() *scenarios.Scenario {
	if a.Works() || len(a.Suite.Scenarios) == 0 {
		return a.Scenario
	}
	return a.Suite.Scenarios[0]
}

// Prompt is the first message, and the only one unless the scenario is a conversation.
func (a Assignment) Prompt() string {
	prompt := a.Scenario.Prompt()
	if !a.Works() {
		prompt = probePrompt(a.Suite)
	}
	if a.Scenario.Cwd != "" {
		// A chat cannot be started in a folder.
		prompt = fmt.Sprintf("Your working directory is `%s`, within this project.\n\n%s", a.Scenario.Cwd, prompt)
	}
	if a.Runtime.Mention == "" {
		return prompt
	}
	return a.Runtime.Mention + a.Suite.Skill.Name + " " + prompt
}

// Procedure writes the assignment's instructions.
func (a Assignment) Procedure() Procedure {
	a.Dir = filepath.Clean(cmp.Or(a.Dir, a.Name+"-"+a.Scenario.ID))
	p := Procedure{Assignment: a, Title: a.Scenario.Label() + " on " + a.Runtime.Title, Prompt: a.Prompt(), Needs: a.needs()}
	p.Result, p.Reply = a.Dir, a.Dir+"-reply.md"
	if a.Works() {
		p.Video = a.Dir + ".mp4"
	}
	if a.Works() && a.Runtime.Uploads {
		p.Upload, p.Result = UploadOf(a.Dir), a.Dir+".zip"
	}
	p.Turns = p.turns()
	helix := isHELIX(a.Suite.Skill)
	applies := map[string]bool{"": true, "work": a.Works(), "helix": helix, "other-skill": !helix, "env": len(a.Scenario.Env) > 0}
	shown := map[string]string{"prompt": fenced("text", p.Prompt), "criteria": criteria(a.Scenario)}
	for _, step := range a.Runtime.Steps {
		if step.ID == ReplyStep {
			p.Steps = append(p.Steps, p.turnSteps(a.Runtime.TurnSteps)...)
		}
		if applies[step.When] {
			step.Text, step.Command, step.shown = p.fill(step.Text, p), p.command(step.Command, p), shown[step.Shows]
			p.Steps = append(p.Steps, step)
		}
	}
	return p
}

func criteria(scenario *scenarios.Scenario) string {
	var list strings.Builder
	for _, check := range scenario.Checks {
		if !check.Advisory {
			fmt.Fprintf(&list, "\n- %s %s", check.ID, check.Title)
		}
	}
	if list.Len() > 0 {
		list.WriteString("\n")
	}
	return list.String()
}

// command fills a step's command. One of ours goes through hint, which adds the flags in force.
func (p Procedure) command(text string, data any) string {
	rest, isOurs := strings.CutPrefix(text, "{{bench}} ")
	if !isOurs {
		return p.fill(text, data)
	}
	return p.Flags.Show(hint.New("", strings.ReplaceAll(p.fill(rest, data), "%", "%%")))
}

// fill executes a text of procedures.yaml.
func (p Procedure) fill(text string, data any) string {
	checkout := `"$` + SkillVariable + `"`
	if p.Checkout != "" {
		checkout = hint.Quote(p.Checkout)
	}
	funcs := template.FuncMap{"word": hint.Quote, "base": filepath.Base, "join": strings.Join}
	for name, value := range map[string]string{"checkout": checkout, "skill": p.Suite.Skill.Name, "stamp": stampFile} {
		funcs[name] = func() string { return value }
	}
	var filled strings.Builder
	parsed := template.Must(template.New("").Funcs(funcs).Parse(text))
	if err := parsed.Execute(&filled, data); err != nil {
		panic(err) // the texts are embedded, and the tests fill each
	}
	return filled.String()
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
	const tools = "`helix-bench`, and git 2.29 or later. Run every command in the same folder."
	return append([]string{tools, checkout}, a.OwnNeeds()...)
}

// OwnNeeds are the prerequisites other than helix-bench and the skill.
func (a Assignment) OwnNeeds() []string {
	needs := slices.Clone(a.Runtime.Needs)
	if isHELIX(a.Suite.Skill) {
		needs = append(needs, a.Runtime.NeedsForHELIX...)
	}
	if a.Works() {
		needs = append(needs, "A screen recorder.")
	}
	return needs
}

// FileStem names a procedure's files.
func (p Procedure) FileStem() string { return "test-procedure-" + p.Scenario.Name }

// Markdown is the procedure as a page to follow.
func (p Procedure) Markdown() string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Test procedure: %s\n\n%s\n", p.Title, p.Scenario.Summary)
	if preflight := p.Suite.Preflight; preflight != nil && p.Works() {
		fmt.Fprintf(&page, "\nTo learn first whether the skill loads at all, follow the procedure of scenario %s.\n", preflight.Label())
	}
	fmt.Fprintf(&page, "\n## Prerequisites\n\n- %s\n", strings.Join(p.Needs, "\n- "))
	return page.String() + Numbered("##", p.Steps)
}

// Sitting is one page for several assignments of a runtime. What needs doing only once is in the first.
func Sitting(assignments []Assignment) string {
	last := assignments[len(assignments)-1] // the first may be the preflight, which needs less
	var page strings.Builder
	fmt.Fprintf(&page, "# A sitting with %s\n\nTake the scenarios in order.\n", last.Runtime.Title)
	fmt.Fprintf(&page, "\n## Prerequisites\n\n- %s\n", strings.Join(last.needs(), "\n- "))
	for i, assignment := range assignments {
		steps := slices.DeleteFunc(assignment.Procedure().Steps, func(step Step) bool { return step.Once && i > 0 })
		fmt.Fprintf(&page, "\n## %s\n\n%s\n%s", assignment.Scenario.Label(), assignment.Scenario.Summary, Numbered("###", steps))
	}
	return page.String()
}

// Numbered is steps as markdown, each under a heading of the given level, such as "##".
func Numbered(level string, steps []Step) string {
	var text strings.Builder
	for i, step := range steps {
		fmt.Fprintf(&text, "\n%s %d. %s\n\n%s", level, i+1, step.Title, step.markdown())
	}
	return text.String()
}

// Instructions are all of a step but its title and its command, as markdown.
func (s Step) Instructions() string { return s.Text + "\n" + s.shown }

// markdown is all of a step but its title.
func (s Step) markdown() string {
	if s.Command == "" {
		return s.Instructions()
	}
	return s.Text + "\n" + fenced("sh", s.Command+"\n") + s.shown
}

// fenced uses a fence that nothing in the text can close.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return "\n" + fence + language + "\n" + text + fence + "\n"
}
