package scenarios

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

var (
	placeholder = lazy.MustCompile(`\{\{ *([\pL\pN_][\pL\pN_ .-]*?) *\}\}`)
	// typedText is text that an argument may take as true, false or a number.
	typedText  = lazy.MustCompile(`^(?:true|True|TRUE|false|False|FALSE|yes|Yes|YES|no|No|NO|-?\d+(?:\.\d+)?)$`)
	jsonString = lazy.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// fillNode puts the row's values in place of each {{column}}, in the value of a key.
func (r row) fillNode(file yamlfile.File, key string, node *yaml.Node) error {
	r.isInArguments = r.isInArguments || key == "with" && node.Kind == yaml.MappingNode
	if column, isWhole := wholePlaceholder(node); isWhole {
		held, err := r.value(column)
		if err != nil {
			return file.Errorf(node.Line, "%w", err)
		}
		return held.replace(file, node)
	}
	if node.Kind == yaml.ScalarNode {
		filled, err := r.fill(key, node.Value)
		if err != nil {
			return file.Errorf(node.Line, "%w", err)
		}
		node.Value = filled
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			key = child.Value
		} else if err := r.fillNode(file, key, child); err != nil {
			return err
		}
	}
	return nil
}

// wholePlaceholder names the column for a value that is nothing else. Without quotes, YAML reads {{column}} as two mappings.
func wholePlaceholder(node *yaml.Node) (column string, ok bool) {
	isMappingOfOne := func(n *yaml.Node) bool {
		return n.Kind == yaml.MappingNode && len(n.Content) == 2 && yamlfile.IsNull(n.Content[1])
	}
	if isMappingOfOne(node) && isMappingOfOne(node.Content[0]) {
		return node.Content[0].Content[0].Value, true
	}
	if found := placeholder.FindStringSubmatch(node.Value); found != nil && found[0] == node.Value {
		return found[1], true
	}
	return "", false
}

// value finds a column by its exact name, or else in any case.
func (r row) value(column string) (value, error) {
	held, ok := r.values[column]
	if !ok {
		columns := slices.Sorted(maps.Keys(r.values))
		i := slices.IndexFunc(columns, func(other string) bool { return strings.EqualFold(other, column) })
		if i < 0 {
			return held, suggest.Unknown("column", column, columns)
		}
		held = r.values[columns[i]]
	}
	// What is left of the argument would ask for less than was meant.
	if r.isInArguments && held.text == "" {
		return held, fmt.Errorf("the column %q is empty, and a check needs its value", column)
	}
	return held, nil
}

// replace makes a node this value, which keeps its type.
func (v value) replace(file yamlfile.File, node *yaml.Node) error {
	line := node.Line
	*node = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: v.text, Line: line}
	if !v.isStructure && !typedText.MatchString(v.text) {
		return nil
	}
	// YAML reads JSON, but for two of its escapes.
	text := jsonString.ReplaceAllStringFunc(v.text, func(quoted string) string {
		var plain string
		_ = json.Unmarshal([]byte(quoted), &plain) // it was read as JSON before
		return strconv.Quote(plain)
	})
	parsed, err := yamlfile.Parse(file.Path, strings.Repeat("\n", line-1)+text)
	if err == nil {
		*node = *parsed.Root
	}
	return err
}

// fill puts values into the text of a key. Within a regular expression, a path's pattern or a command, a value stays text.
func (r row) fill(key, text string) (string, error) {
	var around, values []string
	done := 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(text, -1) {
		held, err := r.value(text[at[2]:at[3]])
		if err != nil {
			return "", err
		}
		around, values = append(around, text[done:at[0]]), append(values, held.text)
		done = at[1]
	}
	around = append(around, text[done:])
	switch {
	case len(values) == 0:
		return text, nil
	case key == "run" || key == "shell":
		return fillCommand(around, values)
	}
	for i, value := range values {
		switch {
		case slices.Contains([]string{"matches", "avoids", "target", "says"}, key):
			values[i] = regexp.QuoteMeta(value)
		case r.isInArguments && (key == "path" || key == "within"):
			values[i] = tree.EscapeGlob(value)
		}
	}
	return interleave(around, values), nil
}

// interleave puts each value between two of the texts.
func interleave(around, values []string) string {
	var text strings.Builder
	for i, value := range values {
		text.WriteString(around[i] + value)
	}
	return text.String() + around[len(values)]
}
