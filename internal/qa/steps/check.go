package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

const (
	pollEvery = 100 * time.Millisecond
	// steadyFor is how long an absence has to last, since what an action causes may be on its way.
	steadyFor = 400 * time.Millisecond
)

// Evidence is what a tool showed us.
type Evidence struct {
	Tool string `json:"tool"`
	Text string `json:"text"`
	// Brief is the value that a check saw.
	Brief string `json:"seen,omitempty"`
}

// Mismatch means that the app did not do what the story says. Any other error
// of a step means that nobody could tell.
type Mismatch struct{ Expected, Observed string }

func (m *Mismatch) Error() string { return "expected " + m.Expected + "; observed " + m.Observed }

// sight is one look at a subject.
type sight struct {
	// what names the subject, as in: the header "ETag".
	what string
	text string
	// aliases are other spellings of text that count as equal to it.
	aliases []string
	// flows marks text for people, in which a line break is the same as a space.
	flows bool
	json  *node
	rows  *int
	// null marks a JSON or SQL null, whose text is only its name.
	null bool
	// holds is whether the subject exists, or the verdict of one that gives its own.
	holds bool
	// unreadable, unless empty, is why no test of the subject can pass.
	unreadable string
	// doubt, unless empty, is why it proves nothing that something is absent.
	doubt    string
	evidence Evidence
}

// check looks until the test passes or the time is up. Only the last look decides.
func (w *World) check(ctx context.Context, call Call) (Evidence, error) {
	var since time.Time
	for {
		began := time.Now()
		seen, err := call.definition.look(w, ctx, call)
		if err == nil && call.test == counts && !call.inLines {
			seen = seen.asList(call.Driver())
		}
		if err == nil {
			seen.evidence.Brief, err = w.observation(call, seen), w.verdict(call, seen)
		}
		_, mismatch := errors.AsType[*Mismatch](err)
		switch {
		case !call.definition.waits, err != nil && (!mismatch || began.After(w.deadline)):
			return seen.evidence, err
		case err != nil:
			since = time.Time{}
		case !call.deniesSomething(), !since.IsZero() && began.Sub(since) >= min(steadyFor, w.settings.Wait):
			return seen.evidence, nil
		case since.IsZero():
			since = began
		}
		if err := pause(ctx, pollEvery); err != nil {
			return seen.evidence, err
		}
	}
}

// asList has the entries of a text that is JSON counted, and not its lines.
// Outside HTTP, an object may be one entry of a stream that has one on each line.
func (s sight) asList(from Driver) sight {
	document, err := parseJSON(s.text)
	if err != nil || s.json != nil || s.rows != nil || !document.isComposite() || from != HTTP && !document.isList() {
		return s
	}
	if s.json = &document; !document.isList() {
		s.unreadable = "a JSON object, which is not a list"
	}
	return s
}

// deniesSomething reports whether the check would pass on nothing at all.
func (c Call) deniesSomething() bool {
	if c.test == isEmpty || c.test == counts && sameNumber(c.text("value"), "0") {
		return !c.negated
	}
	return c.negated != c.definition.steady
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

func (w *World) verdict(call Call, seen sight) error {
	want := call.values["value"]
	mismatch := &Mismatch{Expected: w.expectation(call, seen.what), Observed: w.observation(call, seen)}
	switch {
	case seen.unreadable != "":
		mismatch.Observed = seen.unreadable
		return mismatch
	case !seen.holds && call.test != exists && call.test != holds:
		return mismatch
	}
	switch passed, err := call.test.judge(seen, want, call.negated); {
	case err != nil:
		mismatch.Observed += "; " + err.Error()
	case passed == call.negated:
	case call.deniesSomething() && seen.doubt != "":
		mismatch.Observed = "nothing to go by: " + seen.doubt
	default:
		return nil
	}
	return mismatch
}

func (w *World) expectation(call Call, what string) string {
	to := " to "
	if call.negated {
		to = " not to "
	}
	switch want := call.values["value"]; {
	case call.test == holds:
		return strings.Replace(what, " to ", to, 1)
	case call.test == counts:
		return what + to + "have " + want.Text + " entries"
	case call.test.compares():
		return what + to + string(call.test) + " " + w.brief(want)
	}
	return what + to + string(call.test)
}

func (w *World) observation(call Call, seen sight) string {
	text := w.brief(phrase.Value{Text: strings.TrimSpace(seen.text), Quoted: number(seen.text) == nil})
	if seen.json != nil {
		text = w.brief(phrase.Value{Text: seen.json.encoded()})
	}
	switch {
	case call.test == holds || call.test == exists && seen.rows != nil:
		return w.brief(phrase.Value{Text: seen.text})
	case !seen.holds:
		return "that " + seen.what + " does not exist"
	case call.test == counts || call.test == isEmpty && seen.rows != nil:
		return fmt.Sprintf("%d: %s", seen.size(), text)
	}
	return text
}

// brief redacts before it shortens, so that no part of a secret is left.
func (w *World) brief(value phrase.Value) string {
	text := w.Secrets.Hide(value.Text)
	if value.Quoted {
		text = strconv.Quote(text[:min(len(text), 2000)])
	}
	return cmp.Or(printable.Clip(text, 300), "nothing")
}
