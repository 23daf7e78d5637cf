package steps

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/project/projectfile"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

const (
	// OwnFile is where a project defines steps of its own.
	OwnFile = ".qa/steps.yaml"
	// These bound what one step expands to.
	maxDepth = 10
	maxCalls = 1000
)

// ownStep is a project's wording for a list of other steps.
type ownStep struct {
	text    string
	line    int
	pattern phrase.Pattern
	negated bool
	checks  bool
	body    []gherkin.Step
	// script, unless nil, is browser code that takes the place of the body.
	script *definition
	code   string
}

// Load returns the built-in steps together with those of the project at root.
func Load(root string) (*Catalog, error) {
	c := Builtin()
	text, err := projectfile.Text(root, OwnFile)
	if text == "" || err != nil {
		return c, err
	}
	file, err := yamlfile.Parse(OwnFile, text)
	if err != nil {
		return nil, fmt.Errorf("%w (a step that holds a colon may need single quotes around it)", err)
	}
	for _, item := range yamlfile.Items(file.Root) {
		own, err := readOwn(file, item)
		if err != nil {
			return nil, err
		}
		c.own = append(c.own, own)
	}
	return c, c.validateOwn(file)
}

func readOwn(file yamlfile.File, item *yaml.Node) (own ownStep, err error) {
	var written struct {
		Step string    `yaml:"step"`
		Do   yaml.Node `yaml:"do"`
		// Browser acts, and Check returns true or false.
		Browser string `yaml:"browser"`
		Check   string `yaml:"check"`
	}
	if err := file.DecodeNode(item, &written); err != nil {
		return own, err
	}
	own = ownStep{text: written.Step, line: item.Line}
	if own.body, err = ReadList(file, &written.Do); err != nil {
		return own, err
	}
	meanings := slices.DeleteFunc([]int{len(own.body), len(written.Browser), len(written.Check)}, func(size int) bool { return size == 0 })
	if strings.TrimSpace(own.text) == "" || len(meanings) != 1 {
		return own, file.Errorf(item.Line, "each entry needs step (its wording) and one of: do (other steps), browser (code), check (code)")
	}
	own.code = written.Browser + written.Check
	if own.code != "" {
		own.checks = written.Check != ""
		own.script = scriptStep(own.code, own.checks)
	}
	if own.pattern, own.negated, err = phrase.Own(own.text); err != nil {
		return own, file.Errorf(item.Line, "%q: %w", own.text, err)
	}
	return own, nil
}

// ReadList reads steps from a YAML list. A step that ends in a colon has its
// doc string or table as its value.
func ReadList(file yamlfile.File, list *yaml.Node) (steps []gherkin.Step, err error) {
	for _, item := range yamlfile.Items(list) {
		step := gherkin.Step{Text: item.Value, Line: item.Line}
		if item.Kind != yaml.ScalarNode && (item.Kind != yaml.MappingNode || len(item.Content) != 2) {
			return nil, file.Errorf(item.Line, "a step is one line, or a line that ends in a colon with a text or table below it")
		}
		for key, value := range yamlfile.Pairs(item) {
			step.Text = key.Value + ":"
			switch {
			case value.Kind != yaml.ScalarNode:
				if err := file.DecodeNode(value, &step.Table); err != nil {
					return nil, err
				}
			case value.Style == 0: // a colon inside the step, as in: I see "Total: 15"
				step.Text += " " + value.Value
			default:
				step.Doc = new(strings.TrimSuffix(value.Value, "\n"))
			}
		}
		step.Text = WithoutKeyword(step.Text)
		steps = append(steps, step)
	}
	return steps, nil
}

// WithoutKeyword drops a leading Given, When, Then, And or But.
func WithoutKeyword(text string) string {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	if slices.Contains([]string{"Given", "When", "Then", "And", "But"}, first) {
		return rest
	}
	return text
}

