package tdd

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/project/testrun"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// recordRun adds a run to a story that an agent has just handed over, unless the board is to run none.
func (b *Board) recordRun(ctx context.Context, s *story.Story, work *branch, at story.Moment) error {
	if !b.settings.TDD.RunsTests() {
		return nil
	}
	from, err := work.sourceFor(ctx, s)
	if err != nil {
		return err
	}
	s.TestRuns = append(s.TestRuns, b.runProposed(ctx, s, work, from, at, io.Discard))
	// Tests that are amended after an approval may pass on the code that it allowed. They must fail without it.
	if at == story.AtProposal && s.ProposalRun().Result == story.Passed && s.Last(story.Approve).Action != "" {
		changed, err := work.changed(ctx)
		if err != nil {
			return err
		}
		_, otherTests := partition(changed, s.TestPaths, b.testGlobs(work.repo))
		run := b.runProposed(ctx, s, work, source{work.repo, work.base, union(s.TestPaths, otherTests)}, at, io.Discard)
		run.Detail = "without the story's code, " + run.Detail
		s.TestRuns = append(s.TestRuns, run)
	}
	return ctx.Err()
}

// runAgain runs the proposed tests for a person. The run is recorded if the story waits at a checkpoint.
// If they pass on the submitted commit and the branch has gone on since, they are run on its tip too.
func (b *Board) runAgain(ctx context.Context, card Card, output io.Writer) (story.TestRun, error) {
	s := &card.Story
	work := b.branchOf(ctx, s)
	from, err := work.sourceFor(ctx, s)
	if err != nil {
		return story.TestRun{}, err
	}
	at := story.AtReview
	if s.Stage == story.TestsProposed {
		at = story.AtProposal
	}
	run := b.runProposed(ctx, s, work, from, at, output)
	if card.laterCommit != "" && run.Result == story.Passed && ctx.Err() == nil {
		if err := b.keepRun(ctx, s, run); err != nil {
			return run, err
		}
		run = b.runProposed(ctx, s, work, source{repo: work.repo, commit: card.laterCommit}, at, output)
		run.Detail = "on the later commit " + ShortHash(card.laterCommit) + ", " + run.Detail
	}
	if ctx.Err() != nil || !s.Stage.Checkpoint() {
		return run, ctx.Err()
	}
	return run, b.keepRun(ctx, s, run)
}

func (b *Board) keepRun(ctx context.Context, s *story.Story, run story.TestRun) error {
	_, err := b.store.Change(ctx, s.ID, func(stored *story.Story) error {
		stored.TestRuns = append(stored.TestRuns, run)
		return nil
	})
	return err
}

// sourceFor returns the submitted commit of a story in review, and otherwise the branch with its uncommitted work.
func (w *branch) sourceFor(ctx context.Context, s *story.Story) (source, error) {
	if s.Stage == story.Review {
		return source{repo: w.repo, commit: s.Submitted()}, nil
	}
	from := source{repo: w.repo, commit: w.tip}
	if !w.checkedOut {
		return from, nil
	}
	uncommitted, err := w.uncommitted(ctx)
	from.overlay = union(uncommitted, s.TestPaths)
	return from, err
}

// keptOutput is how many bytes of the end of a run's output are stored.
const keptOutput = 4 << 10

func (b *Board) runProposed(ctx context.Context, s *story.Story, work *branch, from source, at story.Moment, out io.Writer) story.TestRun {
	var tail tailWriter
	safe := &safeWriter{out: &tail, secrets: secrets()}
	files, err := b.runFiles(ctx, s, from, io.MultiWriter(out, safe))
	safe.endLine()
	run := story.TestRun{
		At: at, Result: story.NotRun, When: story.Now(), Commit: from.commit, Proposal: s.Proposal(),
		Output: strings.ToValidUTF8(tail.text, ""),
	}
	if err != nil {
		run.Detail = "the tests never ran: " + printable.Clip(err.Error(), 400)
		return run
	}
	var verdicts []testrun.Verdict
	for _, file := range files {
		if file.command != "" {
			run.Commands = append(run.Commands, safe.secrets.Text(file.command))
		}
		if file.failure != "" {
			verdicts = append(verdicts, testrun.NotRun)
			run.Tests = append(run.Tests, story.Case{File: file.path, Result: story.NotRun, Detail: file.failure})
			continue
		}
		for _, test := range counted(file, work.oldTests(ctx, file.path), ranAtProposal(s, file.path, at)) {
			result, detail := resultOf(test.Verdict, at)
			verdicts = append(verdicts, test.Verdict)
			run.Tests = append(run.Tests, story.Case{File: file.path, Name: safe.secrets.Text(test.Name), Result: result, Detail: detail})
		}
	}
	run.Result, _ = resultOf(decisive(verdicts), at)
	run.Detail = describe(run.Tests, run.Result)
	if other := s.UnapprovedCommands(run); at != story.AtProposal && run.Result == story.Passed && len(other) > 0 {
		run.Result = story.NotRun
		run.Detail = "the test command has changed since the approval, to `" + printable.Clip(other[0], 200) +
			"`; restore it, or have the tests proposed again"
	}
	return run
}

