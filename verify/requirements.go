package verify

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/verify/internal/requirement"
)

// Coverage says where requirements are defined, and where they must be tested.
type Coverage struct {
	// DefinedIn is the type of the start tree's artifact that defines them.
	DefinedIn string `yaml:"defined_in"`
	// Definitions says where in it they stand.
	Definitions requirement.Source `yaml:"definitions"`
	// Plans are the types of test plan, with the main one first.
	Plans []string `yaml:"plans"`
	// Tests says how a plan names a test.
	Tests requirement.Tests `yaml:"tests"`

	source *artifact.Type
	plans  []*artifact.Type
}

// Prepare refuses bad arguments, and takes what it needs from the suite.
func (c *Coverage) Prepare(suite SuiteData) (err error) {
	if c.source, err = typeNamed(suite, c.DefinedIn); err != nil {
		return err
	}
	c.plans, err = typesNamed(suite, c.Plans...)
	return err
}

// sources returns the start tree's artifact at the expected path, or else all of its type.
func (c *Coverage) sources(work *Work) []*artifact.Document {
	docs := work.Before().OfType(c.DefinedIn)
	if i := slices.IndexFunc(docs, work.Catalog.AtExpectedPath); i >= 0 {
		return docs[i : i+1]
	}
	return docs
}

// Requirements returns what the start tree defines, so that deleting a requirement does not cover it.
func (c *Coverage) Requirements(work *Work) []requirement.Definition {
	var all []requirement.Definition
	for _, doc := range c.sources(work) {
		all = append(all, c.Definitions.Defined(doc, work.Catalog)...)
	}
	return all
}

// Mentions returns where some plans cite each of the requirements.
func (c *Coverage) Mentions(plans []*artifact.Document, wanted []requirement.Definition) map[requirement.ID][]requirement.Mention {
	all := map[requirement.ID][]requirement.Mention{}
	for _, plan := range plans {
		for id, mentions := range c.Tests.Mentions(plan, wanted) {
			all[id] = append(all[id], mentions...)
		}
	}
	return all
}

// wanted is Requirements, and notes a fault when there are none.
func (c *Coverage) wanted(work *Work, t *tally) []requirement.Definition {
	wanted, sources := c.Requirements(work), c.sources(work)
	switch {
	case len(sources) == 0:
		t.fail(work.Catalog.Root, 0, "the start tree has no %s", c.source.Title)
	case len(wanted) == 0:
		t.fail(sources[0].Path, 1, "the %s defines no requirement ids, so there is nothing to cover", c.source.Title)
	}
	return wanted
}
