// Package interpret has an agent turn the prose of a story into known steps.
// The mapping is saved in a file for review, and the steps are run afresh each time.
package interpret

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/project/projectfile"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
	"github.com/helix-bench/helix-bench/internal/qa/secret"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/qa/turn"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// File holds the mappings, relative to the project's root.
const File = ".qa/interpreted.yaml"

const heading = "# An agent read the prose of these steps as the known steps under each.\n" +
	"# Review them like code. An edit is kept, and a deleted entry is asked for again.\n"

type entry struct {
	Story string    `yaml:"story"`
	Step  string    `yaml:"step"`
	Do    yaml.Node `yaml:"do"`
}

// Mappings are the entries of the file.
type Mappings struct {
	root    string
	catalog *steps.Catalog
	entries []entry
	changed bool
}

// Load reads the file, which need not exist.
func Load(root string, catalog *steps.Catalog) (*Mappings, error) {
	m := &Mappings{root: root, catalog: catalog}
	text, err := projectfile.Text(root, File)
	if text == "" || err != nil {
		return m, err
	}
	file, err := yamlfile.Parse(File, text)
	if err != nil {
		return nil, err
	}
	return m, file.Decode(&m.entries)
}

// wording is the key of an entry, so that a step is asked about again after any change to it.
func wording(step gherkin.Step) string {
	return strings.TrimSpace(string(step.Kind) + " " + step.Text + "\n" + step.Attachment())
}

func (m *Mappings) index(path string, step gherkin.Step) int {
	return slices.IndexFunc(m.entries, func(e entry) bool { return e.Story == path && e.Step == wording(step) })
}

// Calls returns the saved translation of a step. An entry that no longer resolves counts as missing.
func (m *Mappings) Calls(path string, step gherkin.Step) ([]steps.Call, bool) {
	i := m.index(path, step)
	if i < 0 {
		return nil, false
	}
	calls, err := m.resolve(step, &m.entries[i].Do)
	return calls, err == nil
}

// resolve turns an entry into calls. It refuses one that drops what the prose asserts.
func (m *Mappings) resolve(prose gherkin.Step, do *yaml.Node) ([]steps.Call, error) {
	list, err := steps.ReadList(yamlfile.File{Path: "its answer"}, do)
	if err != nil {
		return nil, err
	}
	var calls []steps.Call
	var text strings.Builder
	for _, step := range list {
		step.Kind = prose.Kind
		more, err := m.catalog.Resolve(steps.AnyScene(), step)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", step.Text, err)
		}
		calls = append(calls, more...)
		fmt.Fprintf(&text, "%s\n%s\n", step.Text, step.Attachment())
	}
	switch {
	case len(calls) == 0:
		return nil, errors.New("it found no known steps for it")
	case prose.Kind != gherkin.Then:
		return calls, nil
	case !slices.ContainsFunc(calls, steps.Call.Checks):
		return nil, errors.New("its steps check nothing")
	}
	for _, value := range valuesOf(prose.Text) {
		if !strings.Contains(strings.ReplaceAll(text.String(), `\"`, `"`), value) {
			return nil, fmt.Errorf("its steps leave out %q", value)
		}
	}
	return calls, nil
}

// valuesOf lists the quotations and numbers of a sentence.
func valuesOf(text string) (values []string) {
	text = phrase.MapQuoted(text, func(value, _ string) string {
		values = append(values, value)
		return ""
	})
	return append(values, regexp.MustCompile(`\b\d+\b`).FindAllString(text, -1)...)
}

// Prune forgets the steps that a story no longer has.
func (m *Mappings) Prune(of gherkin.Story) {
	var current []string
	for _, scenario := range of.Scenarios {
		for _, step := range scenario.Steps {
			current = append(current, wording(step))
		}
	}
	before := len(m.entries)
	m.entries = slices.DeleteFunc(m.entries, func(e entry) bool { return e.Story == of.Path && !slices.Contains(current, e.Step) })
	m.changed = m.changed || len(m.entries) < before
}

