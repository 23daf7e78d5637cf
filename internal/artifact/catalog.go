package artifact

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Catalog is a suite's types of artifact. The zero value has none.
type Catalog struct {
	// Root is the folder of the workspace that holds the artifacts.
	Root string `yaml:"root"`
	// Types run from the highest authority to the lowest.
	Types []*Type `yaml:"types"`
}

// Type is one kind of artifact. Its paths are relative to the catalog's root.
type Type struct {
	Name string `yaml:"name"`
	// Title is what a sentence calls it, such as "feature spec".
	Title string `yaml:"title"`
	// Paths are where it is expected.
	Paths tree.Globs `yaml:"paths"`
	// Also are the paths at which it passes with a deviation.
	Also tree.Globs `yaml:"also"`
	// Folders are where it passes with a deviation, if its name or id begins with Prefix.
	Folders tree.Globs `yaml:"folders"`
	Prefix  string     `yaml:"prefix"`
	// Template is the name of the type's folder in the skill's own catalog.
	Template string `yaml:"template"`
	// SectionsFile is the file of the fixture that lists Sections, one a line, with or without "## ". A single "#" begins a comment.
	SectionsFile string `yaml:"sections"`
	// Synonyms gives the other headings under which a section passes with a deviation.
	Synonyms map[string][]string `yaml:"synonyms"`

	// Sections are the expected headings.
	Sections []string `yaml:"-"`
	// Rank is 0 for the highest authority.
	Rank int `yaml:"-"`
}

// Prepare validates a catalog that was decoded from file, and reads the files of the fixture that it names.
func (c *Catalog) Prepare(file yamlfile.File, fixture tree.Tree) error {
	if c.Root != "" {
		c.Root = path.Clean(c.Root)
	}
	for i, t := range c.Types {
		if err := t.prepare(c.Types[:i], fixture); err != nil {
			return file.At(err, "types", strconv.Itoa(i))
		}
	}
	return nil
}

// prepare takes the types that rank above t.
func (t *Type) prepare(above []*Type, fixture tree.Tree) error {
	if t == nil || t.Name == "" || len(t.Paths) == 0 {
		return errors.New("a type needs a name and paths")
	}
	if slices.ContainsFunc(above, func(other *Type) bool { return other.Name == t.Name }) {
		return fmt.Errorf("the type %q is listed twice", t.Name)
	}
	t.Rank = len(above)
	t.Title = cmp.Or(t.Title, t.Name)
	if t.SectionsFile != "" {
		list, ok := fixture.Get(t.SectionsFile)
		if !ok {
			return fmt.Errorf("the fixture has no file %s", t.SectionsFile)
		}
		if line := textfile.Undecodable(list.Data); line > 0 {
			return &Fault{Path: list.Path, Line: line, Text: textfile.OtherEncoding}
		}
		for line := range strings.Lines(textfile.Decode(list.Data)) {
			if name := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), "##")); name != "" && name[0] != '#' {
				t.Sections = append(t.Sections, name)
			}
		}
	}
	return slices.Concat(t.Paths, t.Also, t.Folders).Validate()
}

// Type finds a type by its name.
func (c Catalog) Type(name string) (*Type, error) {
	var names []string
	for _, t := range c.Types {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return nil, suggest.Unknown("type of artifact", name, names)
}

// Within returns a path relative to the root, and whether it lies under it.
func (c Catalog) Within(name string) (string, bool) {
	if c.Root == "" || c.Root == "." {
		return name, true
	}
	return strings.CutPrefix(name, c.Root+"/")
}

// TypeOf returns the type of a document by its place, or nil.
func (c Catalog) TypeOf(doc *Document) *Type {
	name, ok := c.Within(doc.Path)
	if !ok {
		return nil
	}
	for _, fits := range []func(*Type) bool{
		func(t *Type) bool { return t.Paths.Match(name) },
		func(t *Type) bool { return t.Also.Match(name) },
		func(t *Type) bool { return t.Folders.Match(path.Dir(name)) && t.begins(doc.Stem()) },
		func(t *Type) bool { return t.Folders.Match(path.Dir(name)) && t.begins(doc.ID) },
	} {
		if i := slices.IndexFunc(c.Types, fits); i >= 0 {
			return c.Types[i]
		}
	}
	return nil
}

// AtExpectedPath reports whether a document is at one of its type's Paths.
func (c Catalog) AtExpectedPath(doc *Document) bool {
	name, _ := c.Within(doc.Path)
	return doc.Type != nil && doc.Type.Paths.Match(name)
}

// Resembles reports whether a document is named like the type, wherever it lies.
func (t *Type) Resembles(doc *Document) bool {
	return t.begins(doc.Stem()) || t.begins(doc.ID) || slices.ContainsFunc(slices.Concat(t.Paths, t.Also), func(glob string) bool {
		return strings.EqualFold(path.Base(glob), path.Base(doc.Path))
	})
}

// begins reports whether a name opens with the type's prefix, as a word of its own.
func (t *Type) begins(name string) bool {
	rest, ok := strings.CutPrefix(strings.ToUpper(name), strings.ToUpper(t.Prefix))
	return ok && t.Prefix != "" && (rest == "" || !unicode.IsLetter(rune(rest[0])))
}

// Outranks reports whether t has more authority than other. Nil has no rank.
func (t *Type) Outranks(other *Type) bool { return t != nil && other != nil && t.Rank < other.Rank }
