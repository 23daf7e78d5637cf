package evals

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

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

var matchMode = lazy.MustCompile(`^(?:contains|not_contains|count:(\d{1,9}))$`)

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
	with.IgnoreCase = strings.Contains(flags, "i")
	with.Exact = !with.NewPaths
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
var onlyOurs = lazy.MustCompile(`[][{}\\]`)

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
	// In our patterns, a/** would also match a file named a.
	if strings.HasSuffix(with.Path, "/**") {
		with.Path += "/*"
	}
	return check{Kind: "file", With: with}, nil
}
