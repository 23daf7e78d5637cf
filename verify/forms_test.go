package verify_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// answer is a scenario's reference answer, to be changed and graded.
type answer struct {
	suite      *scenarios.Suite
	scenario   *scenarios.Scenario
	start, end tree.Tree
	reply      string
}

func referenceAnswer(tb testing.TB, suite *scenarios.Suite, id string) answer {
	tb.Helper()
	scenario, err := suite.Find(id)
	if err != nil {
		tb.Fatal(err)
	}
	a := answer{suite: suite, scenario: scenario, start: scenario.Start.Tree, end: scenario.Start.Tree}
	for _, change := range scenario.Answers.Reference.Changes {
		a.end = a.end.With(change.After)
	}
	return a
}

func builtinSuite(tb testing.TB) *scenarios.Suite {
	tb.Helper()
	suite, err := scenarios.Builtin()
	if err != nil {
		tb.Fatal(err)
	}
	return suite
}

func (a answer) grade() verify.Results {
	results, _ := a.suite.Grade(a.scenario, verify.Input{Start: a.start, Outcome: outcome.Outcome{End: a.end, Reply: a.reply}}, false)
	return results
}

// path expands a name: one that begins with a digit is under the root, and a
// single word is the beginning of a file's name in the answer or its start.
func (a answer) path(name string) string {
	if name[0] == '0' {
		return "docs/helix/" + name
	}
	for _, file := range slices.Concat(a.end.Files(), a.start.Files()) {
		if strings.HasPrefix(filepath.Base(file.Path), name) {
			return file.Path
		}
	}
	return name
}

// apply carries out one step of a case: write, body (the frontmatter stays),
// replace ("old\n=>\nnew"), delete, move, revert or reply. After "start", the
// step changes the start tree too, as a chained run would.
func (a *answer) apply(tb testing.TB, words []string, text string) {
	tb.Helper()
	if words[0] == "start" {
		before := answer{start: a.start, end: a.start}
		before.apply(tb, words[1:], text)
		a.start = before.end
		return
	}
	if words[0] == "reply" {
		a.reply = text
		return
	}
	name := a.path(words[1])
	file, _ := a.end.Get(name)
	switch words[0] {
	case "write":
		a.end = a.end.With(tree.Text(name, text))
	case "body":
		front, _, _ := strings.Cut(file.Data, "\n---\n")
		a.end = a.end.With(tree.Text(name, front+"\n---\n"+text))
	case "replace":
		old, with, _ := strings.Cut(text, "\n=>\n")
		if !strings.Contains(file.Data, old) {
			tb.Fatalf("%s does not hold %q", name, old)
		}
		a.end = a.end.With(tree.Text(name, strings.Replace(file.Data, old, strings.TrimSuffix(with, "\n"), 1)))
	case "delete":
		a.end = a.end.Without(name)
	case "move":
		a.end = a.end.Without(name).With(tree.Text(a.path(words[2]), file.Data))
	case "revert":
		file, _ = a.start.Get(name)
		a.end = a.end.With(file)
	default:
		tb.Fatalf("unknown step %q", words[0])
	}
}

// verdicts words each blocking result that is not a plain pass, as "3.2=fail" or "3.2=deviation".
func verdicts(results verify.Results) []string {
	var all []string
	for _, result := range results {
		switch {
		case result.Advisory:
		case result.Status != verify.Pass:
			all = append(all, result.ID+"="+string(result.Status))
		case len(result.Deviations) > 0:
			all = append(all, result.ID+"=deviation")
		}
	}
	return all
}

func explain(results verify.Results) string {
	var text strings.Builder
	for _, result := range results {
		if result.Unsure {
			fmt.Fprintf(&text, "\n  %s is unsure: %s", result.ID, result.Doubt)
		}
		for _, seen := range result.Evidence[:min(len(result.Evidence), 6)] {
			if !result.Advisory {
				fmt.Fprintf(&text, "\n  %s %s %s: %s", result.ID, result.Status, filepath.Base(seen.Place()), seen.Text)
			}
		}
	}
	return text.String()
}

// TestForms runs the cases of testdata/forms, whose files are named for their
// scenarios. A case opens with "case NAME", and its text lists every verdict
// that is not a plain, sure pass. "3.2=fail@ADR:4" also places the first evidence.
// A first step "like NAME" repeats the steps of an earlier case.
// The verdicts are the right ones. "3.2=fail?" is one that the check gives unsurely,
// and "3.2=fail!" one that it gets wrong, but unsurely.
func TestForms(t *testing.T) {
	suite := builtinSuite(t)
	names, _ := filepath.Glob("testdata/forms/*.txtar")
	if len(names) == 0 {
		t.Fatal("there are no cases")
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		earlier := map[string][]txtar.File{}
		for steps := archive.Files; len(steps) > 0; {
			length := 1
			for length < len(steps) && !strings.HasPrefix(steps[length].Name, "case ") {
				length++
			}
			id, own := filepath.Base(name)[:1], steps[:length]
			if base, ok := strings.CutPrefix(own[min(1, length-1)].Name, "like "); ok {
				own = slices.Concat(own[:1], earlier["case "+base][1:], own[2:])
			}
			earlier[own[0].Name] = own
			t.Run(id+" "+strings.TrimPrefix(own[0].Name, "case "), func(t *testing.T) { runForm(t, referenceAnswer(t, suite, id), own) })
			steps = steps[length:]
		}
	}
}

func runForm(t *testing.T, a answer, steps []txtar.File) {
	t.Helper()
	for _, step := range steps[1:] {
		a.apply(t, strings.Fields(step.Name), string(step.Data))
	}
	results := a.grade()
	var want []string
	for expected := range strings.FieldsSeq(string(steps[0].Data)) {
		verdict, place, placed := strings.Cut(expected, "@")
		want = append(want, verdict)
		i := slices.IndexFunc(results, func(r verify.Result) bool { return strings.HasPrefix(verdict, r.ID+"=") })
		name, line, _ := strings.Cut(place, ":")
		if placed && results[i].Evidence[0].Place() != a.path(name)+":"+line {
			t.Errorf("%s is at %s, want %s", verdict, results[i].Evidence[0].Place(), place)
		}
	}
	if got := markDoubts(results, want); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v%s", got, want, explain(results))
	}
}

// markDoubts is verdicts with each unsure one marked. One that is wanted as a misreading takes that wording.
func markDoubts(results verify.Results, want []string) (all []string) {
	for _, result := range results {
		got := verdicts(verify.Results{result})
		if result.Unsure && !result.Advisory {
			opposite := result.ID + "=fail!"
			if result.Status == verify.Fail {
				opposite = result.ID + "=pass!"
			}
			got = []string{append(got, result.ID+"=pass")[0] + "?"}
			if slices.Contains(want, opposite) {
				got = []string{opposite}
			}
		}
		all = append(all, got...)
	}
	return all
}