// validateOwn resolves each definition once, so that a fault is reported at its own line.
func (c *Catalog) validateOwn(file yamlfile.File) error {
	for i, own := range c.own {
		values := map[string]phrase.Value{}
		for _, slot := range own.pattern.Slots() {
			values[slot] = phrase.Value{Text: "${" + strings.ToUpper(slot) + "}"}
			usesSlot := func(s gherkin.Step) bool { return strings.Contains(s.Text+s.Attachment(), "{"+slot+"}") }
			if own.script != nil && !regexp.MustCompile(`\bargs\.`+slot+`\b`).MatchString(own.code) {
				return file.Errorf(own.line, "the code never uses args.%s, so that value would be ignored", slot)
			}
			if own.script == nil && !slices.ContainsFunc(own.body, usesSlot) {
				return file.Errorf(own.line, "{%s} is never used, so its value would be ignored", slot)
			}
		}
		for _, step := range own.body {
			step = fill(step, values)
			if stray := regexp.MustCompile(`(?:^|[^$%#])(\{[a-z_]\w*\})`).FindStringSubmatch(step.Text); stray != nil {
				return file.Errorf(step.Line, "%s is not a slot of %q", stray[1], own.text)
			}
			calls, err := c.Resolve(AnyScene(), step)
			if err != nil {
				return file.Errorf(step.Line, "%s: %w", step.Text, err)
			}
			c.own[i].checks = c.own[i].checks || slices.ContainsFunc(calls, Call.Checks)
		}
	}
	return nil
}

// Defines reports whether the project has a step of its own with this wording.
func (c *Catalog) Defines(step gherkin.Step) bool {
	_, err := c.expand(AnyScene(), step, phrase.Read(step.Text), 0)
	return !errors.Is(err, ErrUnknown)
}

func (c *Catalog) expand(scene Scene, step gherkin.Step, sentence phrase.Sentence, depth int) ([]Call, error) {
	var found *ownStep
	var values map[string]phrase.Value
	for i, own := range c.own {
		if filled, ok := own.pattern.Match(sentence); ok && own.negated == sentence.Negated {
			if found != nil {
				return nil, fmt.Errorf("both line %d and line %d of %s define this step", found.line, own.line, OwnFile)
			}
			delete(filled, phrase.Subject)
			found, values = &c.own[i], filled
		}
	}
	switch {
	case found == nil:
		return nil, ErrUnknown
	case depth >= maxDepth:
		return nil, fmt.Errorf("%q is defined by way of itself", found.text)
	case step.Doc != nil || step.Table != nil:
		return nil, errors.New("a project's step takes no doc string or table")
	case found.script != nil:
		return found.call(step, sentence, values)
	}
	var calls []Call
	for _, inner := range found.body {
		inner.Kind = step.Kind
		more, err := c.resolve(scene.After(calls...), fill(inner, values), depth+1)
		if errors.Is(err, ErrUnknown) {
			err = fmt.Errorf("%s:%d: with these values it is no step: %s", OwnFile, inner.Line, fill(inner, values).Text)
		}
		calls = append(calls, more...)
		if err == nil && len(calls) > maxCalls {
			err = fmt.Errorf("%q stands for more than %d steps", found.text, maxCalls)
		}
		if err != nil {
			return nil, err
		}
	}
	return calls, nil
}

// fill puts values in a step's slots, so that no quote in a value ends a quotation.
func fill(step gherkin.Step, values map[string]phrase.Value) gherkin.Step {
	var inside, outside []string
	for _, slot := range slices.Sorted(maps.Keys(values)) {
		inside = append(inside, "${"+slot+"}", "${"+slot+"}", "{"+slot+"}", values[slot].Text)
		outside = append(outside, "{"+slot+"}", values[slot].String())
	}
	raw := strings.NewReplacer(inside...).Replace
	parts := strings.Split(phrase.MapQuoted(step.Text, func(value, _ string) string {
		return "\x00" + phrase.Value{Text: raw(value), Quoted: true}.String() + "\x00"
	}), "\x00")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.NewReplacer(outside...).Replace(parts[i])
	}
	step.Text = strings.Join(parts, "")
	return mapAttachment(step, raw)
}

func mapAttachment(step gherkin.Step, f func(string) string) gherkin.Step {
	if step.Doc != nil {
		step.Doc = new(f(*step.Doc))
	}
	step.Table = each(step.Table, func(row []string) []string { return each(row, f) })
	return step
}

// each returns what f makes of each item. A nil list stays nil.
func each[From, To any](list []From, f func(From) To) (made []To) {
	if list != nil {
		made = make([]To, len(list))
	}
	for i, item := range list {
		made[i] = f(item)
	}
	return made
}
