package testrun

import (
	"context"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/project/shell"
)

// Verdict is how a test ended. It is worded to follow "the test".
type Verdict string

// The verdicts. Only Failed is red, and only Passed is green.
const (
	Passed  Verdict = "passes"
	Failed  Verdict = "fails on an assertion"
	Crashed Verdict = "crashes, and does not fail on an assertion"
	Broken  Verdict = "does not compile or load"
	NotRun  Verdict = "matches nothing, or is skipped"
	// Mixed is a test that passes in a run that fails.
	Mixed Verdict = "passes, but its runner fails"
	// Empty is a test that passes because its body is empty. Only a File can tell.
	Empty Verdict = "is empty, so it checks nothing"
)

// Result is one run of a test.
type Result struct {
	Verdict Verdict
	// Named is true when a runner reported the test by name, and false when
	// there was only a script's exit code to go by.
	Named  bool
	Code   int
	Output string
}

// After returns the verdict on a test that failed in the run red. If a runner named the
// test then, it must name it now. A script may pass without any output.
func (r Result) After(red Result) Verdict {
	switch {
	case red.Named && !r.Named && r.Verdict == Passed:
		return NotRun
	case !red.Named && !r.Named && r.Code == 0:
		return Passed
	}
	return r.Verdict
}

// Run runs the test in the project at root. An error means that it did not end by itself.
func (t Test) Run(ctx context.Context, root string, timeout time.Duration) (Result, error) {
	ran, err := t.execute(ctx, root, timeout)
	return t.judge(ran), err
}

func (t Test) execute(ctx context.Context, root string, timeout time.Duration) (shell.Result, error) {
	line, err := t.verbose()
	if err != nil {
		return shell.Result{}, err
	}
	ran, err := shell.Command{Line: line, Dir: root, Timeout: timeout, Env: Environment()}.Run(ctx)
	ran.Output = Plain(ran.Output)
	return ran, err
}

// Environment returns the variables under which a runner's output can be read.
func Environment() []string {
	// Python would trust its cache of a file that changes twice in one second.
	return []string{"CI=1", "NO_COLOR=1", "COLUMNS=1000", "PYTHONDONTWRITEBYTECODE=1"}
}

// Plain decodes a runner's output, and takes out its colours.
func Plain(output string) string { return ansi.Strip(textfile.Decode(output)) }

func (t Test) judge(ran shell.Result) Result {
	verdict, named := reportedAs(t.name(), ran)
	if !named {
		verdict = t.judgeScript(ran)
	}
	return Result{Verdict: verdict, Named: named, Code: ran.Code, Output: ran.Output}
}

// reportedAs accepts what a known runner printed about a test only if its exit code agrees.
func reportedAs(name string, ran shell.Result) (_ Verdict, known bool) {
	for _, read := range []reader{goTest, pytest, unittest, exUnit, cargo, tap, jest} {
		verdict, recognised := read(output{ran.Output, name})
		switch {
		case !recognised:
			continue
		case verdict == Passed && ran.Code != 0:
			verdict = Mixed
		case verdict == Failed && ran.Code == 0:
			verdict = Crashed
		}
		return verdict, true
	}
	return NotRun, false
}

// name is the test's own name, without the files, classes and suites that hold it.
func (t Test) name() string {
	name := strings.TrimSpace(t.TestName)
	if ext := path.Ext(t.Path); ext == ".py" || ext == ".exs" {
		name = regexp.MustCompile(` \((\w+\.[\w.]+|[A-Z]\w*Test)\)$`).ReplaceAllString(name, "") // as unittest and ExUnit print it
	}
	separators := []string{"::", " > ", " › "}
	if path.Ext(t.Path) == ".py" && !strings.Contains(name, "[") {
		separators = append(separators, ".")
	}
	for _, separator := range separators {
		name = name[strings.LastIndex(separator+name, separator):]
	}
	return name
}

// scriptNotLoaded matches the errors of a script that could not start.
const scriptNotLoaded = `(?im)syntax ?error|^\S+: (line )?\d+: .*(not found|cannot open|permission denied|unexpected operator|` +
	`bad substitution|parameter not set|unbound variable|illegal)|cannot find module|ModuleNotFoundError|ImportError|` +
	`compil\w+ (error|failed)|can't open|^\S*sh: .*No such file|No rule to make`

// judgeScript judges a test that no known runner reports on.
func (t Test) judgeScript(ran shell.Result) Verdict {
	out := output{text: ran.Output}
	file := path.Base(t.Path)
	mentioned := strings.Contains(t.RunnerCommand, file) || strings.Contains(ran.Output, t.name()) || strings.Contains(ran.Output, file)
	needsRunner := strings.HasSuffix(file, "_test.go") || path.Ext(file) == ".rs" || path.Ext(file) == ".exs"
	threw := out.has(`^Traceback |^\s+at .*:\d+:\d+\)?$|^panic: `) && !out.has(`^\s*\w*Assertion\w*(Error)?\b`)
	switch {
	case ran.NeverRan(), ran.Code != 0 && out.has(scriptNotLoaded):
		return Broken
	case !mentioned, needsRunner:
		return NotRun
	case ran.Code == 0:
		return Passed
	case ran.Code < 0, ran.Code > 127, threw:
		return Crashed
	}
	return failure(ran.Code == 1 || out.has(`(?i)assert|expect|\bwant|\bfail|not ok|mismatch`))
}
