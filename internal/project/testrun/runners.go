package testrun

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// reader returns the verdict on a test, and whether the output is that of its runner.
type reader func(output) (verdict Verdict, recognised bool)

// output is what a runner printed, with the name of the test to look for.
type output struct{ text, name string }

// find returns the groups of each match. In a pattern, NAME stands for the test's name.
func (o output) find(pattern string) [][]string {
	return regexp.MustCompile("(?m)"+strings.ReplaceAll(pattern, "NAME", regexp.QuoteMeta(o.name))).FindAllStringSubmatch(o.text, -1)
}

func (o output) has(pattern string) bool { return o.find(pattern) != nil }

func (o output) verdictIf(verdict Verdict, pattern string) Verdict {
	if o.has(pattern) {
		return verdict
	}
	return NotRun
}

// worst combines the verdicts of cases that share a name.
func worst(verdicts ...Verdict) Verdict {
	for _, verdict := range []Verdict{Broken, Crashed, Failed, Passed} {
		if slices.Contains(verdicts, verdict) {
			return verdict
		}
	}
	return NotRun
}

func failure(asserted bool) Verdict {
	if asserted {
		return Failed
	}
	return Crashed
}

func goTest(out output) (Verdict, bool) {
	var text strings.Builder
	for line := range strings.Lines(out.text) {
		var event struct{ Output string }
		if strings.HasPrefix(line, "{") && json.Unmarshal([]byte(line), &event) == nil {
			line = event.Output
		}
		text.WriteString(line)
	}
	out = output{text.String(), strings.ReplaceAll(out.name, " ", "_")}
	verdict := worst(
		out.verdictIf(Broken, `^FAIL\t.*\[(build|setup) failed\]`),
		out.verdictIf(Crashed, `^(panic|fatal error): `),
		out.verdictIf(Failed, `--- FAIL: NAME \(`),
		out.verdictIf(Passed, `--- PASS: NAME \(`),
	)
	if verdict == Passed && out.has(`--- SKIP: NAME/`) {
		verdict = NotRun
	}
	return verdict, out.has(`^(ok  |FAIL|\?   )\t\S+(\t| \[)`)
}

func pytest(out output) (Verdict, bool) {
	const test = `\S*::NAME(?:\[.*?\])?`
	verdict := worst(
		out.verdictIf(Broken, `^ERROR (collecting )?[^\s:]+( - .*)?$|^ImportError while`),
		out.verdictIf(Crashed, `^ERROR `+test+`( - |$)`),
		out.verdictIf(Passed, `^PASSED `+test+`$`),
	)
	for _, match := range out.find(`^FAILED ` + test + `(?: - (.*))?$`) {
		verdict = worst(verdict, failure(output{text: match[1]}.has(`^(assert|AssertionError|Failed: )`)))
	}
	hasHeading := out.has(`^=+ (test session starts|short test summary info) =+$`)
	return verdict, hasHeading || out.has(`^(=+ )?(no tests ran|\d+ (deselected|passed|failed|error|skipped).*) in [\d.]+s`)
}

func unittest(out output) (Verdict, bool) {
	isVerbose := out.has(`^\w+ \([\w.]+\)`)
	ranNone := out.has(`^Ran 0 |^FAILED`) && !out.has(`^[.FEsx]+$`)
	recognised := out.has(`^Ran \d+ tests? in `) && (isVerbose || ranNone)
	switch {
	case out.has(`Failed to import test module`):
		return Broken, recognised
	case out.has(`^ERROR: NAME \(`) && !out.has(`_FailedTest`):
		return Crashed, recognised
	case out.has(`^FAIL: NAME \(`):
		return Failed, recognised
	case out.has(`^NAME \(`) && out.has(`^OK$`), out.has(`^NAME \([\w.]+\)(\n.*)? \.\.\. ok$`):
		return Passed, recognised
	}
	return NotRun, recognised
}

func exUnit(out output) (Verdict, bool) {
	const test = `test (?:.* )?NAME`
	out.name = strings.TrimPrefix(out.name, "test ")
	if out.has(`^(== Compilation error|\*\* \((Compile|Syntax|TokenMissing|MismatchedDelimiter)Error\))`) {
		return Broken, true
	}
	verdict := out.verdictIf(Passed, `^\s*\* `+test+` \([\d.]+m?s\)`)
	for _, match := range out.find(`^\s*\d+\) ` + test + ` \(\S+\)\n.*\n(.*)`) {
		verdict = worst(verdict, failure(!strings.Contains(match[1], "** (")))
	}
	return verdict, out.has(`^Finished in [\d.]+ seconds`) && out.has(`^Randomized with seed|^Running ExUnit`)
}

func cargo(out output) (Verdict, bool) {
	const test = `(?:\S*::)?NAME`
	const crash = "panicked at .*\n?.*(called `(Option|Result)::|not (yet )?implemented|index out of bounds|attempt to |unreachable code)"
	if out.has(`^error: could not compile`) {
		return Broken, true
	}
	verdict := out.verdictIf(Passed, `^test `+test+`( - should panic)? \.\.\. ok$`)
	if out.has(`^failures:\n(    \S+\n)*    ` + test + `$`) {
		verdict = failure(!out.has(`thread '`+test+`'.* `+crash) && !out.has(`^---- `+test+` stdout ----\nError: `))
	}
	return verdict, out.has(`^(test result: |error: no test target)`)
}

// tap reads node's own runner, and bats.
func tap(out output) (Verdict, bool) {
	out.name = strings.ReplaceAll(out.name, "#", `\#`)
	verdict := out.verdictIf(Passed, `^\s*ok \d+ (- )?NAME$`)
	for _, match := range out.find(`^\s*not ok \d+ (?:- )?NAME$((?s:\n\s+---\n.*?\n\s+\.\.\.$)?)`) {
		verdict = worst(verdict, failure(match[1] == "" || output{text: match[1]}.has(`ERR_ASSERTION|AssertionError`)))
	}
	if verdict == NotRun && out.has(`^\s+exitCode: [1-9]`) {
		return Broken, true
	}
	return verdict, out.has(`^TAP version|^1\.\.\d+`)
}

// jest also reads vitest, mocha and node's spec reporter, which mark tests in the same way.
func jest(out output) (Verdict, bool) {
	const test = ` (?:.* [>›] )?NAME(?: \(?[\d.]+ ?m?s\)?)?$`
	// A full name starts with the names of its suites, each of which is printed on a line of its own.
	for at := 0; at < len(out.name); at++ {
		if out.name[at] == ' ' && (output{out.text, out.name[:at]}).has(`^ +NAME$`) {
			out.name = out.name[at+1:]
			at = 0
		}
	}
	verdict := worst(out.verdictIf(Broken, `● Test suite failed to run|Failed Suites \d`), out.verdictIf(Passed, `^\s*[✓✔√]`+test))
	if out.has(`^\s*(?:[✕✖×]|\d+\))` + test) {
		// The first line under the test's name says what was thrown.
		details := out.find(`^\s*(?:[●✖]|FAIL|\d+\))?\s(?:.* [>›] )?NAME(?::| \([\d.]+ms\))?\n\s*(\S.*)`)
		asserted := slices.ContainsFunc(details, func(match []string) bool {
			return output{text: match[1]}.has(`^(Error: )?(expect[(.]|assert[(.]|AssertionError)`)
		})
		verdict = worst(verdict, failure(asserted))
	}
	return verdict, out.has(`^Tests: +\d|^No tests found|^ +Test Files  |^No test files found|^ +\d+ passing|^ℹ tests \d`)
}
