package verify

import (
	"fmt"
	"maps"
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// frontmatterRule asks that new artifacts have frontmatter with some fields, and edges to their parents.
type frontmatterRule struct {
	// Types are the types of artifact to check.
	Types []string `yaml:"types"`
	// Fields is the fixture's list of dotted names.
	Fields string `yaml:"fields"`
	// Values gives, for a type, the expected value of each field. Another value is a deviation.
	Values map[string]map[string]string `yaml:"values" allow:"empty"`
	// Parents gives, for a type, the types of which one must be its parent.
	Parents map[string][]string `yaml:"parents" allow:"empty"`

	types  []*artifact.Type
	fields []string
	edges  edgesRule
}

func (r *frontmatterRule) Prepare(suite SuiteData) (err error) {
	if r.types, err = typesNamed(suite, slices.Concat(r.Types, slices.Sorted(maps.Keys(r.Values)))...); err != nil {
		return err
	}
	r.types = r.types[:len(r.Types)]
	r.edges.Parents = r.Parents
	if len(r.Parents) > 0 {
		if err := r.edges.Prepare(suite); err != nil {
			return err
		}
	}
	return ReadFixture(suite.Fixture, r.Fields, &r.fields)
}

// ReadFixture decodes a YAML file of the fixture that a check's arguments name.
func ReadFixture[T any](fixture tree.Tree, name string, list *[]T) error {
	source, ok := fixture.Get(name)
	if !ok {
		return fmt.Errorf("the fixture has no file %q", name)
	}
	file, err := yamlfile.Parse(name, source.Data)
	if err == nil {
		err = file.DecodeFilled(file.Root, list)
	}
	if err == nil && len(*list) == 0 {
		return fmt.Errorf("%s lists nothing", name)
	}
	return err
}

func (r *frontmatterRule) judge(work *Work, t *tally) {
	for _, kind := range r.types {
		parents := findParents(work.After(), r.edges.parents[kind])
		for _, doc := range written(work, t, kind) {
			switch {
			case doc.Frontmatter.Line == 0:
				t.fail(doc.Path, 1, "no frontmatter; expected YAML between two --- lines at the top")
			case noteFrontmatter(doc, t):
				r.judgeFields(work, doc, t)
				parents.judge(doc, t)
			}
		}
	}
}

func (r *frontmatterRule) judgeFields(work *Work, doc *artifact.Document, t *tally) {
	for _, name := range r.fields {
		field, want := doc.Frontmatter.Field(name), r.Values[doc.Type.Name][name]
		switch {
		case !field.Present:
			t.fail(doc.Path, field.Line, "the frontmatter has no value for %s", name)
		case want != "" && field.Value == "":
			t.fail(doc.Path, field.Line, "%s is a list or a mapping; expected %s", name, want)
		case want != "" && field.Value != want:
			t.deviate(doc.Path, field.Line, "%s is %s, not %s", name, quote(field.Value), quote(want))
		default:
			t.pass(doc.Path, field.Line, "%s: %s", name, field.Value)
		}
	}
	if first := work.After().ByID(doc.ID); first != nil && first != doc {
		t.fail(doc.Path, doc.Frontmatter.Field("ddx.id").Line, "the id %s is also that of %s", quote(doc.ID), first.Path)
	}
}
