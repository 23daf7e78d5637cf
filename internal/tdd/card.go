package tdd

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/testplan"
)

// Card is a story with all that a person should know before deciding on it.
type Card struct {
	story.Story
	// Files are the test files as they were proposed.
	Files story.List[File] `json:"proposed_files"`
	// Unmentioned are the acceptance criteria that the plan does not mention.
	Unmentioned story.List[string] `json:"unmentioned_criteria"`
	// Drift says how the working tree differs from Files.
	Drift story.List[string] `json:"changed_tests"`
	// OtherTests are tests that were added, changed or deleted, but not proposed.
	OtherTests story.List[string] `json:"other_tests_changed"`
	// OldTests are the proposed files that the branch did not change.
	OldTests story.List[string] `json:"tests_unchanged_since_branching"`
	// Unsubmitted is what differs from the commit under review, in later commits or in the working tree.
	Unsubmitted story.List[string] `json:"changed_since_submission"`
	// Undecodable names the Files that are in another encoding, and so are not shown exactly.
	Undecodable []string `json:"undecodable_tests,omitempty"`
	// Carried are the other stories whose commits the branch holds, and no trunk does.
	Carried story.List[Carried] `json:"carried_stories"`
	// Worktree is where the branch is checked out, if it is.
	Worktree      story.Optional `json:"worktree"`
	BranchMissing bool           `json:"branch_missing"`

	// driftAtTip says how the branch of a story in review differs from Files.
	driftAtTip []string
	// laterCommit is the tip of the branch of a story in review, if that is not the submitted commit. It is what gets merged.
	laterCommit string
	settings    config.TDD
}

// File is the content of a test file.
type File struct {
	Path string `json:"path"`
	// Text is empty for a binary file.
	Text   string `json:"text"`
	Binary bool   `json:"binary,omitempty"`
	// Missing is true if the story came from an export that had no copy of the file.
	Missing bool `json:"missing,omitempty"`
}

// Shown is the text, or says why there is none.
func (f File) Shown() string {
	switch {
	case f.Missing:
		return "(the board has no copy of this file; read it on the branch)"
	case f.Binary:
		return "(a binary file)"
	case strings.TrimSpace(f.Text) == "":
		return "(an empty file)"
	}
	return f.Text
}

// Card returns a story's card. The story keeps what was seen on the way, such as early source.
func (b *Board) Card(ctx context.Context, id string) (Card, error) {
	var card Card
	inspected := false
	_, err := b.store.Change(ctx, id, func(s *story.Story) (err error) {
		card, err = b.inspect(ctx, s)
		inspected = err == nil
		return err
	})
	if !inspected { // a board that cannot be written can still be read
		return Card{}, err
	}
	contents, err := b.store.Contents(ctx, card.Tests)
	for _, test := range card.Tests {
		data, stored := contents[test.Digest]
		file := File{Path: test.Path, Binary: textfile.IsBinary(data), Missing: !stored}
		if !file.Binary {
			file.Text = textfile.Decode(data)
		}
		if line := textfile.Undecodable(data); line > 0 && !file.Binary {
			card.Undecodable = append(card.Undecodable, fmt.Sprintf("%s:%d: %s", file.Path, line, textfile.OtherEncoding))
		}
		card.Files = append(card.Files, file)
	}
	if card.Plan != "" {
		card.Unmentioned = testplan.Unmentioned(card.Criteria, string(card.Plan))
	}
	return card, err
}

// Allows is Story.Allows, and also refuses to approve files that changed after they were proposed,
// since the person may have read either version, or to finish a branch whose tip has other tests.
// Where red and green are required, it refuses whatever Doubt names.
func (c Card) Allows(action story.Action) error {
	err := c.Story.Allows(action)
	switch {
	case err != nil:
		return err
	case action == story.Approve && len(c.Drift) > 0:
		return story.Refuse(story.Conflict,
			"the tests are no longer as proposed (%s); have the agent propose them again, or send the story back", list(c.Drift))
	case action == story.Finish && len(c.driftAtTip) > 0:
		return story.Refuse(story.Conflict,
			"%s no longer holds the approved tests (%s); commit them as they were, or send the story back", c.Branch, list(c.driftAtTip))
	case c.settings.Require == config.RedGreen && c.Doubt(action) != "":
		return hint.New("to run them", "story test %s", c.ID).After(story.Refuse(story.Conflict,
			"tdd.require is %s, and %s; send the story back, or run the tests again", config.RedGreen, c.Doubt(action)))
	case c.Terms.Require == config.RedGreen && c.Doubt(action) != "":
		return story.Refuse(story.Conflict,
			"tdd.require was %s at the approval, and %s; send the story back", config.RedGreen, c.Doubt(action))
	}
	return nil
}

// hasOldPlan reports whether any plan of the story is one that was sent back or given up.
func (c Card) hasOldPlan() bool {
	return c.Stage == story.TDDStart || c.Stage == story.None && c.Lane != story.Done
}

// Fact is one line at the head of a card.
type Fact struct{ Name, Value string }

// Facts returns the card's short fields that are not empty.
func (c Card) Facts() []Fact {
	approved := ""
	if c.Approval != nil {
		approved = "by " + c.Approval.Who + ", " + c.Approval.When.Local().Format(time.DateTime)
	}
	return slices.DeleteFunc([]Fact{
		{"Lane", string(c.Lane)}, {"Stage", string(c.Stage)}, {"Epic", c.Epic}, {"Source", c.Source.Path},
		{"Branch", string(c.Branch)}, {"Approved", approved}, {"Commit", ShortHash(c.Submitted())},
		{"Revision", strconv.Itoa(c.Revision)},
	}, func(f Fact) bool { return f.Value == "" })
}

// Warning is something on a card that the reviewer should consider.
type Warning struct {
	Title string
	Items []string
}

// Brief names the first few items, in at most limit characters.
func (w Warning) Brief(limit int) string { return printable.Clip(list(w.Items), limit) }

func list(items []string) string {
	const shown = 8
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}

// Warnings returns the card's warnings, the most serious first.
func (c Card) Warnings() []Warning {
	carried := Warning{Title: "Merging this branch also merges other stories"}
	for _, other := range c.Carried {
		carried.Items = append(carried.Items, other.String())
	}
	isEmpty := func(w Warning) bool { return len(w.Items) == 0 }
	if c.hasOldPlan() {
		return slices.DeleteFunc([]Warning{carried}, isEmpty)
	}
	var unchecked []string
	if c.BranchMissing {
		unchecked = []string{string(c.Branch) + " cannot be found"}
	} else if c.Worktree == "" && c.Stage != story.None {
		unchecked = []string{string(c.Branch) + " is not checked out"}
	}
	return slices.DeleteFunc([]Warning{
		{"Tests that are no longer as proposed", c.Drift},
		{"Changed since the submitted commit", c.Unsubmitted},
		carried,
		{"Tests that cannot be shown exactly", c.Undecodable},
		{"Criteria that the plan does not mention", c.Unmentioned},
		{"Source changed before approval", c.EarlySource},
		{"Tests changed outside the proposal", c.OtherTests},
		{"Proposed files that the branch did not change", c.OldTests},
		{"The working tree was not checked", unchecked},
	}, isEmpty)
}
