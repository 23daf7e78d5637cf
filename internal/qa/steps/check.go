package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/browser"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

const pollEvery = 100 * time.Millisecond

// Evidence is what a tool showed us.
type Evidence struct {
	Tool string `json:"tool"`
	Text string `json:"text"`
	// Brief is the value that a check saw.
	Brief string `json:"seen,omitempty"`
	// Screenshot is the path of a picture of the page at a failure. A step's result shows it.
	Screenshot string `json:"-"`
}

// Mismatch means that the app did not do what the story says. Any other error
// of a step means that it could not be judged.
type Mismatch struct{ Expected, Observed string }

func (m *Mismatch) Error() string { return "expected " + m.Expected + "; observed " + m.Observed }

// observation is one look at a subject.
type observation struct {
	// what names the subject, as in: the header "ETag".
	what string
	text string
	// aliases are other spellings of text that count as equal to it.
	aliases []string
	// isProse marks text for people, in which a line break is the same as a space.
	isProse bool
	json    *node
	rows    *int
	// null marks a JSON or SQL null, whose text is only its name.
	null bool
	// holds is whether the subject exists, or the verdict of one that gives its own.
	holds bool
	// garbled marks text that could not be fully decoded, and secret a value that must not be shown.
	garbled, secret bool
	// unreadable, unless empty, is why no test of the subject can pass.
	unreadable string
	// doubt, unless empty, is why it proves nothing that something is absent.
	doubt string
}

func decode(data string) (text string, garbled bool) {
	return textfile.Decode(data), textfile.Undecodable(data) > 0
}

// mayHide reports whether garbled text may hold a value that was not found in it.
func (s observation) mayHide(value string) bool {
	isASCII := utf8.RuneCountInString(value) == len(value)
	inUTF16 := s.garbled && strings.Contains(strings.ReplaceAll(s.text, "\x00", ""), value)
	return s.garbled && !strings.Contains(s.text, value) && (!isASCII || inUTF16)
}

// check looks until the test passes or the time is up. A check that must last is then watched.
func (w *World) check(ctx context.Context, call Call) error {
	for {
		began := time.Now()
		err := w.lookOnce(ctx, call)
		if err == nil && call.mustLast() {
			w.watched = append(w.watched, call)
		}
		_, isMismatch := errors.AsType[*Mismatch](err)
		_, isRefused := errors.AsType[*browser.RefusedError](err)
		if !isMismatch && !isRefused || began.After(w.deadline) || !call.Driver().polls() {
			return err
		}
		if err := pause(ctx, pollEvery); err != nil {
			return err
		}
		w.review(ctx, false)
	}
}

// lookOnce gives the verdict of one look. A page that cannot be read yet fails every test, with a RefusedError.
func (w *World) lookOnce(ctx context.Context, call Call) error {
	w.evidence = Evidence{}
	seen, err := call.definition.look(ctx, w, call)
	refused, isRefused := errors.AsType[*browser.RefusedError](err)
	switch {
	case isRefused && refused.NoList && call.Step.Kind == gherkin.Given && call.expectsNothing():
		return nil // a Given only sets the scene, and an empty list is often left out
	case isRefused && !refused.Ours:
		return errors.Join(&Mismatch{w.expectation(call, seen.what), refused.Reason}, refused)
	}
	if err == nil && call.countsEntries() {
		seen, err = seen.asList(call.Driver()), w.vouchForNoun(call)
		saysList := call.has("counted") && call.Driver() == HTTP
		if saysList && seen.unreadable == "" && seen.holds && (seen.json == nil || !seen.json.isList()) {
			seen.unreadable = "something other than a JSON list"
		}
	}
	if err != nil {
		return err
	}
	w.evidence.Brief = w.describe(call, seen)
	return w.verdict(call, seen)
}

// asList makes a count apply to the entries of a text that is JSON, and not to its lines.
// Outside HTTP an object is left as text, since it may be one line of a stream.
func (s observation) asList(from Driver) observation {
	document, _ := parseJSON(s.text)
	isCountable := document.isList() || from == HTTP && document.isComposite()
	if s.json != nil || s.rows != nil || !isCountable {
		return s
	}
	s.json = &document
	if !document.isList() {
		s.unreadable = "a JSON object, which is not a list"
	}
	return s
}

// assertsAbsence reports whether the check would pass on nothing at all.
func (c Call) assertsAbsence() bool {
	switch c.test {
	case isEmpty, isNone, isBare:
		return !c.negated
	case counts:
		want := number(c.text("value"))
		return want != nil && c.bound.allows(-want.Sign()) != c.negated
	}
	return c.negated != c.is(steady)
}

// expectsNothing reports whether the check says that there is nothing, as "the list is empty" does.
func (c Call) expectsNothing() bool { return c.state == "" && c.assertsAbsence() }

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

func (w *World) verdict(call Call, seen observation) error {
	want := call.values["value"]
	mismatch := &Mismatch{Expected: w.expectation(call, seen.what), Observed: w.evidence.Brief}
	switch {
	case seen.unreadable != "":
		mismatch.Observed = seen.unreadable
		return mismatch
	case !seen.holds && call.test != exists && call.test != holds:
		return mismatch
	}
	seen.doubt = cmp.Or(seen.doubt, w.crashDoubt())
	matched, err := call.judge(seen)
	switch {
	case err != nil:
		mismatch.Observed += "; " + err.Error()
	case !matched && seen.mayHide(want.Text):
		mismatch.Observed += "; " + textfile.OtherEncoding
	case matched == call.negated:
	case call.assertsAbsence() && seen.doubt != "":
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
	want := call.values["value"]
	switch {
	case call.test == holds:
		return strings.Replace(what, " to ", to, 1)
	case call.test == counts:
		return what + to + printable.Squeeze("have "+strings.TrimPrefix(string(call.bound), "be ")+" "+want.Text+" entries")
	case call.test.compares():
		return what + to + string(call.test) + " " + w.clip(want)
	}
	return what + to + string(call.test)
}

func (w *World) describe(call Call, seen observation) string {
	text := w.clip(phrase.Value{Text: strings.TrimSpace(seen.text), Quoted: number(seen.text) == nil})
	if seen.json != nil {
		text = w.clip(phrase.Value{Text: seen.json.encoded()})
	}
	switch {
	case call.test == holds || call.test == exists && seen.rows != nil:
		return w.clip(phrase.Value{Text: seen.text})
	case seen.secret:
		return redact.Mark
	case !seen.holds:
		return "that " + seen.what + " does not exist"
	case call.test == counts || call.test == isEmpty && seen.rows != nil:
		return fmt.Sprintf("%d: %s", seen.size(), text)
	}
	return text
}

// clip redacts before it shortens, so that no part of a secret is left.
func (w *World) clip(value phrase.Value) string {
	text := w.settings.Secrets.Hide(value.Text)
	if value.Quoted {
		text = strconv.Quote(text[:min(len(text), 2000)])
	}
	return cmp.Or(w.settings.Secrets.Clip(text[:min(len(text), 20_000)], 300), "nothing")
}
