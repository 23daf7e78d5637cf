package sweep

import (
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/judge"
	"github.com/helix-bench/helix-bench/recordings"
)

// Phase is how far a run or a cell has come.
type Phase string

// The phases. A cell that takes no turn, such as a blocked one, is only ever Done.
const (
	// Begun is reported once, when the run is on disk.
	Begun Phase = "begun"
	// Probing and Probed are about a runtime's preflight.
	Probing   Phase = "probing"
	Probed    Phase = "probed"
	Staging   Phase = "staging"
	Running   Phase = "running"
	Verifying Phase = "verifying"
	// Waiting is the pause before a cell that met a limit or an outage is tried again.
	Waiting Phase = "waiting"
	Done    Phase = "done"
	// Judging and Judged are about an unsure check, once all cells are done.
	Judging Phase = "judging"
	Judged  Phase = "judged"
)

// Progress is an update from a run. A result is stored before it is reported, so
// an observer may drop updates.
type Progress struct {
	Recording *recordings.Recording
	Phase     Phase
	Key       recordings.Key
	// Event, while Running, is what the runtime has just said or done.
	Event *outcome.Event
	// Work, while Running, holds the prompt, the start tree, and the workspace
	// as it now is. It is reported at the start, and then on each change if Live is set.
	Work *recordings.Work
	// Cell is set when Probed, Waiting or Done.
	Cell recordings.Cell
	// Wait is the length of the pause.
	Wait time.Duration
	// Note says what the judge is asked, or what came of it.
	Note string
}

// RunOptions say how a sweep is started and watched.
type RunOptions struct {
	// Consent is the user's agreement to spend tokens.
	Consent bool
	// Observe is never called twice at once, and must return promptly. It may be nil.
	Observe func(Progress)
	// Live watches each workspace for changes.
	Live bool
	// Judge, unless nil, is asked about each unsure check.
	Judge *judge.Judge

	// budget, unless nil, takes the place of the sweep's own.
	budget *budgetTracker
}
