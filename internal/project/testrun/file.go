package testrun

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/project/shell"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Project is a folder whose test files are run one by one.
type Project struct {
	Root string
	// Regression is its command for all tests, which shows the runner and its options.
	Regression string
	// FileCommand, unless empty, runs any one file, whose path takes the place of {file}.
	FileCommand string
}

// File is a test file, with the command that runs it alone.
type File struct {
	// Path and Dir, in which Command starts, are relative to the project.
	Path, Dir, Command string

	declared []declaration
}

// Case is one test of a file. Its name is empty if the file is a script, or showed no test.
type Case struct {
	Name    string
	Verdict Verdict
}

// IsTest tells a file of tests from one that only serves them, such as a helper or data.
func IsTest(file, data string) bool {
	text := textfile.Decode(data)
	samples := tree.Globs{"**/{testdata,fixtures,__fixtures__,__snapshots__,__mocks__}/**"}
	helpers := tree.Globs{
		"**/{helpers,support,common}/**", "**/{conftest,__init__,setup,lib,common,util,utils,*helper,*helpers,*Helper,*.setup,*.config}.*",
		"**/*.{json,jsonl,yaml,yml,toml,ini,cfg,txt,md,csv,tsv,xml,html,svg,sql,snap,golden,expected,in,out,lock,mod,sum}", "**/.*",
	}
	switch {
	case samples.Match(file), textfile.IsBinary(data):
		return false
	case languageOf(file) == goSource && !strings.HasSuffix(file, "_test.go"):
		return false
	case len(declarations(file, text)) > 0:
		return true
	case languageOf(file) == shellScript && onlyDefines(text):
		return regexp.MustCompile(`(?m)^(function )?test`).MatchString(text)
	}
	needsNames := slices.Contains([]language{goSource, rust, elixir}, languageOf(file))
	isPlainData := path.Ext(file) == "" && !strings.HasPrefix(text, "#!")
	return !needsNames && !isPlainData && !helpers.Match(file)
}

// ErrNoRunner is the error for a file that only Project.FileCommand could run.
var ErrNoRunner = errors.New("no runner is known for it")

// File works out how to run a file for which IsTest holds. An error says why it cannot be run.
func (p Project) File(name, data string) (File, error) {
	text := textfile.Decode(data)
	file := File{Path: name, Dir: ".", declared: declarations(name, text)}
	if regexp.MustCompile(`^(?:\s|(?:#|//).*(?:\n|$))*$`).MatchString(text) {
		return file, errors.New("the file is empty")
	}
	if languageOf(name) == python && p.callsItsOwnTests(text) {
		file.declared = nil
	}
	line := strings.ReplaceAll(p.FileCommand, "{file}", quote(name))
	if line == "" {
		file.Dir = p.packageOf(name)
		line = p.command(file, text)
	}
	if line == "" {
		return file, ErrNoRunner
	}
	var err error
	file.Command, err = Test{RunnerCommand: line}.verbose()
	return file, err
}

// Read gives a verdict on each test that the file declares, and on any other that its runner reported.
func (f File) Read(ran shell.Result) []Case {
	var cases []Case
	for _, test := range f.declared {
		verdict := verdictAmongOthers(test.name, ran)
		if test.empty && (verdict == Passed || verdict == Mixed) {
			verdict = Empty
		}
		cases = append(cases, Case{test.name, verdict})
	}
	for _, name := range f.reportedNames(ran) {
		isNew := !slices.ContainsFunc(cases, func(c Case) bool { return c.Name == name })
		verdict, known := reportedAs(name, ran)
		// Node names the file itself if it found no test, and a test may print what another runner would.
		isNoise := path.Base(name) == path.Base(f.Path) || verdict == NotRun && !(output{ran.Output, name}).has(skipped)
		if known && isNew && !isNoise {
			cases = append(cases, Case{name, verdictAmongOthers(name, ran)})
		}
	}
	if len(cases) == 0 {
		return []Case{{Verdict: f.verdictOnScript(ran)}}
	}
	// Another test's failure explains why the runner failed.
	explained := slices.ContainsFunc(cases, func(c Case) bool { return c.Verdict == Failed || c.Verdict == Crashed })
	for i := range cases {
		if explained && cases[i].Verdict == Mixed {
			cases[i].Verdict = Passed
		}
	}
	return cases
}

// skipped matches a runner's line for a test that it left out. Another test of the same name may have passed.
const skipped = `::NAME(\[.*\])? (SKIPPED|XFAIL)|^\s*ok \d+ (- )?NAME # (?i:skip|todo)|` +
	`^\s*(○ skipped|✎ todo|[↓﹣-]) (.* > )?NAME$|` +
	`^test (\S*::)?NAME \.\.\. ignored|^NAME \(.*\) \.\.\. (skipped|expected failure)`

func verdictAmongOthers(name string, ran shell.Result) Verdict {
	verdict, known := reportedAs(name, ran)
	out := output{ran.Output, name}
	switch {
	case !known && ran.Code != 0 && !ran.NeverRan() && out.has(scriptNotLoaded):
		return Broken
	case (verdict == Passed || verdict == Mixed) && out.has(skipped):
		return NotRun
	}
	return verdict
}

func (f File) verdictOnScript(ran shell.Result) Verdict {
	verdict, known := reportedAs(path.Base(f.Path), ran)
	out := output{text: ran.Output}
	switch {
	case known && (verdict == Broken || languageOf(f.Path) != shellScript):
		return verdict
	case ran.Code == 0 && out.has(`^(?i:\W*skip(ped|ping)?\b)|^1\.\.0|\[no tests to run\]`):
		return NotRun
	}
	return Test{Path: f.Path, TestName: f.Path, RunnerCommand: f.Path}.judgeScript(ran)
}

// reportedNames finds, in a runner's output, the tests that get their names as they run or are inherited.
func (f File) reportedNames(ran shell.Result) (names []string) {
	const (
		pytestLine = `^(?:PASSED|FAILED|ERROR) \S*::(\w+)`
		tapLine    = `^\s*(?:not )?ok \d+ (?:- )?(.+?)(?: # (?i:skip|todo).*)?$`
		// nameAndTime follows a mark.
		nameAndTime = ` (?:.* > )?(.+?)(?: \(?[\d.]+ ?m?s\)?)?$`
	)
	patterns := []string{tapLine, `^\s*(?:[✓✔√↓]|○ skipped|✎ todo)` + nameAndTime}
	// In a run that passed, a line with the mark of a failure is one that a test printed.
	if ran.Code != 0 {
		patterns = append(patterns, `^\s*(?:[✕✖×]|\d+\))`+nameAndTime)
	}
	switch languageOf(f.Path) {
	case python:
		patterns = []string{pytestLine}
	case goSource, rust, elixir:
		return nil
	}
	for _, match := range (output{text: ran.Output}).find(strings.Join(patterns, "|")) {
		names = append(names, strings.ReplaceAll(strings.Join(match[1:], ""), `\#`, "#"))
	}
	return names
}
