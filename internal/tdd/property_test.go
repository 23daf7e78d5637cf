package tdd_test

import (
	"cmp"
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

// world plays random calls against a real board and repository. Beside them
// it keeps its own account of what a person approved, and asks git itself what
// is where, so that it shares no judgement with the code under test.
type world struct {
	*tddtest.Project
	t        *rapid.T
	id       string
	commits  []string
	proposed string
	// approved is the text for which an approval stands, or "".
	approved string
	done     bool
	reached  map[string]int
}

func TestNoReviewWithoutAStandingApproval(t *testing.T) {
	// Each call runs git, so the default is small. -rapid.checks raises it.
	if checks := flag.Lookup("rapid.checks"); checks.Value.String() == checks.DefValue {
		_ = checks.Value.Set("15")
	}
	seed, reached := project(t), map[string]int{}
	property := func(rt *rapid.T) {
		dir := t.TempDir()
		defer os.RemoveAll(dir)
		w := &world{Project: tddtest.At(rt, dir).With(withoutRuns()), t: rt, commits: []string{""}, reached: reached}
		w.Must(os.CopyFS(dir, os.DirFS(seed.Dir)))
		w.id = w.Add(tddtest.Title)
		w.Write(tddtest.TestPath, "first")
		calls := []func(){
			w.start, w.prepare, w.propose, w.approve, w.submit, w.submit, w.reject, w.finish, w.move, w.revise,
			w.write, w.write, w.remove, w.commit, w.wander,
		}
		for range 30 {
			// Half the calls push the story on, carelessly, or the later stages would be rare.
			if rapid.Bool().Draw(rt, "push on") {
				w.next()
			} else {
				rapid.SampledFrom(calls).Draw(rt, "call")()
			}
			w.check()
		}
	}
	// Sequences that never come to review, or to the two refusals, would show nothing.
	const outcomes = 3
	for round := 0; len(reached) < outcomes && round < 5 && !t.Failed(); round++ {
		rapid.Check(t, property)
	}
	if t.Log(reached); len(reached) < outcomes {
		t.Errorf("the sequences came only to %v", reached)
	}
}

func (w *world) next() {
	switch w.Story(w.id).Stage {
	case story.None:
		if w.start(); w.done {
			w.move()
		}
	case story.TDDStart:
		w.propose()
	case story.TestsProposed:
		w.maybe("submit unapproved", w.commit, w.submit)
		w.approve()
	case story.Review:
		if w.finish(); !w.done {
			w.reject()
		}
	default:
		w.maybe("edit before committing", w.write)
		w.commit()
		w.maybe("edit after committing", w.write)
		w.submit()
	}
}

func (w *world) maybe(label string, calls ...func()) {
	if rapid.Bool().Draw(w.t, label) {
		for _, call := range calls {
			call()
		}
	}
}

func (w *world) check() {
	s := w.Story(w.id)
	if (s.Lane == story.Done) != w.done || !w.done && s.Stage.Approved() != (w.approved != "") {
		w.Fatalf("the story is in %s, while done is %v and the approved text is %q", s.Place(), w.done, w.approved)
	}
}

// granted fails on any error other than a refusal.
func (w *world) granted(_ story.Story, err error) bool {
	if story.FaultOf(err) == 0 {
		w.Must(err)
	}
	return err == nil
}

func (w *world) onDisk() string {
	data, _ := os.ReadFile(w.Path(tddtest.TestPath))
	return string(data)
}

func (w *world) start() {
	s, _, err := w.Agent.Start(w.t.Context(), w.id, rapid.SampledFrom(story.Prefixes()).Draw(w.t, "prefix"))
	if granted := w.granted(s, err); granted && w.done {
		w.Fatalf("a story in Done was started")
	} else if w.done {
		w.reached["refused in Done"]++
	}
}

func (w *world) prepare() { w.granted(w.Agent.Prepare(w.t.Context(), w.id)) }

func (w *world) propose() {
	if w.granted(w.Agent.Propose(w.t.Context(), w.id, tddtest.Plan, []string{tddtest.TestPath})) {
		w.proposed, w.approved = w.onDisk(), ""
	}
}

func (w *world) approve() {
	if w.granted(w.Reviewer.Accept(w.t.Context(), w.id, story.Approve, nil)) {
		w.approved = w.proposed
	}
}

func (w *world) submit() {
	commit := ""
	if rapid.Bool().Draw(w.t, "name a commit") {
		commit = rapid.SampledFrom(w.commits).Draw(w.t, "commit")
	}
	s, err := w.Agent.Submit(w.t.Context(), w.id, commit, "")
	if !w.granted(s, err) {
		if w.approved != "" && s.Stage != story.Review && !w.done {
			w.reached["refused after approval"]++
		}
		return
	}
	w.reached["review"]++
	commit = cmp.Or(commit, "HEAD")
	w.Git("merge-base", "--is-ancestor", commit, string(s.Branch))
	if committed := w.Git("show", commit+":"+tddtest.TestPath); w.approved == "" || w.onDisk() != w.approved || committed != w.approved {
		w.Fatalf("in review with %q approved, %q on disk and %q committed", w.approved, w.onDisk(), committed)
	}
}

func (w *world) reject() { w.granted(w.Board.Reject(w.t.Context(), w.id, nil, "No.", "ada")) }

func (w *world) finish() {
	before := w.Story(w.id).Stage
	if w.granted(w.Reviewer.Accept(w.t.Context(), w.id, story.Finish, nil)) {
		if w.done = true; before != story.Review {
			w.Fatalf("finished from %s", before)
		}
	}
}

func (w *world) move() {
	before, lane := w.Story(w.id).Lane, rapid.SampledFrom(story.Lanes()).Draw(w.t, "lane")
	if w.granted(w.Board.Move(w.t.Context(), w.id, lane, "ada")) && lane != before {
		w.approved, w.done = "", false
	}
}

func (w *world) revise() {
	if w.granted(w.Board.Edit(w.t.Context(), w.id, func(d *story.Draft) { d.Criteria += "\n- More" }, "ada")) {
		w.approved = ""
	}
}

func (w *world) write() {
	if w.onDisk() == "first" {
		w.Write(tddtest.TestPath, "second")
	} else {
		w.Write(tddtest.TestPath, "first")
	}
}

func (w *world) remove() { w.Must(os.RemoveAll(w.Path(tddtest.TestPath))) }

func (w *world) commit() { w.commits = append(w.commits, w.Commit()) }

func (w *world) wander() { w.Git("switch", "--force-create", "elsewhere") }