// Save writes the file, if anything in it has changed.
func (m *Mappings) Save() error {
	if !m.changed {
		return nil
	}
	data, err := yaml.Dump(m.entries, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	if err == nil {
		err = disk.Write(filepath.Join(m.root, File), heading+string(data), 0o644)
	}
	m.changed = err != nil
	return err
}

// Question is one step of prose.
type Question struct {
	Scenario gherkin.Scenario
	Step     gherkin.Step
	// Stale, unless empty, is what went wrong with the last reading.
	Stale string
}

// ErrRefused marks an answer that cannot be used. Any other error of Ask would recur at the next step.
var ErrRefused = errors.New("the interpreter could not read it")

// Ask has the agent translate a step, and saves the answer if it is made of known steps.
func (m *Mappings) Ask(ctx context.Context, agent turn.Agent, q Question) error {
	// The agent can read the story, so an ordinary word in it is no secret just because a variable has that value.
	agent.Secrets = agent.Secrets.WithoutPublic(wording(q.Step))
	if spellsSecret(agent.Secrets, q.Step) {
		return fmt.Errorf("%w: it holds a password, which no agent is shown; write ${NAME} and set that variable", ErrRefused)
	}
	t, err := agent.Ask(ctx, m.prompt(agent.Secrets, q))
	if t.Before == nil {
		return err
	}
	if err != nil || !t.Changes.None() {
		return errors.Join(fmt.Errorf("BLOCKED: qa-interpreter crossed boundary: %s", t.Changes.Summary()), err, t.Before.Restore(ctx))
	}
	if err := errors.Join(t.Failure, t.Before.Unstage(ctx)); err != nil {
		return err
	}
	do, err := readAnswer(t.Reply)
	if err == nil {
		_, err = m.resolve(q.Step, &do)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	answered := entry{q.Scenario.Story, wording(q.Step), do}
	if i := m.index(answered.Story, q.Step); i >= 0 {
		m.entries[i] = answered
	} else {
		m.entries = append(m.entries, answered)
	}
	m.changed = true
	return m.Save()
}

// spellsSecret reports whether a step holds a secret. A short word that is only another step's password does not count.
func spellsSecret(secrets *secret.Keeper, step gherkin.Step) bool {
	own := secrets.Fresh()
	own.LearnStep(step)
	text := wording(step)
	return own.HideStep(text) != text || secrets.HideKnown(text) != text
}

func (m *Mappings) prompt(secrets *secret.Keeper, q Question) string {
	var scenario strings.Builder
	for _, step := range q.Scenario.Steps {
		fmt.Fprintf(&scenario, "  %s\n", secrets.HideStep(step.Keyword+" "+step.Text))
	}
	if q.Stale != "" {
		q.Stale = "\nAn earlier translation no longer works:\n" + q.Stale + "\n"
	}
	return fmt.Sprintf(`Translate one step of a user story into the known steps listed below. A program will run them against the app.
You may read this project to learn its routes, labels and tables. Change no file, and do not run the steps.

The scenario, for context:
%s
The step to translate:
%s
%s
Say what the step says, and not what the app does today: the app may be wrong. A Then must become at least one check,
and keep each quoted value and number. Keep any ${NAME} as it is.
Reply with JSON alone: {"steps": ["first known step", "second known step"]}. If the known steps cannot say it, reply {"steps": []}.

%s`, &scenario, wording(q.Step), q.Stale, m.catalog.Listing())
}

// readAnswer takes the last object with steps in a reply.
func readAnswer(text string) (do yaml.Node, err error) {
	type answer struct{ Steps []string }
	last, ok := turn.LastJSON(text, func(a answer) bool { return a.Steps != nil })
	if !ok {
		return do, errors.New(`its reply holds no {"steps": […]}`)
	}
	if strings.Contains(strings.Join(last.Steps, "\n"), redact.Mark) {
		return do, errors.New("its steps hold " + redact.Mark + " in place of a value")
	}
	err = do.Encode(last.Steps)
	return do, err
}
