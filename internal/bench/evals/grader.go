package evals

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// grader is an entry of a case's list, or a file in its folder of graders.
type grader struct {
	place
	name    string
	options fields
	// body is the text below a file's frontmatter.
	body field
}

// undecidable is a grader that no check can decide, so that it becomes a rubric.
type undecidable struct {
	place
	cause error
	// statement says in words when the grader passes. Without one, the rubric quotes the grader.
	statement string
}

func (u *undecidable) Error() string { return u.cause.Error() }

// convert makes a check of a grader, or else a rubric. An error means that the case cannot do without it.
func (im *importer) convert(g grader, start tree.Tree) (check, error) {
	kind := g.options.get("type")
	weight, arm := g.options.take("weight"), g.options.take("arm")
	if err := decode(g.options.take("name"), &g.name); err != nil {
		return check{}, err
	}
	written := g
	before := len(im.notes)
	converted, err := im.convertType(&g, start)
	if err == nil && len(g.options) > 0 && !converted.isRubric() {
		err = &undecidable{place: g.options[0].place, cause: fmt.Errorf("the key %s is unknown", g.options[0].key)}
	}
	if u, ok := errors.AsType[*undecidable](err); ok {
		im.notes = im.notes[:before]
		im.note(u.place, Rubric, "the grader is now a rubric: %v", u.cause)
		err = nil
		converted = rubric(u.statement)
		if u.statement == "" {
			// The rubric quotes the whole grader, so no key or body is left over.
			converted = rubric(written.quoted())
			g = grader{name: g.name}
		}
	}
	if err != nil {
		return check{}, err
	}
	for _, rest := range g.options {
		im.note(rest.place, Rubric, "the key %s is unknown, so the rubric quotes it", rest.key)
		converted.With.Statement += "\n" + (&fields{rest}).describe()
	}
	if g.name == "" && kind.isSet() {
		g.name = kind.value.Value
	}
	converted.ID, converted.Title = g.name, cmp.Or(strings.TrimSpace(g.name), "unnamed")
	_ = decode(g.body, &converted.Rule) // a body is text
	if err := converted.validate(); err != nil {
		return check{}, written.errorf("no check can stand for the grader: %w", err)
	}
	im.noteScoring(weight, arm)
	return converted, nil
}

func (im *importer) noteScoring(weight, arm field) {
	share := 1.0
	if decode(weight, &share) != nil || share != 1 {
		im.note(weight.place, Ignored, "weight: a case passes only if every check does")
	}
	if arm.isSet() && arm.value.Value != "both" {
		im.note(arm.place, Changed, "arm: the check counts both with the skill and without it")
	}
}

// quoted is a rubric's statement for a grader whose meaning is not known.
func (g grader) quoted() string {
	var body string
	_ = decode(g.body, &body) // a body is text
	return "The work passes this grader.\n" + g.options.describe() + "\n" + body
}

// convertType takes what it uses out of the grader.
func (im *importer) convertType(g *grader, start tree.Tree) (check, error) {
	kind := g.options.take("type")
	if !kind.isSet() {
		return check{}, &undecidable{place: g.place, cause: errors.New("it has no type")}
	}
	for _, f := range g.options {
		if needsServer(f) {
			return check{}, f.errorf("a grader looks at the calls of an MCP server, and no runtime is given any")
		}
	}
	switch kind.value.Value {
	case "regex":
		return g.regex()
	case "file_exists":
		return g.fileExists()
	case "tool_used":
		return im.toolUsed(g, start)
	case "tool_order":
		return im.toolOrder(g, start)
	case "llm":
		return g.llm()
	case "baseline":
		im.note(kind.place, Rubric, "the rubric has the criteria, but no comparison with the transcript in baseline_file")
		g.options.take("baseline_file")
		g.options = g.options.with(fields{{kind.place, "focus", textNode("trace", kind.line)}})
		return g.llm()
	}
	return check{}, &undecidable{place: kind.place, cause: fmt.Errorf("the type %q is unknown", kind.value.Value)}
}

func needsServer(f field) bool {
	value := f.value
	if tool, _ := yamlfile.Lookup(value, "tool"); tool != nil {
		value = tool
	}
	switch f.key {
	case "tool", "before", "after":
		return strings.HasPrefix(value.Value, "mcp__")
	case "target", "focus":
		return value.Value == "mock_calls"
	}
	return false
}

// text takes a required option. If orBody is set, the file's body stands in for it.
func (g *grader) text(key string, orBody bool) (text string, where place, err error) {
	option := g.options.take(key)
	if !option.isSet() && orBody {
		option, g.body = g.body, field{}
	}
	if err := decode(option, &text); err != nil || text != "" {
		return text, option.place, err
	}
	return "", g.place, g.errorf("the grader has no %s", key)
}
