package verify

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/criterion"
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
}

// Prepare refuses bad arguments, and takes what it needs from the suite.
func (c *Coverage) Prepare(suite SuiteData) error { return prepare(c, suite) }

func (c *Coverage) prepare(s *setup) {
	s.knownTypes(c.DefinedIn)
	s.knownTypes(c.Plans...)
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
func (c *Coverage) Requirements(work *Work) (all []requirement.Definition) {
	for _, doc := range c.sources(work) {
		all = append(all, c.Definitions.Defined(doc, work.Catalog)...)
	}
	return all
}

// Mentions returns where some plans cite each of the requirements.
func (c *Coverage) Mentions(plans []*artifact.Document, wanted []requirement.Definition) map[requirement.ID][]requirement.Mention {
	all := map[requirement.ID][]requirement.Mention{}
	for _, plan := range plans {
		c.Tests.AddMentions(all, plan, wanted)
	}
	return all
}

// wanted is Requirements, and notes a fault when there are none.
func (c *Coverage) wanted(g *grading) []requirement.Definition {
	wanted, sources := c.Requirements(g.work), c.sources(g.work)
	switch {
	case len(sources) == 0:
		g.fail(g.work.Catalog.Root, 0, "the start tree has no %s", g.title(c.DefinedIn))
	case len(wanted) == 0:
		g.fail(sources[0].Path, 1, "the %s defines no requirement ids, so there is nothing to cover", g.title(c.DefinedIn))
	}
	return wanted
}

// requirementsCitedRule asks that each requirement's id appears in a new plan of the main type.
type requirementsCitedRule struct {
	Coverage `yaml:",inline"`
}

func (r *requirementsCitedRule) judge(g *grading) {
	plans := g.plansWritten(r.Plans[0])
	if len(plans) == 0 {
		return
	}
	g.notePlace(plans...)
	wanted, title := r.wanted(g), g.title(r.Plans[0])
	cited, anywhere := r.Mentions(plans, wanted), r.Mentions(g.work.Plans(r.Plans...), wanted)
	// A missing row is best shown beside the one before it.
	path, line := plans[0].Path, 1
	for _, definition := range wanted {
		id := definition.ID
		switch {
		case len(cited[id]) > 0:
			path, line = cited[id][0].Path, cited[id][0].Line
			g.pass(path, line, "cites %s", id)
		case len(anywhere[id]) > 0:
			g.fail(path, line, "the %s does not cite %s; only %s:%d does", title, id, anywhere[id][0].Path, anywhere[id][0].Line)
		default:
			g.fail(path, line, "the %s does not cite %s, which %s:%d defines", title, id, definition.Path, definition.Line)
		}
	}
}

// requirementsTestedRule asks that each requirement is cited in a row or item of a new plan that names a test.
// It is unsure of a requirement whose test is named less plainly than most, and of a plan that names few in a known way.
type requirementsTestedRule struct {
	Coverage `yaml:",inline"`
}

func (r *requirementsTestedRule) judge(g *grading) {
	plans := g.plansWritten(r.Plans...)
	if len(plans) == 0 {
		return
	}
	wanted := r.wanted(g)
	all, bases := r.Mentions(plans, wanted), []requirement.Basis{}
	surest := map[requirement.ID]requirement.Mention{}
	for _, definition := range wanted {
		if mentions := all[definition.ID]; len(mentions) > 0 {
			surest[definition.ID] = slices.MaxFunc(mentions, func(a, b requirement.Mention) int { return int(a.Basis - b.Basis) })
		}
		bases = append(bases, surest[definition.ID].Basis)
	}
	slices.Sort(bases)
	for _, definition := range wanted {
		// The way in which most requirements are given their tests is the plan's own.
		id, best, usual := definition.ID, surest[definition.ID], bases[len(bases)/2]
		switch {
		case best.Test != "":
			if best.Basis < usual || best.Basis == requirement.Unclear {
				g.doubtAt("the test of "+id.String()+" is not named as plainly as the others", best.Path, best.Line)
			}
			g.pass(best.Path, best.Line, "%s is tested by %s", id, quote(best.Test))
		case best.Unit != nil:
			doubt := ""
			if best.Basis == requirement.Silent && usual == requirement.Silent {
				doubt = "the plan may name its tests in an unknown way"
			}
			g.suspect(doubt, best.Path, best.Line, "%s is cited, but in no row or item that names a test: %s", id, quote(best.Unit.Text()))
		default:
			g.fail(definition.Path, definition.Line, "%s is untested: no new plan cites it", id)
		}
	}
}

// verifiableRule asks that a machine could decide each acceptance criterion of the new artifacts of some types.
// It is unsure of code or a result that it cannot place, and of a criterion that also asks for judgement.
type verifiableRule struct {
	// Types are the types of artifact whose criteria are judged.
	Types            []string `yaml:"types"`
	criterion.Format `yaml:",inline"`
}

func (r *verifiableRule) prepare(s *setup) {
	s.require(len(r.Under) > 0, "under must list the headings of acceptance criteria")
	s.knownTypes(r.Types...)
}

func (r *verifiableRule) judge(g *grading) {
	docs := g.plansWritten(r.Types...)
	judge := r.NewJudge(g.work.After(), docs)
	criteria := 0
	for _, doc := range docs {
		for _, c := range r.Criteria(doc) {
			criteria++
			proof := judge.Proof(doc, c)
			switch {
			case proof.What == "":
				g.suspect(proof.Doubt, doc.Path, c.Line, "names no file, section, search pattern or command with its result%s: %s",
					proof.Miss, quote(c.Words.Text))
				continue
			case proof.Form != "":
				g.deviate(doc.Path, c.Line, "the criterion refers to %s by %s", proof.What, proof.Form)
			default:
				g.pass(doc.Path, c.Line, "can be decided by %s", proof.What)
			}
			g.doubtAt(proof.Doubt, doc.Path, c.Line)
		}
	}
	if len(docs) > 0 && criteria == 0 {
		doubt := ""
		if slices.ContainsFunc(docs, func(doc *artifact.Document) bool { return slices.ContainsFunc(doc.Headings(), r.Under.Head) }) {
			doubt = "the criteria may be given in prose or in code"
		}
		g.suspect(doubt, docs[0].Path, 1, "no list item or table row stands under a heading with %s", quote(r.Under[0]))
	}
}
