package verify_test

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

// verdictOf gives the status and first evidence of one check, or why it was refused.
func verdictOf(t *testing.T, entry string, in verify.Input) string {
	t.Helper()
	file, err := yamlfile.Parse("s.yaml", "{id: a, title: b, "+entry+"}")
	var spec verify.Spec
	if err != nil || file.Decode(&spec) != nil {
		t.Fatalf("%s: %v", entry, err)
	}
	check, err := verify.Compile(file, spec, verify.SuiteData{})
	if err != nil {
		return "refused " + err.Error()
	}
	result := verify.Grade([]verify.Check{check}, verify.Examine(in, verify.SuiteData{}), false)[0]
	return string(result.Status) + " " + result.Evidence[0].String()
}

func TestSaidLooksInEveryMessageAndInNewReports(t *testing.T) {
	start := tree.New(tree.Text("docs/old.md", "inherited"))
	end := tree.New(
		tree.Text("docs/old.md", "inherited, and edited"), tree.Text("docs/report.md", "\ufeff# Report\r\n\r\nA gap\r\n"),
		tree.Text("notes.txt", "elsewhere"),
	)
	in := verify.Input{Start: start, Outcome: outcome.Outcome{End: end, Reply: "Done.\nGoodbye.", Events: []outcome.Event{
		{Kind: outcome.Call, Action: outcome.Shell, Target: "echo typed"},
		{Kind: outcome.Result, Text: "printed"},
		{Kind: outcome.Say, Text: "Hello.\nNo marker\nfound."},
	}}}
	for arguments, want := range map[string]string{
		`{contains: Goodbye}`:                     "pass (reply):2: Goodbye.",
		`{contains: [marker found, Done]}`:        "pass (transcript):3: No marker",
		`{lacks: Hello}`:                          "fail (transcript):3",
		`{lacks: [typed, printed]}`:               "pass",
		`{contains: gap}`:                         "fail (reply): expected “gap”",
		`{matches: "gap$", or_in: [docs/**]}`:     "pass docs/report.md:3: A gap",
		`{lacks: gap, or_in: [docs/**]}`:          "fail docs/report.md:3",
		`{contains: inherited, or_in: [docs/**]}`: "fail",
		`{contains: elsewhere, or_in: [docs/**]}`: "fail",
		`{or_in: [docs/**]}`:                      "refused give at least one",
	} {
		if got := verdictOf(t, "kind: said, with: "+arguments, in); !strings.HasPrefix(got, want) {
			t.Errorf("%s\n got %s\nwant %s", arguments, got, want)
		}
	}
	if got := verdictOf(t, "kind: said, with: {lacks: sorry}", verify.Input{}); got != "fail (reply): there is no reply" {
		t.Errorf("silence: got %s", got)
	}
}
