package gherkin

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

var placeholder = lazy.MustCompile(`<([^<>\s/][^<>]*)>`)

// index is the result of one walk over a feature: the broken rules that the
// parser allows, and the details that its expanded scenarios lose.
type index struct {
	path     string
	lines    []string
	dialect  *gherkin.Dialect
	findings Findings
	// golden is the id of the first scenario.
	golden string
	// steps and names are by id. A row's name is its values.
	steps map[string]Step
	names map[string]string
}

func inspect(path string, lines []string, feature *messages.Feature) *index {
	x := &index{
		path: path, lines: lines, dialect: gherkin.DialectsBuiltin().GetDialect(feature.Language),
		steps: map[string]Step{}, names: map[string]string{},
	}
	x.description(feature.Description, feature.Location, false)
	for _, child := range feature.Children {
		x.child(child.Background, child.Scenario)
		if child.Rule != nil {
			x.description(child.Rule.Description, child.Rule.Location, false)
			for _, child := range child.Rule.Children {
				x.child(child.Background, child.Scenario)
			}
		}
	}
	if x.golden == "" && len(x.findings) == 0 {
		x.reject(int(feature.Location.Line), NoScenario, "there is no Scenario")
	}
	return x
}

func (x *index) reject(line int, rule Rule, format string, args ...any) {
	x.findings = append(x.findings, reject(x.path, line, rule, format, args...)...)
}

func (x *index) child(background *messages.Background, scenario *messages.Scenario) {
	if background != nil {
		x.description(background.Description, background.Location, true)
		for _, step := range x.kinds(background.Steps) {
			if step.Kind != Given {
				x.reject(step.Line, Background, "a Background takes only Given steps")
			}
		}
	}
	if scenario == nil {
		return
	}
	x.golden = cmp.Or(x.golden, scenario.Id)
	x.names[scenario.Id] = scenario.Name
	x.description(scenario.Description, scenario.Location, true)
	steps := x.kinds(scenario.Steps)
	for _, kind := range []Kind{When, Then} {
		if !slices.ContainsFunc(steps, func(step Step) bool { return step.Kind == kind }) {
			x.reject(int(scenario.Location.Line), WhenAndThen, "the scenario %q has no %s", scenario.Name, kind)
		}
	}
	if len(scenario.Examples) == 0 && slices.Contains(x.dialect.ScenarioOutlineKeywords(), scenario.Keyword) {
		x.reject(int(scenario.Location.Line), Examples, "the outline %q has no Examples", scenario.Name)
	}
	for _, examples := range scenario.Examples {
		x.examples(examples, scenario.Steps)
	}
}

func (x *index) kinds(written []*messages.Step) (steps []Step) {
	kinds := map[messages.StepKeywordType]Kind{
		messages.StepKeywordType_CONTEXT: Given, messages.StepKeywordType_ACTION: When, messages.StepKeywordType_OUTCOME: Then,
	}
	kind := Given
	for i, from := range written {
		kind = cmp.Or(kinds[from.KeywordType], kind)
		step := Step{Keyword: strings.TrimSpace(from.Keyword), Kind: kind, Line: int(from.Location.Line)}
		if i == 0 && from.KeywordType == messages.StepKeywordType_CONJUNCTION {
			x.reject(step.Line, LeadingAnd, "%s cannot come first; use Given or When", step.Keyword)
		}
		x.steps[from.Id] = step
		steps = append(steps, step)
	}
	return steps
}

func (x *index) examples(examples *messages.Examples, steps []*messages.Step) {
	x.description(examples.Description, examples.Location, true)
	if len(examples.TableBody) == 0 {
		x.reject(int(examples.Location.Line), Examples, "these Examples have no rows")
		return
	}
	for _, row := range examples.TableBody {
		x.names[row.Id] = strings.Join(values(row), ", ")
	}
	columns := values(examples.TableHeader)
	for _, step := range steps {
		x.placeholders(step, step.Text, columns, false)
		if step.DataTable != nil {
			for _, row := range step.DataTable.Rows {
				x.placeholders(step, strings.Join(values(row), "\n"), columns, false)
			}
		}
		if step.DocString != nil {
			x.placeholders(step, step.DocString.Content, columns, true)
		}
	}
}

// placeholders refuses the names that no column has. In text that may hold
// markup, it refuses only what looks like a typo.
func (x *index) placeholders(step *messages.Step, text string, columns []string, markup bool) {
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		isTypo := slices.ContainsFunc(columns, func(column string) bool { return len(column) > 2 && Resembles(match[1], column) })
		if !slices.Contains(columns, match[1]) && (isTypo || !markup) {
			x.reject(int(step.Location.Line), Examples, "%v", suggest.Unknown("placeholder", match[1], columns))
		}
	}
}

func values(row *messages.TableRow) (cells []string) {
	for _, cell := range row.Cells {
		cells = append(cells, cell.Value)
	}
	return cells
}

// description refuses free text that was meant to run. To the parser, a
// misspelt keyword and all that follows it are prose.
func (x *index) description(text string, below *messages.Location, beforeSteps bool) {
	number := int(below.Line)
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		number += 1 + slices.IndexFunc(x.lines[number:], func(l string) bool { return strings.TrimSpace(l) == line })
		if rule, meant := x.meant(line, beforeSteps); rule != 0 {
			x.reject(number, rule, "%q would be read as description and never run; %s", firstWord(line), meant)
			return
		}
	}
}

func (x *index) meant(line string, beforeSteps bool) (Rule, string) {
	word, _, _ := strings.Cut(strings.TrimLeftFunc(line, func(r rune) bool { return !unicode.IsLetter(r) }), " ")
	word, _, _ = strings.Cut(strings.ToLower(word), ":")
	if slices.ContainsFunc(x.dialect.FeatureKeywords(), func(k string) bool { return strings.HasPrefix(line, k+":") }) {
		return OneFeature, "a story has one Feature"
	}
	for _, keyword := range []string{"Scenario", "Background"} {
		if Resembles(word, keyword) && strings.Contains(line, ":") || word == "scenario" {
			return NoScenario, "did you mean " + keyword + ":?"
		}
	}
	for _, kind := range []string{"given", "when", "then"} {
		for _, keyword := range x.dialect.Keywords[kind] {
			bare := strings.TrimSpace(keyword)
			switch {
			case bare == "*":
			case !beforeSteps && kind != "when" && strings.HasPrefix(line, keyword):
				return NoScenario, "a step needs a Scenario: above it"
			case beforeSteps && startsLike(word, bare):
				return OneLine, "did you mean " + bare + "?"
			}
		}
	}
	return 0, ""
}

// startsLike reports whether a word is a mistyped keyword. Common words that are one letter from Then are not.
func startsLike(word, keyword string) bool {
	if slices.Contains([]string{"the", "they", "them", "than", "ten", "whenever"}, word) {
		return false
	}
	return Resembles(word, keyword) || len(keyword) > 3 && strings.HasPrefix(word, strings.ToLower(keyword))
}

// Resembles reports whether two words differ by no more than case and one typo.
func Resembles(a, b string) bool {
	first, second := []rune(strings.ToLower(a)), []rune(strings.ToLower(b))
	if len(first) > len(second)+1 {
		return false
	}
	distance := levenshtein.ComputeDistance(string(first), string(second))
	slices.Sort(first)
	slices.Sort(second)
	return distance <= 1 || distance == 2 && slices.Equal(first, second)
}
