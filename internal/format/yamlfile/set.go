package yamlfile

import (
	"cmp"
	"iter"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
)

// maxValueLength bounds the search for the end of the value that is replaced.
const maxValueLength = 4096

var lineEnd = lazy.MustCompile(`\r\r\n|\r\n|\r|\n`)

// Set gives a top-level key of a file's data a text as its value, and leaves every other byte as it is.
//
// The YAML library would lay the whole file out again, and does not say where a value ends. So Set tries
// small edits of the text, and takes the first that reads as the same document with the new value.
func Set(path, data, key, value string) (string, error) {
	file, err := Parse(path, data)
	if err != nil {
		return "", err
	}
	wanted, isMapping := file.values()
	if !isMapping {
		return "", file.Errorf(file.Root.Line, "keys with values are expected")
	}
	wanted[key] = value
	return textfile.Edit(data, func(text string) (string, error) {
		for _, spelling := range []string{value, strconv.QuoteToASCII(value)} {
			for edited := range file.edits(text, key, spelling) {
				parsed, err := Parse(path, edited)
				got, _ := parsed.values()
				if err == nil && reflect.DeepEqual(got, wanted) {
					return edited, nil
				}
			}
		}
		_, line := Lookup(file.Root, key)
		return "", file.Errorf(line, "%s cannot be set without changing something else; set it by hand", key)
	})
}

func (f File) values() (values map[string]any, isMapping bool) {
	values = map[string]any{}
	return values, f.Root == nil || f.Root.Decode(&values) == nil
}

// edits yields the texts that may have set a key, the smallest change first.
func (f File) edits(text, key, spelling string) iter.Seq[string] {
	for i := 0; f.Root != nil && i < len(f.Root.Content); i += 2 {
		if f.Root.Content[i].Value == key {
			return replacements(text, f.Root.Content[i+1], spelling)
		}
	}
	return f.additions(text, key+": "+spelling)
}

func replacements(text string, old *yaml.Node, spelling string) iter.Seq[string] {
	start := offsetOf(text, old)
	if strings.HasSuffix(text[:start], ":") {
		spelling = " " + spelling
	}
	// Without its closing quote, the rest of a quoted value could pass for a comment.
	closing := map[yaml.Style]string{yaml.SingleQuotedStyle: "'", yaml.DoubleQuotedStyle: `"`}[old.Style]
	return func(yield func(string) bool) {
		for end := start + 2*len(closing); end <= min(len(text), start+maxValueLength); end++ {
			if strings.HasSuffix(text[:end], closing) && !yield(text[:start]+spelling+text[end:]) {
				return
			}
		}
	}
}

// additions puts a pair on a last line or, where that does not do, before the first key.
func (f File) additions(text, pair string) iter.Seq[string] {
	newline := cmp.Or(lineEnd.FindString(text), "\n")
	indent, first := "", len(text)
	if f.Root != nil {
		first = offsetOf(text, f.Root)
		indent = strings.Repeat(" ", f.Root.Column-1)
	}
	appended := text + indent + pair + newline
	if text != "" && !strings.HasSuffix(text, newline[len(newline)-1:]) {
		appended = text + newline + indent + pair
	}
	prepended := text[:first] + pair + newline + indent + text[first:]
	if strings.HasPrefix(text[first:], "{") {
		prepended = text[:first+1] + pair + ", " + text[first+1:]
	}
	return func(yield func(string) bool) {
		if yield(appended) {
			yield(prepended)
		}
	}
}

// offsetOf finds the byte at which a node begins.
func offsetOf(text string, node *yaml.Node) int {
	start := 0
	for _, end := range lineEnd.FindAllStringIndex(text, node.Line-1) {
		start = end[1]
	}
	column := 1
	for i := range text[start:] {
		if column == node.Column {
			return start + i
		}
		column++
	}
	return len(text)
}
