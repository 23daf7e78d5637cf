package worker

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/bees"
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
func FinalStatuses() []Status { return []Status{Pass, Fail, Error, Undefined, Skipped} }

// Result is the state of a scenario.
type Result struct {
	Name   string   `json:"name"`
	Story  string   `json:"story"`
	Line   int      `json:"line"`
	Golden bool     `json:"golden_path"`
	Tags   []string `json:"tags,omitempty"`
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
	// Screenshot is the path of a picture of the page when the step did not pass.
	Screenshot string `json:"screenshot,omitempty"`
}

func (s Step) String() string { return s.Keyword + " " + s.Text }

// Fault says in one line what went wrong, or is empty.
func (s Step) Fault() string {
	if s.Expected != "" {
		return "expected " + s.Expected + "; observed " + s.Observed
	}
	return s.Message
}

// setStatus gives a scenario the status of a step. The first step with that status supplies the message.
func (r *Result) setStatus(status Status, step Step) {
	if r.Status != status {
		r.Status, r.Message = status, fmt.Sprintf("%s:%d: %s", r.Story, step.Line, step.Fault())
	}
}

func (r *Result) skipRest() {
	for i, step := range r.Steps {
		if step.Status == Pending {
			r.Steps[i].Status = Skipped
		}
	}
}

func (r Result) firstFailure() int {
	return slices.IndexFunc(r.Steps, func(s Step) bool { return s.Status == Fail })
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

// Ref ties an issue to its scenario, in the repository with this name.
func (r Result) Ref(repository string) string {
	return repository + "/" + r.Story + "#" + printable.Line(r.Name)
}

// Request asks for an issue about a failed scenario. The result must already be redacted.
func (r Result) Request(repository string) bees.Request {
	first := r.firstFailure()
	issue := bees.Issue{
		Title:       printable.Line(fmt.Sprintf("qa: %s — %s", printable.Clip(r.Name, 200), printable.Clip(r.Steps[first].Text, 120))),
		ExternalRef: r.Ref(repository), Priority: 3, Labels: []string{"qa", "edge"},
	}
	if r.Golden {
		issue.Priority, issue.Labels[1] = 2, "golden-path"
	}
	const bodyLimit = 60_000 // within what one argument of a program may hold
	body := r.body(first)
	issue.Body = printable.Text(strings.ToValidUTF8(body[:min(len(body), bodyLimit)], ""))
	return bees.Request{Issue: issue}
}

func (r Result) body(first int) string {
	var out strings.Builder
	step := r.Steps[first]
	fmt.Fprintf(&out, "Observed: %s\nExpected: %s\n\n", step.Observed, step.Expected)
	fmt.Fprintf(&out, "Scenario: %s (%s:%d)\nStep:     %s\n\nReproduction:\n", r.Name, r.Story, step.Line, step)
	for i, before := range r.Steps[:first+1] {
		fmt.Fprintf(&out, "%d. %s\n", i+1, before)
		if below := strings.TrimSpace(before.Attachment + "\n" + strings.Join(before.Interpreted, "\n")); below != "" {
			out.WriteString(Indent(below[:min(len(below), 4000)], "   "))
		}
	}
	var shown []string
	for i, step := range r.Steps {
		if step.Status != Fail {
			continue
		}
		if i > first {
			fmt.Fprintf(&out, "\nAlso failed: %s\nObserved: %s\nExpected: %s\n", step, step.Observed, step.Expected)
		}
		if step.Screenshot != "" {
			fmt.Fprintf(&out, "\nScreenshot: %s\n", step.Screenshot)
		}
		for _, evidence := range step.Evidence {
			if !slices.Contains(shown, evidence.Text) {
				shown = append(shown, evidence.Text)
				fmt.Fprintf(&out, "\nEvidence (%s):\n%s", evidence.Tool, Indent(evidence.Text, "  "))
			}
		}
	}
	return strings.TrimSpace(out.String())
}
