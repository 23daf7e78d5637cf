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

// After is the verdict on a test that failed in an earlier run. One that was
// named then has to be named now, and a script may pass without a word.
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
func (a Artifact) Run(ctx context.Context, root string, timeout time.Duration) (Result, error) {
	ran, err := a.execute(ctx, root, timeout)
	return a.judge(ran), err
}

func (a Artifact) execute(ctx context.Context, root string, timeout time.Duration) (shell.Result, error) {
	line, err := a.verbose()
	if err != nil {
		return shell.Result{}, err
	}
	ran, err := shell.Command{
		Line: line, Dir: root, Timeout: timeout,
		// Python would trust its cache of a file that changes twice in one second.
		Env: []string{"CI=1", "NO_COLOR=1", "COLUMNS=1000", "PYTHONDONTWRITEBYTECODE=1"},
	}.Run(ctx)
	ran.Output = ansi.Strip(textfile.Decode(ran.Output))
	return ran, err
}

func (a Artifact) judge(ran shell.Result) Result {
	result := Result{Output: ran.Output, Code: ran.Code, Named: true}
	for _, read := range []reader{goTest, pytest, unittest, exUnit, cargo, tap, jest} {
		if verdict, recognised := read(ran.Output, a.name()); recognised {
			result.Verdict = reconcile(verdict, ran.Code)
			return result
		}
	}
	result.Verdict, result.Named = a.script(ran), false
	return result
}

// reconcile believes a runner's words only where its exit code agrees.
func reconcile(verdict Verdict, code int) Verdict {
	switch {
	case verdict == Passed && code != 0:
		return Mixed
	case verdict == Failed && code == 0:
		return Crashed
	}
	return verdict
}

// name is the test's own name, without the files, classes and suites that hold it.
func (a Artifact) name() string {
	name := strings.TrimSpace(a.TestName)
	if ext := path.Ext(a.Path); ext == ".py" || ext == ".exs" {
		name = regexp.MustCompile(` \((\w+\.[\w.]+|[A-Z]\w*Test)\)$`).ReplaceAllString(name, "") // as unittest and ExUnit print it
	}
	separators := []string{"::", " > ", " › "}
	if path.Ext(a.Path) == ".py" && !strings.Contains(name, "[") {
		separators = append(separators, ".")
	}
	for _, separator := range separators {
		name = name[strings.LastIndex(separator+name, separator):]
	}
	return name
}

// script judges a test that no known runner reports on.
func (a Artifact) script(ran shell.Result) Verdict {
	says := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(ran.Output) }
	asserted := says(`(?i)assert|expect|\bwant|\bfail|not ok|mismatch`)
	isRun := strings.Contains(a.RunnerCommand, path.Base(a.Path)) || strings.Contains(ran.Output, a.name()) || strings.Contains(ran.Output, path.Base(a.Path))
	switch {
	case ran.NeverRan(), ran.Code != 0 && says(`(?im)syntax ?error|^\S+: (line )?\d+: .*(not found|cannot open|permission denied|unexpected operator|bad substitution|parameter not set|unbound variable|illegal)|`+
		`cannot find module|ModuleNotFoundError|ImportError|compil\w+ (error|failed)|can't open|^\S*sh: .*No such file|No rule to make`):
		return Broken
	case !isRun, strings.HasSuffix(a.Path, "_test.go"), path.Ext(a.Path) == ".rs", path.Ext(a.Path) == ".exs":
		return NotRun
	case ran.Code == 0:
		return Passed
	case ran.Code < 0, ran.Code > 127, isException(ran.Output):
		return Crashed
	case ran.Code == 1, asserted:
		return Failed
	}
	return Crashed
}

// isException reports whether a trace ends in something other than a failed assertion.
func isException(text string) bool {
	traced := regexp.MustCompile(`(?m)^Traceback |^\s+at .*:\d+:\d+\)?$|^panic: `).MatchString(text)
	return traced && !regexp.MustCompile(`(?m)^\s*\w*Assertion\w*(Error)?\b`).MatchString(text)
}
