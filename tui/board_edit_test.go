//go:build unix

package tui

import (
	"testing"

	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

func TestBoardEditKeepsTheFieldsThatWereNotTypedIn(t *testing.T) {
	const criteria = "- It bows\n\t- low\x1b \u202e"
	p := tddtest.New(t)
	s, err := p.Board.Add(t.Context(), story.Draft{Title: "Bow", Criteria: criteria, Context: "ab"}, story.Backlog, "ada")
	p.Must(err)
	p.Advance(s.ID, story.TestsApproved)
	openBoard(t, p).See("○ tests_approved").
		Press("e").See("Edit ").Type("ing").Press("enter").SeeMatch(`┃ Acceptance`).Press("enter").SeeMatch(`┃ Epic`).
		Press("ctrl+s").SeeNo("Edit ").See("Bowing")
	if s = p.Story(s.ID); s.Criteria != criteria || s.Stage != story.TestsApproved {
		t.Errorf("it is in %s, with the criteria %q", s.Stage, s.Criteria)
	}
}
