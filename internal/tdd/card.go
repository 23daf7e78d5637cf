package tdd

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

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
	// Worktree is where the branch is checked out, if it is.
	Worktree      story.Optional `json:"worktree"`
	BranchMissing bool           `json:"branch_missing"`

	// driftAtTip says how the branch of a story in review differs from Files.
	driftAtTip []string
}

// File is the content of a test file.
type File struct {
	Path string `json:"path"`
	// Text is empty for a binary file.
	Text   string `json:"text"`
	Binary bool   `json:"binary,omitempty"`
}

// Shown is the text, or says why there is none.
func (f File) Shown() string {
	switch {
	case f.Binary:
		return "(a binary file)"
	case strings.TrimSpace(f.Text) == "":
		return "(an empty file)"
	}
	return f.Text
}

// Card returns a story's card.
func (b *Board) Card(ctx context.Context, id string) (Card, error) {
	s, err := b.Story(ctx, id)
	if err != nil {
		return Card{}, err
	}
	contents, err := b.store.Contents(ctx, s.Tests)
	if err != nil {
		return Card{}, err
	}
	card := Card{Story: s}
	for i, data := range contents {
		file := File{Path: s.Tests[i].Path, Binary: textfile.IsBinary(data)}
		if !file.Binary {
			file.Text = textfile.Decode(data)
		}
		if line := textfile.Undecodable(data); line > 0 && !file.Binary {
			card.Undecodable = append(card.Undecodable, fmt.Sprintf("%s:%d: %s", file.Path, line, textfile.OtherEncoding))
		}
		card.Files = append(card.Files, file)
	}
	if s.Plan != "" {
		card.Unmentioned = testplan.Unmentioned(s.Criteria, string(s.Plan))
	}
	err = b.inspect(ctx, &card)
	return card, err
}

// inspect fills in the fields that come from git and the working tree.
func (b *Board) inspect(ctx context.Context, card *Card) error {
	if card.Stage == story.None {
		return nil
	}
	work := b.branchOf(ctx, &card.Story)
	if work.checkedOut {
		card.Worktree = story.Optional(work.repo)
	}
	card.BranchMissing = work.tip == ""
	if card.BranchMissing || card.Stage == story.TDDStart {
		return nil
	}
	changed, err := work.changed(ctx)
	if err != nil {
		return err
	}
	source, otherTests := partition(changed, card.TestPaths, b.testGlobs(work))
	card.OtherTests = otherTests
	if work.checkedOut {
		card.Drift = driftOnDisk(work.repo, &card.Story)
		card.OldTests = slices.DeleteFunc(slices.Clone(card.TestPaths), func(path string) bool { return slices.Contains(changed, path) })
	}
	switch {
	case card.Stage == story.TestsProposed && work.checkedOut:
		card.EarlySource = source
	case card.Stage == story.Review:
		work.base = card.Submitted()
		if card.Unsubmitted, err = work.changed(ctx); err == nil {
			card.driftAtTip, err = driftInCommit(ctx, work.repo, work.tip, &card.Story)
		}
	}
	return err
}

// Allows is Story.Allows, and also refuses to approve files that changed after they were proposed,
// since the person may have read either version, or to finish a branch whose tip has other tests.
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
	}
	return nil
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
	if c.Stage == story.TDDStart || c.Stage == story.None && c.Lane != story.Done {
		return nil // any plan is an old one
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
		{"Tests that cannot be shown exactly", c.Undecodable},
		{"Criteria that the plan does not mention", c.Unmentioned},
		{"Source changed before approval", c.EarlySource},
		{"Tests changed outside the proposal", c.OtherTests},
		{"Proposed files that the branch did not change", c.OldTests},
		{"The working tree was not checked", unchecked},
	}, func(w Warning) bool { return len(w.Items) == 0 })
}
