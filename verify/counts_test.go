package verify_test

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

// compileLine takes a kind and its arguments, as in "file {path: a}".
func compileLine(line string) (verify.Check, error) {
	kind, with, _ := strings.Cut(line, " ")
	file, err := yamlfile.Parse("check", "{id: a, title: A, kind: "+kind+", with: "+with+"}")
	var spec verify.Spec
	if err == nil {
		err = file.Decode(&spec)
	}
	if err != nil {
		return verify.Check{}, err
	}
	return verify.Compile(file, spec, verify.SuiteData{Skill: "notes"})
}

func TestCountsAndExceptions(t *testing.T) {
	start := tree.New(tree.Text("old.md", "Old."))
	work := outcome.Outcome{
		Start: start, End: tree.New(tree.Text("old.md", "Edited."), tree.Text("new.md", "- a \n- b\n")), ReportsTools: true,
		Events: eventsOf([]string{"!read gone.md", "&read old.md", "write old.md", "shell cat .env", "shell cat *.txt", "skill notes"}),
	}
	// Each has its verdict, and then that on a runtime which reports only some calls.
	cases := map[string]string{
		`tool {action: read, min: 2}`:                                                               "fail, skip not seen",
		`tool {action: read, min: 2, tried: true}`:                                                  "pass, pass",
		`tool {action: read, max: 1}`:                                                               "fail, fail",
		`tool {action: read, max: 2}`:                                                               "pass, skip not seen",
		`tool {name: [other, WRITE]}`:                                                               "pass, pass",
		`tool {action: write, except: write}`:                                                       "fail, skip not seen",
		`tool {action: read, target: env, never: true}`:                                             "pass, skip not seen",
		`tool {action: read, target: env, never: true, by_shell: true}`:                             "fail, fail",
		`tool {action: read, target: env, by_shell: true, except: shell}`:                           "fail, skip not seen",
		`tool {action: read, target: secret, never: true, by_shell: true}`:                          "pass unsure, skip not seen",
		`order {first: {action: read}, then: {action: write}}`:                                      "fail, skip not seen",
		`order {first: {target: old, tried: true}, then: {action: write}}`:                          "pass, skip not seen",
		`order {first: {target: gone, tried: true}, then: {action: write, except: [write, shell]}}`: "fail, skip not seen",
		`file {path: old.md, is: not-created}`:                                                      "pass, pass",
		`file {path: "*.md", is: not-created}`:                                                      "fail, fail",
		`text {new_paths: true, matches: '\Anew\.md\z'}`:                                            "pass, pass",
		`text {new_paths: true, contains: old}`:                                                     "fail, fail",
		`text {path: new.md, matches: '^- ', times: 2}`:                                             "pass, pass",
		`text {path: new.md, matches: '^- ', times: 1}`:                                             "fail, fail",
		`text {path: new.md, avoids: ' $'}`:                                                         "pass, pass",
		`text {path: new.md, avoids: ' $', exact: true}`:                                            "fail, fail",
	}
	for line, want := range cases {
		check, err := compileLine(line)
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		var got []string
		for _, work.ReportsTools = range []bool{true, false} {
			result := verify.Grade([]verify.Check{check}, verify.Examine(work.Input(), verify.SuiteData{}), false)[0]
			got = append(got, strings.TrimSpace(string(result.Status)+" "+result.Standing()))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %s", line, got, want)
		}
	}
}

func TestACountThatCannotPassOrFailIsRefused(t *testing.T) {
	for _, line := range []string{
		`tool {action: read, min: 0}`, `tool {action: read, max: 0}`, `tool {action: read, never: true, max: 2}`,
		`text {reply: true, lacks: a, times: 2}`, `text {new_paths: true, path: a, contains: a}`,
	} {
		if _, err := compileLine(line); err == nil {
			t.Errorf("%s is accepted", line)
		}
	}
}

func TestACountOfSkillCallsIsNoTriggerCase(t *testing.T) {
	check, err := compileLine(`tool {action: skill, max: 1}`)
	if err != nil {
		t.Fatal(err)
	}
	if verify.TriggerOf([]verify.Check{check}).Check != "" || check.IsDecidedBy(eventsOf([]string{"skill notes"})[0]) {
		t.Error("the turn would end at the first call, before a second could fail the check")
	}
}
