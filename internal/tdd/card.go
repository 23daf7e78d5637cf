package tdd

import (
	"context"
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
	// Files are the test files as they were proposed, whatever has become of them.
	Files story.List[File] `json:"proposed_files"`
	// Unmentioned are the acceptance criteria that the plan does not speak of.
	Unmentioned story.List[string] `json:"unmentioned_criteria"`
	// Drift says how the working tree departs from Files.
	Drift story.List[string] `json:"changed_tests"`
	// Others are tests that were added, changed or deleted, but not proposed.
	Others story.List[string] `json:"other_tests_changed"`
	// Old are the proposed files that the branch did not change.
	Old story.List[string] `json:"tests_unchanged_since_branching"`
	// Unsubmitted is what differs from the commit under review, in later commits or in the working tree.
	Unsubmitted story.List[string] `json:"changed_since_submission"`
	// Worktree is where the branch is checked out, if it is.
	Worktree story.Optional `json:"worktree"`
	// Gone is set when the branch of a story under way cannot be found.
	Gone bool `json:"branch_missing"`

	// recommitted says how the branch of a story in review departs from Files.
	recommitted []string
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
	card := Card{Story: s}
	contents, err := b.store.Contents(ctx, s.Tests)
	if err != nil {
		return card, err
	}
	for i, data := range contents {
		file := File{Path: s.Tests[i].Path, Binary: textfile.IsBinary(data)}
		if !file.Binary {
			file.Text = textfile.Decode(data)
		}
		card.Files = append(card.Files, file)
	}
	if s.Plan != "" {
		card.Unmentioned = testplan.Unmentioned(s.Criteria, string(s.Plan))
	}
	err = b.inspect(ctx, &card)
	return card, err
}

// inspect fills in what git and the working tree have to say.
func (b *Board) inspect(ctx context.Context, card *Card) error {
	if card.Stage == story.None {
		return nil
	}
	work := b.branchOf(ctx, &card.Story)
	if work.checkedOut {
		card.Worktree = story.Optional(work.repo)
	}
	if card.Gone = work.tip == ""; card.Gone || card.Stage == story.TDDStart {
		return nil
	}
	if work.checkedOut {
		card.Drift = driftOnDisk(work.repo, card.Tests)
	}
	changed, err := work.changed(ctx)
	if err != nil {
		return err
	}
	source, others := divide(changed, card.TestPaths, b.testGlobs(work))
	card.Others = others
	if work.checkedOut {
		card.Old = slices.DeleteFunc(slices.Clone(card.TestPaths), func(path string) bool { return slices.Contains(changed, path) })
	}
	switch {
	case card.Stage == story.TestsProposed && work.checkedOut:
		card.Early = source
	case card.Stage == story.Review:
		// Taken from the submitted commit on, this is empty for a branch that has stood still.
		work.base = card.Submitted()
		if card.Unsubmitted, err = work.changed(ctx); err == nil {
			card.recommitted, err = driftInCommit(ctx, work.repo, work.tip, card.Tests)
		}
	}
	return err
}

// Allows is Story.Allows, and also refuses to approve files that are no longer
// what was proposed: the person may have read either version. Nor is a story
// done if merging its branch would bring other tests than the approved ones.
func (c Card) Allows(action story.Action) error {
	switch err := c.Story.Allows(action); {
	case err != nil:
		return err
	case action == story.Approve && len(c.Drift) > 0:
		return story.Refuse(story.Conflict, "the tests are no longer as proposed (%s); have the agent propose them again, or send the story back", list(c.Drift))
	case action == story.Finish && len(c.recommitted) > 0:
		return story.Refuse(story.Conflict, "%s no longer holds the approved tests (%s); commit them as they were, or send the story back", c.Branch, list(c.recommitted))
	}
	return nil
}

// Fact is one line at the head of a card.
type Fact struct{ Name, Value string }

// Facts returns the card's short fields, less the empty ones.
func (c Card) Facts() []Fact {
	approved := ""
	if c.Approval != nil {
		approved = "by " + c.Approval.Who + ", " + c.Approval.When.Local().Format(time.DateTime)
	}
	return slices.DeleteFunc([]Fact{
		{"Lane", string(c.Lane)}, {"Stage", string(c.Stage)}, {"Epic", c.Epic}, {"Source", c.Source.Path},
		{"Branch", string(c.Branch)}, {"Approved", approved}, {"Commit", Short(c.Submitted())},
		{"Revision", strconv.Itoa(c.Revision)},
	}, func(f Fact) bool { return f.Value == "" })
}

// Warning is something on a card that the reviewer should weigh.
type Warning struct {
	Title string
	Items []string
}

// Brief names the first few items.
func (w Warning) Brief() string { return printable.Clip(list(w.Items), 600) }

// Warnings words the card's findings, the gravest first.
func (c Card) Warnings() []Warning {
	if c.Stage == story.TDDStart || c.Stage == story.None && c.Lane != story.Done {
		return nil // any plan is an old one
	}
	var unchecked []string
	if c.Gone {
		unchecked = []string{string(c.Branch) + " cannot be found"}
	} else if c.Worktree == "" && c.Stage != story.None {
		unchecked = []string{string(c.Branch) + " is not checked out"}
	}
	return slices.DeleteFunc([]Warning{
		{"Tests that are no longer as proposed", c.Drift},
		{"Changed since the submitted commit", c.Unsubmitted},
		{"Criteria that the plan does not mention", c.Unmentioned},
		{"Source changed before approval", c.Early},
		{"Tests changed outside the proposal", c.Others},
		{"Proposed files that the branch did not change", c.Old},
		{"The working tree was not checked", unchecked},
	}, func(w Warning) bool { return len(w.Items) == 0 })
}
