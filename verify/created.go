package verify

import (
	"path"
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
)

// createdRule asks for a new artifact of each of some types.
type createdRule struct {
	// Types are the types of which one each must be new.
	Types []string `yaml:"types"`
	// Exact allows only the type's expected path.
	Exact bool `yaml:"exact"`

	types []*artifact.Type
}

func (r *createdRule) Prepare(suite SuiteData) (err error) {
	r.types, err = typesNamed(suite, r.Types...)
	return err
}

func (r *createdRule) judge(work *Work, t *tally) {
	for _, kind := range r.types {
		docs := written(work, t, kind)
		filled := slices.DeleteFunc(slices.Clone(docs), func(doc *artifact.Document) bool { return len(doc.Units()) == 0 })
		switch {
		case len(docs) == 0:
		case len(filled) == 0:
			t.fail(docs[0].Path, 1, "the %s is empty", kind.Title)
		case r.Exact && !slices.ContainsFunc(filled, work.Catalog.AtExpectedPath):
			t.fail(filled[0].Path, 0, "expected the %s at exactly %s", kind.Title, path.Join(work.Catalog.Root, kind.Paths[0]))
		default:
			notePlace(work, t, filled)
			for _, doc := range filled {
				t.pass(doc.Path, 1, "a new %s", kind.Title)
			}
		}
	}
}
