package verify

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// skillModesRule asks that the skill still offers the modes that the scenarios expect.
type skillModesRule struct {
	// Modes are all that it must offer.
	Modes []string `yaml:"modes"`
	// Section is the heading in SKILL.md over a table with a column of modes.
	Section string `yaml:"section"`
	// Files are named after one mode each.
	Files tree.Globs `yaml:"files" allow:"empty"`

	spec skill.Spec
}

func (r *skillModesRule) Prepare(suite SuiteData) error {
	r.spec.Name = suite.Skill
	listed := r.Section != "" || len(r.Files) > 0
	if len(r.Modes) == 0 || !listed {
		return errors.New("give the modes, and the section or the files that list them")
	}
	return r.Files.Validate()
}

func (r *skillModesRule) judge(work *Work, t *tally) {
	doc := skillText(work, r.spec, t)
	if doc == nil {
		return
	}
	offered := r.modesInTable(doc)
	for _, file := range work.Install.Skill.Only(r.Files).Files() {
		name := strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path))
		offered = append(offered, strings.Split(strings.ToLower(name), "-and-")...)
	}
	missing := slices.DeleteFunc(slices.Clone(r.Modes), func(mode string) bool { return slices.Contains(offered, mode) })
	if len(missing) == 0 {
		t.pass("", 0, "the skill offers %s", strings.Join(r.Modes, ", "))
		return
	}
	t.fail("", 0, "the skill lacks %s: not in the %q table of %s, nor in %s; restore them, or take them out of the suite",
		strings.Join(missing, ", "), r.Section, doc.Path, strings.Join(r.Files, " or "))
}

// modesInTable returns the words in the section's columns of modes.
func (r *skillModesRule) modesInTable(doc *artifact.Document) (words []string) {
	section, found := doc.Section(r.Section)
	if !found {
		return nil
	}
	for _, table := range section.Body {
		if table.Kind != markdown.Table {
			continue
		}
		column := table.Column(func(header string) bool { return strings.Contains(strings.ToLower(header), "mode") })
		for _, row := range table.Body {
			words = append(words, strings.FieldsFunc(strings.ToLower(row.Cell(column).Text), func(r rune) bool {
				return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
			})...)
		}
	}
	return words
}
