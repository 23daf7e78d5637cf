// Package interpret has an agent turn the prose of a story into known steps.
// The mapping is saved in a file for review, and the steps are run afresh each time.
package interpret

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/project/projectfile"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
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
		more, err := m.catalog.Resolve(step)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", step.Text, err)
		}
		calls = append(calls, more...)
		text.WriteString(step.Text + "\n" + step.Attachment() + "\n")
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

func (m *Mappings) set(path string, step gherkin.Step, do yaml.Node) {
	e := entry{Story: path, Step: wording(step), Do: do}
	if i := m.index(path, step); i >= 0 {
		m.entries[i] = e
	} else {
		m.entries = append(m.entries, e)
	}
	m.changed = true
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
