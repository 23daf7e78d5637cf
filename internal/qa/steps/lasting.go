package steps

import (
	"context"
	"errors"
	"time"

	"github.com/helix-bench/helix-bench/internal/qa/browser"
)

// Lapse is a check that passed, and then did not last.
type Lapse struct {
	Call     Call
	Evidence Evidence
	Err      error
}

// mustLast reports whether what an action causes later could still make the check false.
func (c Call) mustLast() bool {
	isLimit := c.test == counts && !c.negated && c.bound != atLeast && c.bound != above
	return c.Driver().polls() && (c.assertsAbsence() || isLimit || c.lasts || c.is(neverDenied))
}

// review looks again at the checks that must last. Until the last look, a page that cannot be read is no lapse.
func (w *World) review(ctx context.Context, isLast bool) {
	evidence := w.evidence
	defer func() { w.evidence = evidence }()
	var kept []Call
	for _, call := range w.watched {
		err := w.lookOnce(ctx, call)
		_, isRefused := errors.AsType[*browser.RefusedError](err)
		if err == nil || isRefused && !isLast {
			kept = append(kept, call)
			continue
		}
		if mismatch, ok := errors.AsType[*Mismatch](err); ok {
			mismatch.Observed += ", after the check had held for a time"
		}
		seen, err := w.conclude(ctx, call, err)
		w.lapses = append(w.lapses, Lapse{call, seen, err})
	}
	w.watched = kept
}

// Settle watches the checks that must last until the time for the last action's effect is up, and returns those that
// did not. It is for before each action, and the end. The checks in between go ahead, and so miss nothing that is brief.
func (w *World) Settle(ctx context.Context) []Lapse {
	ctx, cancel := w.withStepLimit(ctx)
	defer cancel()
	for len(w.watched) > 0 {
		isLast := pause(ctx, pollEvery) != nil || time.Now().After(w.deadline)
		w.review(ctx, isLast)
		if isLast {
			break
		}
	}
	lapses := w.lapses
	w.watched, w.lapses = nil, nil
	return lapses
}
