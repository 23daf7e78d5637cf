package tdd_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

func TestThePersonIsNotifiedOncePerHandover(t *testing.T) {
	const title = "$(touch run) `touch run` \"; touch run #"
	settings := withoutRuns()
	settings.TDD.Notify = `echo "$HELIX_BENCH_STAGE $HELIX_BENCH_TITLE" >>.git/told; grep -q "$HELIX_BENCH_STORY"`
	p := project(t).With(settings)
	id := p.Add(title)
	p.Advance(id, story.TestsProposed)
	propose(t, p, id, tddtest.TestPath, tddtest.Test)
	p.Advance(id, story.Review)
	told, err := os.ReadFile(p.Path(".git/told"))
	p.Must(err)
	same(t, "told", strings.Split(string(told), "\n"), "tests_proposed "+title, "review "+title, "")
	if s := p.Story(id); s.Last(story.Notify).Note != "" || strings.Contains(p.Git("ls-files"), "run") {
		t.Errorf("the title was run, or the command failed:\n%s", s.LogText())
	}
}

func TestAFailedNotificationIsLoggedAndUndoesNothing(t *testing.T) {
	settings := withoutRuns()
	settings.TDD.Notify = "echo no display; exit 4"
	p := project(t).With(settings)
	s := p.Story(p.StoryAt(story.TestsProposed))
	same(t, "note", []string{s.Last(story.Notify).Note}, "tdd.notify failed: exit code 4: no display")
}

func TestTheAgentWaitsForADecision(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.TDDStart)
	wait := func(timeout time.Duration, meanwhile func(), want tdd.Decision) {
		t.Helper()
		decided := make(chan tdd.Decision)
		go func() {
			_, decision, err := p.Agent.Wait(t.Context(), id, timeout)
			if err != nil {
				t.Error(err)
			}
			decided <- decision
		}()
		meanwhile()
		same(t, "decision", []tdd.Decision{<-decided}, want)
	}
	reject := func() {
		_, err := p.Board.Reject(t.Context(), id, nil, "More", "ada")
		p.Must(err)
	}
	wait(time.Hour, func() {}, tdd.Undecided)
	p.Advance(id, story.TestsProposed)
	wait(time.Millisecond, func() {}, tdd.Pending)
	wait(time.Hour, reject, tdd.Rejected)
	p.Advance(id, story.TestsProposed)
	wait(time.Hour, func() { p.Advance(id, story.TestsApproved) }, tdd.Approved)
	p.Advance(id, story.Review)
	wait(time.Hour, func() {
		_, err := p.Reviewer.Accept(t.Context(), id, story.Finish, nil)
		p.Must(err)
	}, tdd.Finished)
}
