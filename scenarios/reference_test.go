package scenarios_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/testenv"
	"github.com/helix-bench/helix-bench/verify"
)

func TestTheCheckReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString(`# Checks

Generated from the suite and the code. [Scenarios](scenarios.md) and [replies](replies.md) say how text is read and when
a verdict is unsure, and [writing a suite](suites.md) shows how to use a kind of check.

## The criteria of the HELIX suite

| Id | Criterion | Passes when | Kind | Blocks |
|---|---|---|---|---|
`)
	for _, scenario := range builtin(t).All() {
		for _, check := range scenario.Checks {
			blocks := "yes"
			switch {
			case check.ForRelease:
				blocks = "only a release"
			case check.Advisory:
				blocks = "no"
			}
			fmt.Fprintf(&page, "| %s | %s | %s | [%s](#%[4]s) | %s |\n", check.ID, check.Title, check.Rule, check.Kind, blocks)
		}
	}
	page.WriteString("\n## Kinds of check\n")
	comments, kinds := commentsOfVerify(t), verify.Kinds()
	tables := argumentTables{comments: comments, listedUnder: map[reflect.Type]string{}}
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		kind := kinds[name]
		if !strings.HasPrefix(comments[kind.Name()], kind.Name()+" ") {
			t.Errorf("%s needs a comment that begins with its name", kind.Name())
		}
		fmt.Fprintf(&page, "\n### %s\n\n`%[1]s`%s\n", name, strings.TrimPrefix(comments[kind.Name()], kind.Name()))
		if rows := tables.rows(name, kind, ""); rows != "" {
			fmt.Fprintf(&page, "\n| Argument | Meaning |\n|---|---|\n%s", rows)
		}
	}
	testenv.Current(t, "../docs/checks.md", page.String())
}

// argumentTables writes out the arguments that several kinds share only once.
type argumentTables struct {
	comments map[string]string
	// listedUnder is the kind whose table has a struct's fields.
	listedUnder map[reflect.Type]string
}

func (a argumentTables) rows(kind string, of reflect.Type, prefix string) (rows string) {
	if other := a.listedUnder[of]; other != "" {
		return fmt.Sprintf("| `%s` | As for [%s](#%[2]s). |\n", strings.Join(keysOf(of, prefix), "`, `"), other)
	}
	for field := range of.Fields() {
		name, flags, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if name != "" && name != "-" {
			comment := a.comments[of.Name()+"."+field.Name]
			if rest, ok := strings.CutPrefix(comment, field.Name); ok {
				comment = "`" + name + "`" + rest
			}
			rows += fmt.Sprintf("| `%s` | %s |\n", prefix+name, strings.ReplaceAll(comment, "|", `\|`))
		}
		inner := field.Type
		if inner.Kind() == reflect.Slice || inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch {
		case inner.Kind() != reflect.Struct:
		case flags == "inline":
			rows += a.rows(kind, inner, prefix)
		case name != "" && name != "-":
			rows += a.rows(kind, inner, prefix+name+".")
		}
	}
	if rows != "" {
		a.listedUnder[of] = kind
	}
	return rows
}

func keysOf(of reflect.Type, prefix string) (keys []string) {
	for field := range of.Fields() {
		name, flags, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if flags == "inline" {
			keys = append(keys, keysOf(field.Type, prefix)...)
		} else if name != "" && name != "-" {
			keys = append(keys, prefix+name)
		}
	}
	return keys
}

// commentsOfVerify holds the comments on the types that arguments are read into, as "type" and "type.Field".
func commentsOfVerify(t *testing.T) map[string]string {
	t.Helper()
	comments := map[string]string{}
	for _, pattern := range []string{"../verify/internal/*/*.go", "../internal/artifact/*/*.go", "../verify/*.go"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			for _, decl := range file.Decls {
				if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.TYPE {
					noteComments(decl, comments)
				}
			}
		}
	}
	return comments
}

func noteComments(decl *ast.GenDecl, comments map[string]string) {
	spec := decl.Specs[0].(*ast.TypeSpec)
	comments[spec.Name.Name] = printable.Squeeze(decl.Doc.Text())
	if structure, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range structure.Fields.List {
			for _, name := range field.Names {
				comments[spec.Name.Name+"."+name.Name] = printable.Squeeze(field.Doc.Text())
			}
		}
	}
}
