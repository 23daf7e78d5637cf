// Package reference finds the places that a passage points at, such as
// path:line and path#anchor, and whether they exist.
package reference

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const place = `(?:(:L?|#L)(\d+)((?:[-–]L?\d+|,\d+)*)|#([\pL\pN\pM_%-]+))`

var (
	inText = lazy.MustCompile(`([\pL\pN\pM_./@+%~-]+)` + place)
	// whole is a code span or a link's target, in which a name may hold spaces.
	whole  = lazy.MustCompile(`^(?:file://)?([^:#\n]+)` + place + `$`)
	digits = lazy.MustCompile(`\d+`)
)

// Reference is one attempt at pointing somewhere.
type Reference struct {
	// Text is as it was written, on line From of its own document.
	Text string
	From int
	// Path is the file that it names, and empty when there is none.
	Path string
	// Form names how it departs from path:line and path#anchor.
	Form string
	// Fault says why it does not resolve, and is empty when it does.
	Fault string
}

// Resolves reports whether the place exists.
func (r Reference) Resolves() bool { return r.Fault == "" }

// Index knows the files that references may name.
type Index struct {
	project *artifact.Project
	files   map[string]tree.File
	// bySuffix holds the paths that end in a slash and each key. byAlias holds those of the artifacts.
	bySuffix, byAlias map[string][]string
	lines             map[string]int
	anchors           map[string]map[string]int
}

// NewIndex makes an index of a tree and of its artifacts.
func NewIndex(files tree.Tree, project *artifact.Project) *Index {
	x := &Index{
		project: project, files: map[string]tree.File{}, bySuffix: map[string][]string{}, byAlias: map[string][]string{},
		lines: map[string]int{}, anchors: map[string]map[string]int{},
	}
	for _, file := range files.Files() {
		if !file.Readable() {
			continue
		}
		name := norm.NFC.String(file.Path)
		x.files[name] = file
		for _, suffix := range suffixes(name) {
			x.bySuffix[suffix] = append(x.bySuffix[suffix], name)
		}
	}
	for _, doc := range project.Documents {
		for _, alias := range slices.Compact(slices.Sorted(slices.Values(doc.Aliases()))) {
			if doc.Type != nil {
				x.byAlias[alias] = append(x.byAlias[alias], norm.NFC.String(doc.Path))
			}
		}
	}
	return x
}

// suffixes returns what follows each slash of a path.
func suffixes(name string) (all []string) {
	for i, r := range name {
		if r == '/' {
			all = append(all, name[i+1:])
		}
	}
	return all
}

// IsIn reports whether some units try to point at a place, whether or not it exists.
func IsIn(units []*markdown.Unit) bool {
	return slices.ContainsFunc(units, func(unit *markdown.Unit) bool { return inText.MatchString(unit.Words().WithTargets()) })
}

// In returns the references in a unit of the document at the path from.
func (x *Index) In(unit *markdown.Unit, from string) (found []Reference) {
	words := unit.Words()
	add := func(match []string, line int, form string) {
		if ref, ok := x.resolve(match, from); ok {
			ref.From, ref.Form = line, join(form, ref.Form)
			found = append(found, ref)
		}
	}
	for _, span := range words.Spans {
		text := words.Of(span)
		switch {
		case span.Style == markdown.Link && whole.MatchString(span.Target):
			add(whole.FindStringSubmatch(span.Target), unit.Line, "a markdown link")
		case span.Style == markdown.Literal && strings.Contains(text, " ") && whole.MatchString(text):
			add(whole.FindStringSubmatch(text), unit.Line, "")
		}
	}
	form := ""
	if unit.Kind == markdown.Code {
		form = "in a code block"
	}
	for i, line := range strings.Split(words.Text, "\n") {
		if !strings.ContainsAny(line, ":#") {
			continue
		}
		for _, match := range inText.FindAllStringSubmatch(line, -1) {
			add(match, unit.Line+i, form)
		}
	}
	return found
}

func join(forms ...string) string {
	return strings.Join(slices.DeleteFunc(forms, func(form string) bool { return form == "" }), ", ")
}

// resolve follows a match of the patterns. It returns false for what is no reference at all, such as a time.
func (x *Index) resolve(match []string, from string) (Reference, bool) {
	name, mark, first, more, anchor := unescape(match[1]), match[2], match[3], match[4], unescape(match[5])
	ref := Reference{Text: match[0]}
	ref.Path, ref.Form, ref.Fault = x.file(name, from)
	if ref.Fault != "" {
		hasLetters := strings.ToLower(name) != strings.ToUpper(name)
		return ref, hasLetters && strings.ContainsAny(name, "./-") && !strings.HasPrefix(name, "//")
	}
	if anchor != "" {
		if x.anchorsOf(ref.Path)[strings.ToLower(anchor)] == 0 {
			ref.Fault = "the file has no such anchor"
		}
		return ref, true
	}
	if mark != ":" {
		ref.Form = join(ref.Form, "a line as "+mark+first)
	}
	if more != "" {
		ref.Form = join(ref.Form, "a range of lines")
	}
	for _, number := range digits.FindAllString(first+more, -1) {
		line, _ := strconv.Atoi(number) // too many digits give the largest number
		if line < 1 || line > x.linesOf(ref.Path) {
			ref.Fault = fmt.Sprintf("the file has lines 1 to %d", x.linesOf(ref.Path))
		}
	}
	return ref, true
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return norm.NFC.String(plain)
	}
	return text
}

func (x *Index) file(name, from string) (found, form, fault string) {
	if _, ok := x.files[path.Clean(name)]; ok {
		return path.Clean(name), "", ""
	}
	if beside := path.Join(path.Dir(from), name); x.files[beside].Path != "" {
		return beside, "a path from its own folder", ""
	}
	tail := strings.TrimPrefix(strings.TrimPrefix(name, "./"), ".../")
	matches, form := x.bySuffix[tail], "a file name that is unique"
	if path.IsAbs(name) && !strings.HasPrefix(name, "//") {
		matches = slices.DeleteFunc(suffixes(name), func(suffix string) bool { return x.files[suffix].Path == "" })
		form = "an absolute path"
	}
	if len(matches) == 0 && !strings.Contains(name, "/") {
		matches, form = x.byAlias[strings.ToLower(strings.ReplaceAll(name, " ", "-"))], "an artifact's id"
		if doc := x.project.ByID(name); doc != nil {
			matches = []string{norm.NFC.String(doc.Path)}
		}
	}
	switch len(matches) {
	case 0:
		return "", "", "there is no such file"
	case 1:
		return matches[0], form, ""
	}
	return "", "", fmt.Sprintf("%d files have that name", len(matches))
}

func (x *Index) linesOf(name string) int {
	count, known := x.lines[name]
	if !known {
		for range strings.Lines(textfile.Decode(x.files[name].Data)) {
			count++
		}
		x.lines[name] = count
	}
	return count
}

func (x *Index) anchorsOf(name string) map[string]int {
	anchors, known := x.anchors[name]
	if !known && tree.IsMarkdown(name) {
		anchors = artifact.Parse(name, x.files[name].Data).Body().Anchors()
		x.anchors[name] = anchors
	}
	return anchors
}
