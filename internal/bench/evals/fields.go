package evals

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// place is a line of a file.
type place struct {
	file string
	line int
}

// at is the first line of a file or folder.
func at(path ...string) place { return place{filepath.Join(path...), 1} }

func (p place) errorf(format string, args ...any) error {
	return &yamlfile.Error{Path: p.file, Line: p.line, Err: fmt.Errorf(format, args...)}
}

// field is a key with its value, and the place of the key.
type field struct {
	place
	key   string
	value *yaml.Node
}

// fields is a mapping. A reader takes out the keys that it knows, so those that remain are unknown.
type fields []field

// fields returns the pairs of the value, less those that are null.
func (f field) fields() (fields, error) {
	if yamlfile.IsNull(f.value) {
		return nil, nil
	}
	if f.value.Kind != yaml.MappingNode {
		return nil, f.errorf("%s must be a mapping of keys to values", f.key)
	}
	var own, merged fields
	for key, value := range yamlfile.Pairs(f.value) {
		pair := field{place{f.file, key.Line}, key.Value, value}
		if key.ShortTag() != "!!merge" {
			own = append(own, pair)
			continue
		}
		for _, item := range slices.Backward(pair.items()) {
			inherited, err := item.fields()
			if err != nil {
				return nil, err
			}
			merged = merged.with(inherited)
		}
	}
	return slices.DeleteFunc(merged.with(own), func(f field) bool { return yamlfile.IsNull(f.value) }), nil
}

// items returns the entries of a list, for which a single value may stand.
func (f field) items() (items []field) {
	for _, item := range yamlfile.Items(f.value) {
		items = append(items, field{place{f.file, item.Line}, "an entry of " + f.key, item})
	}
	return items
}

func (f field) isSet() bool { return f.value != nil }

// decode leaves out alone if the field is not set.
func decode[T any](f field, out *T) error {
	if !f.isSet() {
		return nil
	}
	// The mapping makes an error name the key.
	pair := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{textNode(f.key, f.line), f.value}}
	var decoded map[string]T
	err := yamlfile.File{Path: f.file}.DecodeNode(pair, &decoded)
	*out = decoded[f.key]
	return err
}

// decodeList reads a list of texts, for which a single one may stand.
func decodeList(f field, out *[]string) error { return decode(f, (*yamlfile.Strings)(out)) }

// take removes and returns the first of some keys that is there.
func (all *fields) take(keys ...string) field {
	for _, key := range keys {
		if found := all.get(key); found.isSet() {
			*all = slices.DeleteFunc(slices.Clone(*all), func(f field) bool { return f.key == key })
			return found
		}
	}
	return field{}
}

func (all *fields) get(key string) field {
	if i := slices.IndexFunc(*all, func(f field) bool { return f.key == key }); i >= 0 {
		return (*all)[i]
	}
	return field{}
}

// with lays other fields over these.
func (all *fields) with(others fields) fields {
	kept := slices.DeleteFunc(slices.Clone(*all), func(f field) bool { return others.get(f.key).isSet() })
	return append(kept, others...)
}

// describe writes the fields out for a rubric.
func (all *fields) describe() string {
	var parts []string
	for _, f := range *all {
		var value any
		_ = f.value.Decode(&value) // the file was parsed within limits
		text, isText := value.(string)
		if !isText {
			encoded, _ := yaml.Dump(value, yaml.WithLineWidth(-1))
			text = string(encoded)
		}
		text = strings.TrimSpace(text)
		if f.value.Kind == yaml.ScalarNode {
			parts = append(parts, f.key+": "+text)
		} else {
			parts = append(parts, f.key+":\n  "+strings.ReplaceAll(text, "\n", "\n  "))
		}
	}
	return strings.Join(parts, "\n")
}

func textNode(text string, line int) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Line: line}
}

// whole is a document as a field.
func whole(file yamlfile.File, name string) field { return field{at(file.Path), name, file.Root} }
