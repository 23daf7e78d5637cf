package tdd_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

func exported(t *testing.T, p *tddtest.Project) string {
	t.Helper()
	export, err := p.Board.Export(t.Context())
	p.Must(err)
	data, err := json.MarshalIndent(export, "", " ")
	p.Must(err)
	return string(data)
}

var errNoReviewer = errors.New("no reviewer")

func restoreFrom(t *testing.T, p *tddtest.Project, text string, update bool) (results []tdd.Result, err error) {
	t.Helper()
	p.Write("board.json", text)
	nobody := func() (tdd.Reviewer, error) { return tdd.Reviewer{}, errNoReviewer }
	imported, err := p.Board.ImportPaths(t.Context(), []string{p.Path("board.json")}, tdd.Intake{Update: update, Confirm: nobody})
	for _, s := range imported {
		results = append(results, s.Result)
	}
	return results, err
}

func TestAnExportImportsWhole(t *testing.T) {
	p := running(t)
	_, err := p.Reviewer.Accept(t.Context(), p.StoryAt(story.Review), story.Finish, nil)
	p.Must(err)
	p.Add("Not begun")
	id := p.StoryAt(story.TDDStart)
	propose(t, p, id, "tests/latin1.sh", "echo caf\xe9; false\n")
	text := exported(t, p)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	p.Must(err)

	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), wide} {
		other := tddtest.New(t)
		results, err := restoreFrom(t, other, saved, false)
		p.Must(err)
		same(t, "results", results, tdd.Added, tdd.Added, tdd.Added)
		same(t, "export", []string{exported(t, other)}, text)
	}

	_, err = p.Board.Reject(t.Context(), id, nil, "No", "ada")
	p.Must(err)
	results, err := restoreFrom(t, p, text, false)
	p.Must(err)
	same(t, "results", results, tdd.Unchanged, tdd.Kept, tdd.Unchanged)
	_, err = restoreFrom(t, p, text, true)
	p.Must(err)
	same(t, "export", []string{exported(t, p)}, text)
}

func TestAnImportForgesNoDecisionAndStoresNoNonsense(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.TestsApproved)
	text := exported(t, p)
	other := tddtest.New(t)
	for _, c := range []struct{ old, new, why string }{
		{`"lane": "Current"`, `"lane": "Limbo"`, "Limbo"},
		{`"workflow_stage": "tests_approved"`, `"workflow_stage": "review"`, "do not fit"},
		{`"commit": "`, `"commit": "--all`, "malformed"},
		{tddtest.TestPath, "../greet.sh", "malformed"},
		{`"test_runs": []`, `"test_runs": [{"at": "Proposal", "result": "failed"}]`, "no run is at"},
		{id, "a b", "malformed"},
		{`"schema": 1`, `"schema": 7`, "schema 7"},
		{`": "IyEv`, `": "IyEw`, "altered"},
		{text, text[:len(text)/2], "unexpected end"},
		{text, `{"name": "shop"}`, "lacks"},
	} {
		if _, err := restoreFrom(t, other, strings.ReplaceAll(text, c.old, c.new), false); err == nil || !strings.Contains(err.Error(), c.why) {
			t.Errorf("%s gave %v, want %q", c.new, err, c.why)
		}
	}
	_, err := other.Board.OfferKey(t.Context(), "k")
	p.Must(err)
	if _, err := restoreFrom(t, other, text, false); !errors.Is(err, errNoReviewer) {
		t.Errorf("an approval came in without a reviewer: %v", err)
	}
	if stories, _ := other.Board.Stories(t.Context(), ""); len(stories) > 0 {
		t.Errorf("it stored %v", stories)
	}
}

func TestAnExportOfTheFirstReleaseImports(t *testing.T) {
	p := running(t)
	_, err := p.Board.ImportPaths(t.Context(), []string{"store/testdata/v1/export.json"}, tdd.Intake{})
	p.Must(err)
	if card := cardOf(t, p, "fg2jhe"); card.Stage != story.TestsProposed || !card.Files[0].Missing {
		t.Errorf("it is in %s, with the files %v", card.Stage, card.Files)
	}
}