type tailWriter struct{ text string }

func (w *tailWriter) Write(data []byte) (int, error) {
	w.text += string(data)
	w.text = w.text[max(0, len(w.text)-keptOutput):]
	return len(data), nil
}

// oldTests names the tests that a file had before the story.
func (w *branch) oldTests(ctx context.Context, path string) []string {
	text, _ := w.repo.Blob(ctx, w.base+":"+path) // a new file had none
	return testrun.Declared(path, text)
}

// ranAtProposal names the tests of a file that failed or passed before their approval.
func ranAtProposal(s *story.Story, path string, now story.Moment) (names []string) {
	run := s.ProposalRun()
	if run == nil || now == story.AtProposal {
		return nil
	}
	for _, test := range run.Tests {
		if test.File == path && test.Name != "" && (test.Result == story.Failed || test.Result == story.Passed) {
			names = append(names, test.Name)
		}
	}
	return names
}

// counted returns the tests of a file that decide a run. One that is older than the story may be
// empty or skipped, unless it ran at the proposal or is all that the story has to show.
// Tests that ran at the proposal and have since disappeared count as not run.
func counted(file fileRun, old, ran []string) []testrun.Case {
	hasOwn := len(ran) > 0 || slices.ContainsFunc(file.cases, func(test testrun.Case) bool {
		return !slices.Contains(old, test.Name) || test.Verdict == testrun.Failed
	})
	var cases []testrun.Case
	var names []string
	for _, test := range file.cases {
		names = append(names, test.Name)
		isIdle := test.Verdict == testrun.Empty || test.Verdict == testrun.NotRun && !slices.Contains(ran, test.Name)
		if !isIdle || !hasOwn || !slices.Contains(old, test.Name) {
			cases = append(cases, test)
		}
	}
	// A name may hold a value that the code gives, so another name alone is no loss.
	if len(names) < len(ran) {
		for _, name := range without(ran, names) {
			cases = append(cases, testrun.Case{Name: name, Verdict: testrun.NotRun})
		}
	}
	return cases
}

// decisive returns the verdict that stands for a whole run.
func decisive(verdicts []testrun.Verdict) testrun.Verdict {
	for _, verdict := range []testrun.Verdict{
		testrun.Broken, testrun.Failed, testrun.Crashed, testrun.Mixed, testrun.NotRun, testrun.Empty, testrun.Passed,
	} {
		if slices.Contains(verdicts, verdict) {
			return verdict
		}
	}
	return testrun.NotRun
}

// resultOf puts a verdict in a story's words. An empty test passes at a proposal, which is not red, and is never green.
func resultOf(verdict testrun.Verdict, at story.Moment) (_ story.Result, detail string) {
	switch {
	case verdict == testrun.Failed:
		return story.Failed, "failed on an assertion"
	case verdict == testrun.Passed:
		return story.Passed, "passed"
	case verdict == testrun.Broken:
		return story.Broken, "did not build or load"
	case verdict == testrun.Crashed:
		return story.Broken, "crashed before any assertion failed"
	case verdict == testrun.Mixed:
		return story.Broken, "passed in a run that failed"
	case verdict == testrun.Empty && at == story.AtProposal:
		return story.Passed, "passed with an empty body"
	case verdict == testrun.Empty:
		return story.NotRun, "ran nothing but an empty body"
	}
	return story.NotRun, "never ran (skipped, filtered out or not found)"
}

// describe names the tests by how they ended, beginning with those that gave the run its result.
func describe(tests []story.Case, result story.Result) string {
	var first, rest []string
	names := map[string][]string{}
	for _, test := range tests {
		switch {
		case names[test.Detail] != nil:
		case test.Result == result:
			first = append(first, test.Detail)
		default:
			rest = append(rest, test.Detail)
		}
		names[test.Detail] = append(names[test.Detail], printable.Clip(cmp.Or(test.Name, test.File), 80))
	}
	parts := slices.Concat(first, rest)
	for i, detail := range parts {
		parts[i] = list(names[detail]) + " " + detail
	}
	return cmp.Or(strings.Join(parts, "; "), "no test ran")
}
