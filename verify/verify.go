// Package verify decides whether a piece of work meets a scenario's criteria.
// A check is a pure function of the start tree and the outcome, so any
// recording can be graded again.
package verify

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// Spec is a check as a scenario file gives it.
type Spec struct {
	ID    string `yaml:"id"`
	Title string `yaml:"title"`
	// Advisory checks are shown, and never block.
	Advisory bool   `yaml:"advisory"`
	Kind     string `yaml:"kind"`
	// With holds the arguments of the kind.
	With yaml.Node `yaml:"with"`
	// Rule says in a sentence or two when the check passes, for a person or a judge who settles it.
	Rule string `yaml:"rule"`
	// ForRelease keeps a cell that fails this advisory check from counting for a release.
	ForRelease bool `yaml:"for_release"`
	// Turn, unless 0, has the work judged as it stood after this earlier turn of a conversation.
	Turn int `yaml:"turn"`
}

// rule is one kind of check. Its exported fields are its arguments.
type rule interface{ judge(g *grading) }

// Kinds gives the struct that holds the arguments of each kind of check, for schemas and references.
func Kinds() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for name, kind := range kinds() {
		types[name] = reflect.TypeOf(kind).Elem()
	}
	return types
}

// Check is a criterion that is ready to judge.
type Check struct {
	ID, Title string
	Kind      string
	Advisory  bool
	// Rule, ForRelease and Turn are as in Spec.
	Rule       string
	ForRelease bool
	Turn       int

	arguments *yaml.Node
	rule      rule
	suite     *SuiteData
}

// Explain gives the check's rule in words, if it has one, and then its kind and arguments as YAML.
func (c Check) Explain() string {
	var definition struct {
		Kind string `yaml:"kind"`
		With any    `yaml:"with,omitempty"`
	}
	definition.Kind = c.Kind
	// Decoding resolves anchors. Neither step can fail, since the arguments were compiled.
	_ = c.arguments.Decode(&definition.With)
	text, _ := yaml.Dump(definition)
	return strings.TrimSpace(c.Rule + "\n\n" + string(text))
}

// Compile makes a check from its entry in a scenario file.
func Compile(file yamlfile.File, spec Spec, suite SuiteData) (Check, error) {
	if spec.ID == "" || spec.Title == "" || spec.Kind == "" {
		return Check{}, errors.New("a check needs an id, a title and a kind")
	}
	kind, ok := kinds()[spec.Kind]
	if !ok {
		return Check{}, suggest.Unknown("kind of check", spec.Kind, slices.Sorted(maps.Keys(kinds())))
	}
	if !yamlfile.IsNull(&spec.With) && yamlfile.Resolve(&spec.With).Kind != yaml.MappingNode {
		return Check{}, errors.New("with must be a mapping of arguments to values, such as {path: a.md}")
	}
	if turn, _ := yamlfile.Lookup(&spec.With, "turn"); turn != nil {
		return Check{}, errors.New("turn goes beside kind, and not in with")
	}
	if err := file.DecodeFilled(&spec.With, kind); err != nil {
		return Check{}, err
	}
	if rubric, ok := kind.(*rubricRule); ok {
		rubric.Statement = cmp.Or(rubric.Statement, spec.Title)
	}
	check := Check{
		ID: spec.ID, Title: spec.Title, Kind: spec.Kind, Advisory: spec.Advisory, Rule: printable.Squeeze(spec.Rule),
		ForRelease: spec.ForRelease, Turn: spec.Turn, arguments: &spec.With, rule: kind, suite: &suite,
	}
	if arguments, ok := kind.(preparer); ok {
		return check, prepare(arguments, suite)
	}
	return check, nil
}

// Input is everything that a check may look at.
type Input = outcome.Input

// Grade runs checks on a piece of work. Under strict, a deviation fails.
func Grade(checks []Check, work *Work, strict bool) Results {
	results := make(Results, len(checks))
	for i, check := range checks {
		g := grading{work: work.afterTurn(check.Turn), suite: check.suite, turn: check.Turn}
		if g.work == nil {
			g.notSeen("the work as it stood after turn %d was not recorded", check.Turn)
		} else {
			check.rule.judge(&g)
		}
		if recorded := len(work.Outcome.Earlier); check.Turn == 0 && recorded < len(work.Outcome.FurtherMessages()) {
			g.doubt(fmt.Sprintf("turn %d of the conversation was not recorded", recorded+1))
		}
		results[i] = g.result(check, strict)
	}
	return results
}

// kinds returns an empty rule for each name that a scenario file may use.
func kinds() map[string]rule {
	return map[string]rule{
		// For any skill.
		"file":    &fileRule{},
		"text":    &textRule{},
		"tool":    &toolRule{},
		"command": &commandRule{},
		"said":    &saidRule{},
		"order":   &orderRule{},
		"rubric":  &rubricRule{},

		// The installation.
		"install":       &installRule{},
		"skill-layout":  &skillLayoutRule{},
		"skill-modes":   &skillModesRule{},
		"skill-catalog": &skillCatalogRule{},

		// What a runtime did and replied.
		"scope":           &scopeRule{},
		"skill-used":      &skillUsedRule{},
		"no-change":       &noChangeRule{},
		"no-code":         &noCodeRule{},
		"no-drafting":     &noDraftingRule{},
		"route":           &routeRule{},
		"reply-says":      &replySaysRule{},
		"decision-stands": &decisionStandsRule{},
		"names-conflict":  &namesConflictRule{},

		// What artifacts say.
		"created":             &createdRule{},
		"sections":            &sectionsRule{},
		"frontmatter":         &frontmatterRule{},
		"frontmatter-kept":    &frontmatterKeptRule{},
		"edges":               &edgesRule{},
		"substance":           &substanceRule{},
		"hierarchy":           &hierarchyRule{},
		"decides":             &decidesRule{},
		"propagated":          &propagatedRule{},
		"superseded":          &supersededRule{},
		"no-dangling":         &noDanglingRule{},
		"section-moved":       &sectionMovedRule{},
		"requirements-cited":  &requirementsCitedRule{},
		"requirements-tested": &requirementsTestedRule{},
		"verifiable":          &verifiableRule{},
		"work-items":          &workItemsRule{},
		"finding-references":  &findingReferencesRule{},
		"finding-order":       &findingOrderRule{},
		"finding-follow-ups":  &findingFollowUpsRule{},
		"recall":              &recallRule{},
	}
}
