package htmlreport

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// A transcript shows this many events, and this many bytes of each. Marked events are shown whole, wherever they are.
const (
	maxSteps    = 2000
	maxStepText = 8 << 10
)

// step is an event of a transcript.
type step struct {
	// Number counts from 1, as evidence does.
	Number int
	Kind   outcome.EventKind
	// Label is a call's tool, or what a result is.
	Label, Text string
	Failed      bool
	Annotations []annotation
}

// stepsOf takes a function that gives an event's annotations.
func stepsOf(events []outcome.Event, annotationsOf func(number int) []annotation, private scrubber) (steps []step) {
	turn := 1
	for i, event := range events {
		s := step{Number: i + 1, Kind: event.Kind, Text: event.Text, Failed: event.Failed, Annotations: annotationsOf(i + 1)}
		switch {
		case event.Kind == outcome.Call:
			s.Label = cmp.Or(event.Tool, string(event.Action))
			s.Text = strings.TrimSpace(event.Target + " " + event.Text)
		case event.Kind == outcome.User:
			turn++
			s.Label = fmt.Sprintf("The user, turn %d:", turn)
		case event.Kind == outcome.Result && event.Failed:
			s.Label = "failed"
		case event.Kind == outcome.Result:
			s.Label = "result"
		}
		isMarked := len(s.Annotations) > 0
		isBlank := strings.TrimSpace(s.Text) == "" && event.Kind != outcome.Call && !event.Failed
		if !isMarked && (isBlank || i >= maxSteps) {
			continue
		}
		// A path is hidden before the cut, which might leave half of it.
		s.Text = private.hide(s.Text)
		if !isMarked {
			s.Text = printable.Limit(s.Text, maxStepText)
		}
		steps = append(steps, s)
	}
	if rest := len(events) - maxSteps; rest > 0 {
		text := "The transcript has " + figure.Count(rest, "more event") + ". " + hint.New("To play them all", "runs replay RUN SCENARIO").Published()
		steps = append(steps, step{Kind: outcome.Note, Text: text})
	}
	return steps
}
