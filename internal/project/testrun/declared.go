package testrun

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"strings"
)

// declaration is a test that a file's text shows. Its runner must report it, or it did not run.
type declaration struct {
	name  string
	empty bool
}

// Declared returns the names of the tests that a file's text shows.
func Declared(file, text string) (names []string) {
	for _, test := range declarations(file, text) {
		names = append(names, test.name)
	}
	return names
}

// emptyBlock matches braces that hold only comments.
const emptyBlock = `\{(?:\s|//.*\n)*\}`

func declarations(file, text string) []declaration {
	uncommented := regexp.MustCompile(`(?ms)^\s*/\*.*?\*/`).ReplaceAllString(text, "")
	switch languageOf(file) {
	case goSource:
		return goDeclarations(text)
	case python:
		return pythonDeclarations(text)
	case javaScript:
		// A name with an escape or a variable in it is learnt from the runner.
		const name = "(?:'([^'\\\\\n]+)'|\"([^\"\\\\\n]+)\"|`([^`\\\\\n$]+)`)"
		return matching(uncommented, `^[ \t]*(?:await )?[xf]?(?:test|it)(?:\.(?:skip|only|todo|concurrent))*\(\s*`+name+`\s*[,)]`,
			`\s*(?:async\s*)?(?:(?:\(\w*\)|\w+)\s*=>|function\s*\(\w*\))\s*`+emptyBlock)
	case rust:
		return matching(uncommented, `^\s*#\[(?:\w+::)?test\b.*?\]\s*(?:#\[.*?\]\s*)*(?:pub )?(?:async )?fn (\w+)`, `\(\)\s*`+emptyBlock)
	case elixir:
		return matching(text, `^\s*test "([^"#\\]+)"`, `\s*do(?:\s|#.*\n)*end\b`)
	case bats:
		return matching(text, `^\s*@test "([^"$\\]+)"`, `\s*\{(?:\s|:|#.*\n)*\}`)
	}
	return nil
}

// matching finds the tests whose name is in one of a pattern's groups. emptyBody matches what follows an empty one.
func matching(text, pattern, emptyBody string) (tests []declaration) {
	for _, match := range regexp.MustCompile("(?m)"+pattern+"("+emptyBody+")?").FindAllStringSubmatch(text, -1) {
		last := len(match) - 1
		tests = append(tests, declaration{name: strings.TrimSpace(strings.Join(match[1:last], "")), empty: match[last] != ""})
	}
	return tests
}

func goDeclarations(text string) (tests []declaration) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return matching(text, `^func (Test\w*)\(`, "")
	}
	isTest := regexp.MustCompile(`^(Test|Fuzz)($|\P{Ll})`)
	for _, node := range file.Decls {
		function, ok := node.(*ast.FuncDecl)
		if !ok || function.Recv != nil || function.Body == nil || function.Name.Name == "TestMain" {
			continue
		}
		body := text[function.Body.Pos()-1 : function.Body.End()-1]
		isCheckedExample := strings.HasPrefix(function.Name.Name, "Example") && strings.Contains(strings.ToLower(body), "output:")
		if isTest.MatchString(function.Name.Name) || isCheckedExample {
			tests = append(tests, declaration{name: function.Name.Name, empty: len(function.Body.List) == 0})
		}
	}
	return tests
}

// pythonDeclarations finds the test functions at the top of a file and in its test classes. A fixture is none.
func pythonDeclarations(text string) (tests []declaration) {
	text = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''`).ReplaceAllString(text, "pass")
	text = regexp.MustCompile(`(?m)^[ \t]*(#.*)?\n`).ReplaceAllString(text+"\n", "")
	emptyBody := regexp.MustCompile(`^[^)]*\)[^:]*:(?:\s|#.*\n|pass\b|\.\.\.)*$`)
	class := regexp.MustCompile(`(?m)^class (?:Test|\w+\(.*Test).*\n(([ \t]+).*\n(?:[ \t].*\n)*)`)
	for _, match := range class.FindAllStringSubmatch(text, -1) {
		text += strings.ReplaceAll("\n"+match[1], "\n"+match[2], "\n")
	}
	function := regexp.MustCompile(`(?m)^((?:@.*\n(?:[ \t)].*\n)*)*)(?:async )?def (test\w*)(.*\n(?:[ \t)].*\n)*)`)
	for _, match := range function.FindAllStringSubmatch(text, -1) {
		if !regexp.MustCompile(`(?m)^@[\w.]*fixture\b`).MatchString(match[1]) {
			tests = append(tests, declaration{name: match[2], empty: emptyBody.MatchString(match[3])})
		}
	}
	return tests
}

// language is what a test file is written in.
type language int

const (
	unknownLanguage language = iota
	goSource
	python
	javaScript
	rust
	elixir
	bats
	shellScript
)

func languageOf(file string) language {
	switch path.Ext(file) {
	case ".go":
		return goSource
	case ".py":
		return python
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return javaScript
	case ".rs":
		return rust
	case ".ex", ".exs":
		return elixir
	case ".bats":
		return bats
	case ".sh", ".bash":
		return shellScript
	}
	return unknownLanguage
}
