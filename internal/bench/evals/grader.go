package evals

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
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
	kind, weight, arm := g.options.get("type"), g.options.take("weight"), g.options.take("arm")
	if err := decode(g.options.take("name"), &g.name); err != nil {
		return check{}, err
	}
	written := g
	before := len(im.notes)
	converted, err := im.convertType(&g, start)
	if err == nil && len(g.options) > 0 && converted.Kind != "rubric" {
		err = &undecidable{place: g.options[0].place, cause: fmt.Errorf("the key %s is unknown", g.options[0].key)}
	}
	if u, ok := errors.AsType[*undecidable](err); ok {
		im.notes = im.notes[:before]
		im.note(u.place, Rubric, "the grader is now a rubric: %v", u.cause)
		converted, err = rubric(u.statement), nil
		if u.statement == "" {
			converted, g = rubric(written.quoted()), grader{name: g.name}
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
	if share := 1.0; decode(weight, &share) != nil || share != 1 {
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

// subject is what a grader looks at.
type subject struct {
	arguments
	// words name it in a rubric.
	words string
}

const traceWords = "the transcript of the session"

func subjectOf(option field) (subject, error) {
	if !option.isSet() {
		option.value = textNode("last_message", 0)
	}
	switch option.value.Value {
	case "last_message":
		return subject{arguments{Reply: true}, "the reply"}, nil
	case "files":
		return subject{arguments{NewPaths: true}, "the list of the paths of the new files"}, nil
	case "trace":
		return subject{words: traceWords}, nil
	}
	var file struct {
		Source string `yaml:"source"`
		Path   string `yaml:"path"`
	}
	if decode(option, &file) != nil || file.Source != "file" || file.Path == "" {
		return subject{}, &undecidable{place: option.place, cause: fmt.Errorf("the %s is unknown", option.key)}
	}
	return subject{arguments{Path: tree.EscapeGlob(path.Clean(file.Path))}, "the file " + file.Path}, nil
}

func (g *grader) llm() (check, error) {
	criteria, _, err := g.text("criteria", true)
	if err != nil {
		return check{}, err
	}
	looksAt, err := subjectOf(g.options.take("focus"))
	c := rubric("Judge " + looksAt.words + ".\n" + criteria)
	c.With.Path = looksAt.Path
	return c, err
}

var matchMode = regexp.MustCompile(`^(?:contains|not_contains|count:(\d{1,9}))$`)

func (g *grader) regex() (check, error) {
	source, where, err := g.text("pattern", true)
	target, match := g.options.take("target"), g.options.take("match")
	flags, mode := "", "contains"
	if err := cmp.Or(err, decode(g.options.take("flags"), &flags), decode(match, &mode)); err != nil {
		return check{}, err
	}
	looksAt, err := subjectOf(target)
	if err != nil {
		return check{}, err
	}
	found := matchMode.FindStringSubmatch(mode)
	if found == nil {
		return check{}, &undecidable{place: match.place, cause: fmt.Errorf("match is %q, which is unknown", mode)}
	}
	with := looksAt.arguments
	with.Times, _ = strconv.Atoi(found[1])
	with.IgnoreCase, with.Exact = strings.Contains(flags, "i"), !with.NewPaths
	pattern, err := goPattern(source, flags)
	finding := "matches"
	switch {
	case mode == "contains":
		with.Matches = pattern
	case with.Times > 0:
		with.Matches, finding = pattern, fmt.Sprintf("has exactly %d matches", with.Times)
	default:
		with.Avoids, finding = pattern, "does not match"
	}
	statement := fmt.Sprintf("The JavaScript regular expression /%s/%s %s in %s.", source, flags, finding, looksAt.words)
	switch {
	case looksAt.words == traceWords:
		return check{}, &undecidable{target.place, errors.New("trace is Claude Code's own JSON, which no other runtime writes"), statement}
	case err != nil:
		return check{}, &undecidable{where, err, statement}
	}
	return check{Kind: "text", With: with}, nil
}

// onlyOurs matches the characters that are special in our path patterns, and plain in a grader's.
var onlyOurs = regexp.MustCompile(`[][{}\\]`)

func (g *grader) fileExists() (check, error) {
	glob, where, err := g.text("path", false)
	wanted := true
	if err := cmp.Or(err, decode(g.options.take("exists"), &wanted)); err != nil {
		return check{}, err
	}
	with := arguments{Path: onlyOurs.ReplaceAllString(strings.TrimPrefix(glob, "./"), `\$0`), Is: "created"}
	statement := "The path of a new file matches " + glob
	if !wanted {
		with.Is, statement = "not-created", "The path of no new file matches "+glob
	}
	for part := range strings.SplitSeq(glob, "/") {
		if part != "**" && strings.Contains(part, "**") {
			return check{}, &undecidable{where, errors.New("** crosses folders only as a whole part of our patterns"), statement + ", where ** is any text."}
		}
	}
	// Ours would also match the folder's own name.
	if strings.HasSuffix(with.Path, "/**") {
		with.Path += "/*"
	}
	return check{Kind: "file", With: with}, nil
}
