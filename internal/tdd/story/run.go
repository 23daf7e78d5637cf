package story

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"
)

// Moment is when the board ran a story's tests.
type Moment string

// The moments. A run that a person asks for before approval is one AtProposal.
const (
	AtProposal   Moment = "proposal"
	AtSubmission Moment = "submission"
	AtReview     Moment = "review"
)

// Result is how tests ended.
type Result string

// The results. Only Failed, which is on an assertion, is red, and only Passed is green.
const (
	Failed Result = "failed"
	Passed Result = "passed"
	// Broken is for tests that did not build, or crashed.
	Broken Result = "broken"
	NotRun Result = "not-run"
)

// TestRun is one run of the proposed tests, by the board.
type TestRun struct {
	At     Moment    `json:"at"`
	Result Result    `json:"result"`
	Detail string    `json:"detail"`
	When   time.Time `json:"when"`
	// Commit is what they ran on. At a proposal, uncommitted work is laid over it.
	Commit string `json:"commit"`
	// Proposal identifies the files that ran.
	Proposal string     `json:"proposal"`
	Tests    List[Case] `json:"tests"`
	// Commands are the lines that ran the files, without secrets.
	Commands []string `json:"commands,omitempty"`
	// Output is the end of the commands and what they printed, without secrets.
	Output string `json:"output"`
}

// Case is one test of a run. It has no name if its file is a script, or could not be run.
type Case struct {
	File   string `json:"file"`
	Name   string `json:"name,omitempty"`
	Result Result `json:"result"`
	// Detail is worded to follow its name.
	Detail string `json:"detail"`
}

// Proposal identifies the paths and the contents of the proposed files.
func (s *Story) Proposal() string {
	hash := sha256.New()
	for _, test := range s.Tests {
		fmt.Fprintf(hash, "%q %s\n", test.Path, test.Digest)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// ProposalRun returns the latest run before approval in which the present tests failed, or else the latest of them, or nil.
// A failure stops counting once they have been run with other commands.
func (s *Story) ProposalRun() (found *TestRun) {
	proposal := s.Proposal()
	for i, run := range s.TestRuns {
		keepsRed := found != nil && found.Result == Failed && run.Result != Failed && !found.differsFrom(run)
		if run.At == AtProposal && run.Proposal == proposal && !keepsRed {
			found = &s.TestRuns[i]
		}
	}
	return found
}

// CommitRun returns the latest run of the present tests on the submitted commit, or nil.
func (s *Story) CommitRun() *TestRun { return s.RunOn(s.Submitted()) }

// RunOn returns the latest run of the present tests on a commit, after their approval, or nil.
func (s *Story) RunOn(commit string) (found *TestRun) {
	proposal := s.Proposal()
	for i, run := range s.TestRuns {
		if run.At != AtProposal && run.Proposal == proposal && run.Commit == commit {
			found = &s.TestRuns[i]
		}
	}
	return found
}

// differsFrom is false if either run has no commands on record.
func (r TestRun) differsFrom(other TestRun) bool {
	return len(r.Commands) > 0 && len(other.Commands) > 0 && !slices.Equal(r.Commands, other.Commands)
}

// UnapprovedCommands returns the commands of a run that the present tests were never run with before their approval.
func (s *Story) UnapprovedCommands(run TestRun) []string {
	proposal := s.Proposal()
	var approved []string
	for _, earlier := range s.TestRuns {
		if earlier.At == AtProposal && earlier.Proposal == proposal {
			approved = append(approved, earlier.Commands...)
		}
	}
	if len(approved) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(run.Commands), func(line string) bool { return slices.Contains(approved, line) })
}
