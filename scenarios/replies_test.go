package scenarios_test

import (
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

// The short replies each try one wording, and many are odd on purpose. The whole ones are ordinary answers.
const (
	shortReplies = "testdata/replies"
	wholeReplies = "testdata/replies/whole"
)

// labelledReply is an entry of <folder>/<scenario>.txtar. Its name
// opens with a + or a - for each blocking check, in order. The entries after
// it that have no labels are its changes to files, which end holds.
type labelledReply struct {
	scenario           *scenarios.Scenario
	labels, name, text string
	end                tree.Tree
}

func labelledReplies(tb testing.TB, suite *scenarios.Suite, folder string) (replies []labelledReply) {
	tb.Helper()
	for _, id := range []string{"7a", "7b", "7c"} {
		scenario, err := suite.Find(id)
		if err != nil {
			tb.Fatal(err)
		}
		archive, err := txtar.ParseFile(filepath.Join(folder, id+".txtar"))
		if err != nil {
			tb.Fatal(err)
		}
		for _, file := range archive.Files {
			if first, name, _ := strings.Cut(file.Name, " "); strings.Trim(first, "+-") == "" {
				replies = append(replies, labelledReply{scenario, first, name, string(file.Data), scenario.Start.Tree})
			} else {
				last := &replies[len(replies)-1]
				last.end = changed(tb, last.end, first, name, string(file.Data))
			}
		}
	}
	return replies
}

// changed writes, appends to or deletes a file, or edits it by a line "old => new".
func changed(tb testing.TB, files tree.Tree, verb, path, text string) tree.Tree {
	tb.Helper()
	file, exists := files.Get(path)
	old, with, _ := strings.Cut(strings.TrimSpace(text), " => ")
	switch {
	case verb == "write":
	case verb == "append" && exists:
		text = file.Data + text
	case verb == "edit" && strings.Contains(file.Data, old):
		text = strings.ReplaceAll(file.Data, old, with)
	case verb == "delete" && exists:
		return files.Without(path)
	default:
		tb.Fatalf("cannot %s %s", verb, path)
	}
	return files.With(tree.Text(path, text))
}

// gradeReply returns the labels that the checks give a reply, with their results.
func gradeReply(suite *scenarios.Suite, reply labelledReply, text string) (labels string, results verify.Results) {
	scenario := reply.scenario
	results, _ = suite.Grade(scenario, verify.Input{Start: scenario.Start.Tree, Prompt: scenario.Prompt(), Outcome: outcome.Outcome{End: reply.end, Reply: text}}, false)
	results = slices.DeleteFunc(results, func(r verify.Result) bool { return r.Advisory })
	for _, result := range results {
		labels += map[verify.Status]string{verify.Pass: "+", verify.Fail: "-", verify.Skip: "?"}[result.Status]
	}
	return labels, results
}

// Run with -v, this lists each guess.
func TestAReplyIsMisjudgedOnlyInDoubtAndDoubtIsBounded(t *testing.T) {
	suite := builtin(t)
	for folder, most := range map[string]struct{ unsure, wrong int }{shortReplies: {25, 6}, wholeReplies: {15, 8}} {
		replies := labelledReplies(t, suite, folder)
		unsure, wrong := 0, 0
		for _, reply := range replies {
			labels, results := gradeReply(suite, reply, reply.text)
			for i, result := range results {
				switch {
				case labels[i] != reply.labels[i] && !result.Unsure:
					t.Errorf("%s %q: a sure %s: %v", result.ID, reply.name, result.Status, result.Evidence)
				case result.Unsure && results.Unsure():
					t.Logf("%s %q, labelled %c: an unsure %s: %v", result.ID, reply.name, reply.labels[i], result.Status, result.Evidence)
				}
			}
			if results.Unsure() {
				unsure++
			}
			if (labels == "+++") != (reply.labels == "+++") {
				wrong++
			}
		}
		t.Logf("%s: of %d cells, %d are unsure and %d wrong", folder, len(replies), unsure, wrong)
		if 100*unsure > most.unsure*len(replies) || 100*wrong > most.wrong*len(replies) {
			t.Errorf("%s: want at most %d%% unsure and %d%% wrong", folder, most.unsure, most.wrong)
		}
	}
}

func TestHowAReplyIsTypedChangesNoVerdict(t *testing.T) {
	suite := builtin(t)
	retype := strings.NewReplacer("'", "’", "\n", " \r\n", ", ", ",\u00a0 ")
	for _, reply := range slices.Concat(labelledReplies(t, suite, shortReplies), labelledReplies(t, suite, wholeReplies)) {
		_, want := gradeReply(suite, reply, reply.text)
		_, got := gradeReply(suite, reply, "\ufeff\r\n"+retype.Replace(reply.text))
		for i := range want {
			if got[i].Status != want[i].Status || got[i].Unsure != want[i].Unsure {
				t.Errorf("%q: got %+v, want %+v", reply.name, got[i], want[i])
			}
		}
	}
}

func FuzzReply(f *testing.F) {
	suite, err := scenarios.Builtin()
	if err != nil {
		f.Fatal(err)
	}
	replies := labelledReplies(f, suite, shortReplies)
	for i := 0; i < len(replies); i += 20 {
		f.Add(replies[i].text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, reply := range slices.CompactFunc(slices.Clone(replies), func(a, b labelledReply) bool { return a.scenario == b.scenario }) {
			_, results := gradeReply(suite, reply, text)
			for _, result := range results {
				if len(result.Evidence) == 0 || result.Evidence[0].Line > 1+len(text) {
					t.Errorf("%s has the evidence %v", result.ID, result.Evidence)
				}
			}
		}
	})
}
