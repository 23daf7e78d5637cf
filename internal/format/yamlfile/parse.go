// Package yamlfile reads YAML within limits, and reports faults as "file:line: cause".
package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
	"go.yaml.in/yaml/v4/plugin/tabindent"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

const (
	// MaxSize is the most YAML that is read from one file, in bytes.
	MaxSize  = disk.MiB
	maxDepth = 100
	// maxNodes bounds a document once its aliases are expanded.
	maxNodes = 1_000_000
)

// Error is a fault at a line of a file.
type Error struct {
	Path string
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.Path, max(e.Line, 1), e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// File is one parsed YAML document.
type File struct {
	Path string
	// Root is the document's top value, or nil when it is empty.
	Root *yaml.Node
}

// Read parses the file at path.
func Read(path string) (File, error) {
	data, err := disk.Read(path, MaxSize)
	if err != nil {
		return File{}, err
	}
	return Parse(path, data)
}

// Parse reads data, which may be indented with spaces or with tabs. Its errors are of type *Error.
func Parse(path, data string) (File, error) {
	file := File{Path: path}
	if len(data) > MaxSize {
		return file, file.Errorf(1, "the YAML is larger than the limit of %d MiB", MaxSize/disk.MiB)
	}
	if line := textfile.Undecodable(data); line > 0 {
		return file, file.Errorf(line, "%s", textfile.OtherEncoding)
	}
	text := textfile.Decode(data)
	root, err := file.compose(text)
	if err != nil && strings.Contains(text, "\n\t") {
		if tabbed, tabErr := file.compose(text, yaml.WithPlugin(tabindent.New())); tabErr == nil {
			root, err = tabbed, nil
		}
	}
	if err != nil || root == nil {
		return file, file.withHint(err, text)
	}
	if err := file.inspect(root, 0, new(maxNodes)); err != nil {
		return file, err
	}
	file.Root = root
	return file, nil
}

// withHint names a cause that is hard to see, where the line at fault or the one above has one.
func (f File) withHint(err error, text string) error {
	fault, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	lines := strings.Split(text, "\n")
	near := lines[min(max(fault.Line-2, 0), len(lines)):min(fault.Line, len(lines))]
	for _, line := range slices.Backward(near) {
		switch {
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			return f.Errorf(fault.Line, "%w; a tab among lines that are indented with spaces may be the cause", fault.Err)
		case strings.Contains(line, "\u00a0"):
			return f.Errorf(fault.Line, "%w; a non-breaking space may be the cause", fault.Err)
		case strings.HasPrefix(line, "```"):
			return f.Errorf(fault.Line, "%w; remove the markdown fence", fault.Err)
		}
	}
	return fault
}

func (f File) compose(text string, options ...yaml.Option) (*yaml.Node, error) {
	options = append(options, yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthValue(maxDepth))))
	loader, err := yaml.NewLoader(strings.NewReader(text), options...)
	if err != nil {
		return nil, f.locate(err)
	}
	var root *yaml.Node
	for {
		var document yaml.Node
		err := loader.Load(&document)
		switch {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, f.locate(err)
		case len(document.Content) == 0 || IsNull(document.Content[0]):
		case root != nil:
			return nil, f.Errorf(document.Content[0].Line, "a second YAML document begins here; one is expected")
		default:
			root = document.Content[0]
		}
	}
}

// inspect refuses repeated keys, and aliases that nest or multiply past the limits.
func (f File) inspect(node *yaml.Node, depth int, budget *int) error {
	if depth > maxDepth {
		return f.Errorf(node.Line, "the YAML nests deeper than the limit of %d levels", maxDepth)
	}
	*budget--
	if *budget < 0 {
		return f.Errorf(node.Line, "the YAML's aliases expand past the limit of %d values", maxNodes)
	}
	node = Resolve(node)
	seen := map[string]int{}
	for key := range Pairs(node) {
		if line, twice := seen[key.Value]; twice && key.Kind == yaml.ScalarNode {
			return f.Errorf(key.Line, "the key %q is repeated, %d lines after its first use", key.Value, key.Line-line)
		}
		seen[key.Value] = key.Line
	}
	for _, child := range node.Content {
		if err := f.inspect(child, depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}

// Errorf makes an error at a line of the file.
func (f File) Errorf(line int, format string, args ...any) error {
	return &Error{Path: f.Path, Line: line, Err: fmt.Errorf(format, args...)}
}

// locate turns an error of the YAML library into an *Error.
func (f File) locate(err error) error {
	if all, ok := errors.AsType[*yaml.LoadErrors](err); ok && len(all.Errors) > 0 {
		err = all.Errors[0]
	}
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return f.Errorf(1, "%w", err)
	}
	line := fault.Mark.Line
	// An unclosed bracket or quote is noticed later than where it was opened.
	if strings.Contains(fault.ContextMsg, "flow") || strings.Contains(fault.ContextMsg, "quoted") ||
		strings.Contains(fault.ContextMsg, "simple key") {
		line = fault.ContextMark.Line
	}
	return f.Errorf(line, "%s", strings.TrimSpace(fault.Message+" "+fault.ContextMsg))
}

// Resolve follows an alias to its value.
func Resolve(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// IsNull reports whether node is absent or holds no value.
func IsNull(node *yaml.Node) bool {
	node = Resolve(node)
	return node == nil || node.IsZero() || node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

// Pairs yields the keys and values of a mapping, and nothing for any other node.
func Pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		node := Resolve(node)
		if node == nil || node.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], Resolve(node.Content[i+1])) {
				return
			}
		}
	}
}

// Items returns the entries of a list. Any other value stands for a list of one.
func Items(node *yaml.Node) []*yaml.Node {
	node = Resolve(node)
	switch {
	case IsNull(node):
		return nil
	case node.Kind != yaml.SequenceNode:
		return []*yaml.Node{node}
	}
	items := make([]*yaml.Node, len(node.Content))
	for i, item := range node.Content {
		items[i] = Resolve(item)
	}
	return items
}

// Lookup follows keys and list indexes down from node. It returns the value,
// or nil, and the line of the last step that it could take.
func Lookup(node *yaml.Node, steps ...string) (value *yaml.Node, line int) {
	for _, step := range steps {
		var next *yaml.Node
		for key, value := range Pairs(node) {
			if key.Value == step {
				next, line = value, key.Line
			}
		}
		if index, err := strconv.Atoi(step); err == nil && next == nil && index < len(Items(node)) {
			next = Items(node)[index]
			line = next.Line
		}
		node = next
	}
	return node, line
}

// At places err at the value that steps lead to, or as near as they go.
func (f File) At(err error, steps ...string) error {
	_, line := Lookup(f.Root, steps...)
	return &Error{Path: f.Path, Line: line, Err: err}
}
