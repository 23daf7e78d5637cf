package worker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/qa/bees"
)

// bodyLimit keeps a body within what one argument of a program may hold.
const bodyLimit = 60_000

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
		for _, evidence := range step.Evidence {
			if !slices.Contains(shown, evidence.Text) {
				shown = append(shown, evidence.Text)
				fmt.Fprintf(&out, "\nEvidence (%s):\n%s", evidence.Tool, Indent(evidence.Text, "  "))
			}
		}
	}
	return strings.TrimSpace(out.String())
}
