package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A command in a plain string would lack the flags in force, and so do something else when it is pasted.
func TestEverySuggestedCommandIsAHint(t *testing.T) {
	// These write commands for programs to run, or for the help, where no flag is in force.
	exempt := []string{"tapes", "internal/tdd/hook", "internal/testenv", "cmd/helix-bench/help.go"}
	suggests := commandPattern()
	const top = "../.."
	files := 0
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(filepath.ToSlash(path), top+"/")
		isHidden := path != top && strings.HasPrefix(entry.Name(), ".")
		skipped := isHidden || entry.Name() == "testdata" || slices.Contains(exempt, name)
		if skipped && entry.IsDir() {
			return fs.SkipDir
		}
		if skipped {
			return nil
		}
		var texts []string
		switch extension := filepath.Ext(name); {
		case extension == ".go" && !strings.HasSuffix(name, "_test.go"):
			files++
			texts = messagesIn(t, path, nil)
		case strings.HasPrefix(name, "internal/") && (extension == ".yaml" || extension == ".html"):
			template, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			texts = strings.Split(string(template), "\n")
		}
		for _, text := range texts {
			if suggests.MatchString(text) {
				t.Errorf("%s: %q gives a command; write it with hint.New", name, text)
			}
		}
		return nil
	})
	if err != nil || files < 100 {
		t.Fatalf("read %d files: %v", files, err)
	}
}

func TestACommandInAPlainStringIsNoticed(t *testing.T) {
	suggests := commandPattern()
	for _, expression := range []string{
		`"see helix-bench runs"`, "\"use `story test`\"", `"Try: helix-bench " + command`, `fmt.Sprintf("next: helix-bench %s", command)`,
	} {
		if !slices.ContainsFunc(messagesIn(t, "sample.go", "package p; var _ = "+expression), suggests.MatchString) {
			t.Errorf("%s went unnoticed", expression)
		}
	}
}

// commandPattern matches the program's name before a command or a gap for one, and a command in backticks.
func commandPattern() *regexp.Regexp {
	var names []string
	for _, cmd := range (&app{}).rootCommand().Commands() {
		names = append(names, cmd.Name())
	}
	command := "(" + strings.Join(names, "|") + ")"
	return regexp.MustCompile(`helix-bench (` + command + `\b|%|--)|\S helix-bench $|` + "`" + command + " [^`]+`")
}

// messagesIn returns the strings of a Go file, apart from the help of its commands and the names of JUnit suites.
func messagesIn(t *testing.T, path string, source any) (texts []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	isNamed := func(e ast.Expr, names ...string) bool {
		if selector, ok := e.(*ast.SelectorExpr); ok {
			e = selector.Sel
		}
		id, ok := e.(*ast.Ident)
		return ok && slices.Contains(names, id.Name)
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.KeyValueExpr:
			return !isNamed(node.Key, "Long", "Example")
		case *ast.AssignStmt:
			return !isNamed(node.Lhs[0], "Long", "Example")
		case *ast.CallExpr:
			selector, ok := node.Fun.(*ast.SelectorExpr)
			return !ok || !isNamed(selector.X, "junit")
		case *ast.BasicLit:
			if text, err := strconv.Unquote(node.Value); err == nil {
				texts = append(texts, text)
			}
		}
		return true
	})
	return texts
}
