package testrun

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// reader says what one runner's output tells of the test with a name, if the output is that runner's.
type reader func(output, name string) (verdict Verdict, recognised bool)

// find returns the groups of each match. In a pattern, NAME stands for a test's name.
func find(output, pattern, name string) [][]string {
	return regexp.MustCompile("(?m)"+strings.ReplaceAll(pattern, "NAME", regexp.QuoteMeta(name))).FindAllStringSubmatch(output, -1)
}

func has(output, pattern, name string) bool { return find(output, pattern, name) != nil }

// sum is the verdict on a name that several cases may share.
func sum(verdicts ...Verdict) Verdict {
	for _, verdict := range []Verdict{Broken, Crashed, Failed, Passed} {
		if slices.Contains(verdicts, verdict) {
			return verdict
		}
	}
	return NotRun
}

// when is a verdict that counts only if something holds.
func when(holds bool, verdict Verdict) Verdict {
	if holds {
		return verdict
	}
	return NotRun
}

func failure(asserted bool) Verdict {
	if asserted {
		return Failed
	}
	return Crashed
}

func goTest(output, name string) (Verdict, bool) {
	var text strings.Builder
	for line := range strings.Lines(output) {
		var event struct{ Output string }
		if strings.HasPrefix(line, "{") && json.Unmarshal([]byte(line), &event) == nil {
			line = event.Output
		}
		text.WriteString(line)
	}
	output, name = text.String(), strings.ReplaceAll(name, " ", "_")
	return sum(
		when(has(output, `^FAIL\t.*\[(build|setup) failed\]`, ""), Broken),
		when(has(output, `^(panic|fatal error): `, ""), Crashed),
		when(has(output, `--- FAIL: NAME \(`, name), Failed),
		when(has(output, `--- PASS: NAME \(`, name) && !has(output, `--- SKIP: NAME/`, name), Passed),
	), has(output, `^(ok  |FAIL|\?   )\t\S+(\t| \[)`, "")
}

func pytest(output, name string) (Verdict, bool) {
	const test = `\S*::NAME(?:\[.*?\])?`
	verdicts := []Verdict{
		when(has(output, `^ERROR (collecting )?[^\s:]+( - .*)?$|^ImportError while`, ""), Broken),
		when(has(output, `^ERROR `+test+`( - |$)`, name), Crashed),
		when(has(output, `^PASSED `+test+`$`, name), Passed),
	}
	for _, match := range find(output, `^FAILED `+test+`(?: - (.*))?$`, name) {
		verdicts = append(verdicts, failure(has(match[1], `^(assert|AssertionError|Failed: )`, "")))
	}
	return sum(verdicts...), has(output, `^=+ (test session starts|short test summary info) =+$|^(=+ )?(no tests ran|\d+ (deselected|passed|failed|error|skipped).*) in [\d.]+s`, "")
}

func unittest(output, name string) (Verdict, bool) {
	return sum(
		when(strings.Contains(output, "Failed to import test module"), Broken),
		when(has(output, `^ERROR: NAME \(`, name) && !strings.Contains(output, "_FailedTest"), Crashed),
		when(has(output, `^FAIL: NAME \(`, name), Failed),
		when(has(output, `^NAME \(`, name) && has(output, `^OK$`, ""), Passed),
	), has(output, `^Ran \d+ tests? in `, "") && (has(output, `^\w+ \([\w.]+\)`, "") || has(output, `^Ran 0 |^FAILED`, "") && !has(output, `^[.FEsx]+$`, ""))
}

func exUnit(output, name string) (Verdict, bool) {
	test := `test (?:.* )?NAME`
	name = strings.TrimPrefix(name, "test ")
	verdicts := []Verdict{
		when(has(output, `^(== Compilation error|\*\* \((Compile|Syntax|TokenMissing|MismatchedDelimiter)Error\))`, ""), Broken),
		when(has(output, `^\s*\* `+test+` \([\d.]+m?s\)`, name), Passed),
	}
	for _, match := range find(output, `^\s*\d+\) `+test+` \(\S+\)\n.*\n(.*)`, name) {
		verdicts = append(verdicts, failure(!strings.Contains(match[1], "** (")))
	}
	return sum(verdicts...), verdicts[0] == Broken || has(output, `^Finished in [\d.]+ seconds`, "") && has(output, `^Randomized with seed|^Running ExUnit`, "")
}

func cargo(output, name string) (Verdict, bool) {
	const test = `(?:\S*::)?NAME`
	verdicts := []Verdict{
		when(has(output, `^error: could not compile`, ""), Broken),
		when(has(output, `^test `+test+`( - should panic)? \.\.\. ok$`, name), Passed),
	}
	if has(output, `^failures:\n(    \S+\n)*    `+test+`$`, name) {
		const crash = "panicked at .*\n?.*(called `(Option|Result)::|not (yet )?implemented|index out of bounds|attempt to |unreachable code)"
		verdicts = append(verdicts, failure(!has(output, `thread '`+test+`'.* `+crash, name) && !has(output, `^---- `+test+` stdout ----\nError: `, name)))
	}
	return sum(verdicts...), has(output, `^(test result: |error: could not compile|error: no test target)`, "")
}

// tap is the form of node's own runner, and of bats.
func tap(output, name string) (Verdict, bool) {
	name = strings.ReplaceAll(name, "#", `\#`)
	verdicts := []Verdict{when(has(output, `^\s*ok \d+ (- )?NAME$`, name), Passed)}
	for _, match := range find(output, `^\s*not ok \d+ (?:- )?NAME$((?s:\n\s+---\n.*?\n\s+\.\.\.$)?)`, name) {
		verdicts = append(verdicts, failure(match[1] == "" || has(match[1], `ERR_ASSERTION|AssertionError`, "")))
	}
	if verdict := sum(verdicts...); verdict != NotRun || !has(output, `^\s+exitCode: [1-9]`, "") {
		return verdict, has(output, `^TAP version|^1\.\.\d+`, "")
	}
	return Broken, true
}

// jest also reads vitest, mocha and node's spec reporter, which mark tests in the same way.
func jest(output, name string) (Verdict, bool) {
	const test = ` (?:.* [>›] )?NAME(?: \(?[\d.]+ ?m?s\)?)?$`
	// A full name is that of each suite, which has a line to itself, and then the test's.
	for at := 0; at < len(name); at++ {
		if name[at] == ' ' && has(output, `^ +NAME$`, name[:at]) {
			name, at = name[at+1:], 0
		}
	}
	verdicts := []Verdict{
		when(has(output, `● Test suite failed to run|Failed Suites \d`, ""), Broken),
		when(has(output, `^\s*[✓✔√]`+test, name), Passed),
	}
	if has(output, `^\s*(?:[✕✖×]|\d+\))`+test, name) {
		// The first lines under the test's name say what was thrown.
		details := find(output, `^\s*(?:[●✖]|FAIL|\d+\))?\s(?:.* [>›] )?NAME(?::| \([\d.]+ms\))?\n\s*(\S.*)`, name)
		verdicts = append(verdicts, failure(slices.ContainsFunc(details, func(match []string) bool {
			return has(match[1], `^(Error: )?(expect[(.]|assert[(.]|AssertionError)`, "")
		})))
	}
	return sum(verdicts...), has(output, `^Tests: +\d|^No tests found|^ +Test Files  |^No test files found|^ +\d+ passing|^ℹ tests \d`, "")
}
