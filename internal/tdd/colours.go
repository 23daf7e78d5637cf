package tdd

import (
	"cmp"
	"strings"

	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// AwaitsRun reports whether the board has yet to run the tests for an approval or a finish that is due.
func (c Card) AwaitsRun(action story.Action) bool {
	lacksRed := action == story.Approve && c.Stage == story.TestsProposed && c.ProposalRun() == nil
	lacksGreen := action == story.Finish && c.Stage == story.Review && c.finalRun() == nil
	return c.settings.RunsTests() && (lacksRed || lacksGreen)
}

// finalRun returns the run that decides a finish, or nil. Tests that pass on the submitted commit must pass on a later one too.
func (c Card) finalRun() *story.TestRun {
	run := c.CommitRun()
	if run != nil && run.Result == story.Passed && c.laterCommit != "" {
		return c.RunOn(c.laterCommit)
	}
	return run
}

// Doubt says why the tests' results speak against an approval or a finish, or returns "".
// Tests that the board was told not to run raise none, unless it was told so only after their approval.
func (c Card) Doubt(action story.Action) string {
	run, sound, doubt := c.ProposalRun(), story.Failed, "the tests never failed"
	if action == story.Finish {
		run, sound, doubt = c.finalRun(), story.Passed, "the tests do not pass"
	}
	needsRun := c.settings.RunsTests() || c.Terms.RunTests
	switch {
	case run == nil && !needsRun, run != nil && run.Result == sound:
		return ""
	case run == nil && action == story.Finish:
		return "the tests have not been run on commit " + ShortHash(cmp.Or(c.laterCommit, c.Submitted()))
	case run == nil:
		return "the tests have not been run"
	}
	return doubt + " (" + run.Detail + ")"
}

// Colour is what a run of the tests shows: red before approval, and green on the submitted commit.
type Colour struct {
	// Name is "Red", "Green", "Not red" or "Not green", and Sound is true of the first two.
	Name  string
	Sound bool
	Run   story.TestRun
}

// Mark tells a sound run from another without colour.
func (c Colour) Mark() string {
	if c.Sound {
		return "✓"
	}
	return "!"
}

// Text says when the tests ran, and how they ended.
func (c Colour) Text() string { return "at " + string(c.Run.At) + ": " + c.Run.Detail }

// Colours returns the runs that count for the present tests and commit.
func (c Card) Colours() (colours []Colour) {
	add := func(run *story.TestRun, sound story.Result, name string) {
		if run == nil {
			return
		}
		if run.Result != sound {
			name = "Not " + strings.ToLower(name)
		}
		colours = append(colours, Colour{name, run.Result == sound, *run})
	}
	if !c.hasOldPlan() {
		add(c.ProposalRun(), story.Failed, "Red")
	}
	if c.Stage == story.Review || c.Lane == story.Done {
		add(cmp.Or(c.finalRun(), c.CommitRun()), story.Passed, "Green")
	}
	return colours
}
