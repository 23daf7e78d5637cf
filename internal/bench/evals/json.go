package evals

import (
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

const maxJSONDepth = 100

var jsonFault = lazy.MustCompile(`^hujson: line (\d+), column \d+: `)

// parseJSON reads JSON, with any comments and trailing commas, as nodes that have lines.
func parseJSON(path, text string) (yamlfile.File, error) {
	file := yamlfile.File{Path: path}
	if strings.Count(text, "[")+strings.Count(text, "{") > 100_000 {
		return file, file.Errorf(1, "it has more than the limit of 100,000 brackets") // the parser recurses
	}
	value, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		line, cause := 1, err.Error()
		if found := jsonFault.FindStringSubmatch(cause); found != nil {
			line, _ = strconv.Atoi(found[1])
			cause = cause[len(found[0]):]
		}
		return file, file.Errorf(line, "it is not valid JSON: %s", cause)
	}
	reader := jsonReader{File: file, text: text, line: 1}
	file.Root, err = reader.node(value, 0)
	return file, err
}

// jsonReader visits values in the order of the text, and so counts its lines once.
type jsonReader struct {
	yamlfile.File
	text         string
	offset, line int
}

func (r *jsonReader) node(value hujson.Value, depth int) (*yaml.Node, error) {
	r.line += strings.Count(r.text[r.offset:value.StartOffset], "\n")
	r.offset = value.StartOffset
	if depth > maxJSONDepth {
		return nil, r.Errorf(r.line, "the JSON nests deeper than the limit of %d levels", maxJSONDepth)
	}
	node := &yaml.Node{Line: r.line}
	var children []hujson.Value
	switch value := value.Value.(type) {
	case hujson.Literal:
		node.Kind, node.Value = yaml.ScalarNode, value.String()
		if value.Kind() == '"' {
			node.Tag = "!!str"
		}
	case *hujson.Array:
		node.Kind, children = yaml.SequenceNode, value.Elements
	case *hujson.Object:
		node.Kind = yaml.MappingNode
		for _, member := range value.Members {
			children = append(children, member.Name, member.Value)
		}
	}
	for _, child := range children {
		converted, err := r.node(child, depth+1)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, converted)
	}
	seen := map[string]bool{}
	for key := range yamlfile.Pairs(node) {
		if seen[key.Value] {
			return nil, r.Errorf(key.Line, "the key %q is repeated", key.Value)
		}
		seen[key.Value] = true
	}
	return node, nil
}
