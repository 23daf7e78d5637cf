package worker

import (
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/secret"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
)

// Status is how a scenario or a step stands.
type Status string

// The statuses.
const (
	Pass Status = "pass"
	// Fail means that the app does not do what the story says.
	Fail Status = "fail"
	// Error means that it could not be judged, as when the app is down.
	Error     Status = "error"
	Undefined Status = "undefined"
	Skipped   Status = "skipped"
	Pending   Status = "pending"
	Running   Status = "running"
)

// FinalStatuses are those that a finished scenario can have.
func FinalStatuses() []Status { return []Status{Pass, Fail, Error, Undefined} }

// Result is the state of a scenario.
type Result struct {
	Name   string `json:"name"`
	Story  string `json:"story"`
	Line   int    `json:"line"`
	Golden bool   `json:"golden_path"`
	// Version changes with the scenario's steps and their meanings, so that an old result is not shown for new steps.
	Version string `json:"version"`
	Status  Status `json:"status"`
	// Message says why it did not pass.
	Message    string `json:"message,omitempty"`
	DurationMS int64  `json:"duration_ms"`
	Steps      []Step `json:"steps"`
	// App is the URL of the app, if the scenario used it and it was up.
	App string `json:"-"`
}

// Duration is how long the scenario took.
func (r Result) Duration() time.Duration { return time.Duration(r.DurationMS) * time.Millisecond }

// Is reports whether two results are of the same scenario.
func (r Result) Is(other Result) bool { return r.Story == other.Story && r.Name == other.Name }

// Step is the result of one step.
type Step struct {
	Keyword string       `json:"keyword"`
	Kind    gherkin.Kind `json:"kind"`
	Text    string       `json:"text"`
	// Attachment is the doc string or table below the step.
	Attachment string `json:"attachment,omitempty"`
	Line       int    `json:"line"`
	Status     Status `json:"status"`
	// Interpreted are the known steps that an agent translated the step into.
	Interpreted []string `json:"interpreted,omitempty"`
	// Expected and Observed are set for a mismatch, and Message for any other fault.
	Expected string           `json:"expected,omitempty"`
	Observed string           `json:"observed,omitempty"`
	Message  string           `json:"message,omitempty"`
	Evidence []steps.Evidence `json:"evidence,omitempty"`
}

func (s Step) String() string { return s.Keyword + " " + s.Text }

// Fault says in one line what went wrong, or is empty.
func (s Step) Fault() string {
	if s.Expected != "" {
		return "expected " + s.Expected + "; observed " + s.Observed
	}
	return s.Message
}

// Redacted returns a copy without the secrets that the keeper has learnt so far.
func (r Result) Redacted(secrets *secret.Keeper) Result {
	r.Message = secrets.HideStep(r.Message)
	r.Steps = slices.Clone(r.Steps)
	for i := range r.Steps {
		s := &r.Steps[i]
		s.Text, s.Attachment, s.Message = secrets.HideStep(s.Text), secrets.Hide(s.Attachment), secrets.HideStep(s.Message)
		s.Expected, s.Observed = secrets.Hide(s.Expected), secrets.Hide(s.Observed)
		s.Evidence, s.Interpreted = slices.Clone(s.Evidence), slices.Clone(s.Interpreted)
		for j := range s.Evidence {
			s.Evidence[j].Text, s.Evidence[j].Brief = secrets.Hide(s.Evidence[j].Text), secrets.Hide(s.Evidence[j].Brief)
		}
		for j := range s.Interpreted {
			s.Interpreted[j] = secrets.HideStep(s.Interpreted[j])
		}
	}
	return r
}

// Indent puts a prefix before each line.
func Indent(text, prefix string) string {
	return prefix + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+prefix) + "\n"
}
