// Package qareport prints the progress and the report of a QA run, as text and as JUnit XML.
package qareport

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/junit"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/qa"
	"github.com/helix-bench/helix-bench/internal/qa/fix"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
)

// Mark is a status as one character. A skipped step has another mark than a skipped cell of the bench.
func Mark(status worker.Status) string {
	return cmp.Or(map[worker.Status]string{worker.Undefined: "?", worker.Skipped: "-"}[status], verdict.Mark(status))
}

// Text is the whole report, safe for a terminal. The evidence of a step that
// passed is cut to one line, unless verbose.
func Text(report qa.Report, verbose bool, flags hint.Flags) string {
	var out strings.Builder
	for i, result := range report.Scenarios {
		if i == 0 || result.Story != report.Scenarios[i-1].Story {
			out.WriteString(result.Story + "\n")
		}
		out.WriteString(worker.Indent(headline(result)+"\n"+worker.Indent(stepsText(result, verbose), "  "), "  ") + "\n")
	}
	out.WriteString(report.Block + "\n")
	if len(report.Fixes) > 0 {
		out.WriteString("FIX LOOP COMPLETE\n")
		for _, ledger := range report.Fixes {
			out.WriteString(worker.Indent(ledgerText(ledger, verbose), "  "))
		}
		out.WriteString("\n" + cmp.Or(report.Diff, "The work tree is as it was.\n") + "\n")
	}
	summary(&out, report, flags)
	return printable.Text(out.String())
}

// Progress returns a function that prints a line for each event of interest.
func Progress(w io.Writer, verbose bool) func(qa.Event) {
	return func(event qa.Event) {
		line := event.Note
		scenario, ledger := event.Scenario, event.Fix
		switch {
		case scenario != nil && scenario.Status == worker.Undefined:
			line = "undefined: " + scenario.Message
		case scenario != nil && slices.Contains(worker.FinalStatuses(), scenario.Status):
			line = headline(*scenario)
		case ledger != nil && ledger.Status != fix.Working:
			line = Outcome(*ledger)
		case ledger != nil && ledger.Phases[len(ledger.Phases)-1].Status() != worker.Running:
			line = ledger.Issue + " " + phaseLine(ledger.Phases[len(ledger.Phases)-1])
		case event.Agent != nil && verbose:
			line = cmp.Or(event.Agent.Target, event.Agent.Text)
		}
		if line != "" {
			fmt.Fprintln(w, printable.Line(line))
		}
	}
}

func headline(result worker.Result) string {
	line := fmt.Sprintf("%s %s  %s", Mark(result.Status), result.Status, printable.Line(result.Name))
	if result.DurationMS > 0 {
		line += " (" + figure.Duration(result.Duration()) + ")"
	}
	return line
}

func stepsText(result worker.Result, verbose bool) string {
	var out strings.Builder
	messageShown := false
	for _, step := range result.Steps {
		fmt.Fprintf(&out, "%s %s\n", Mark(step.Status), step)
		for _, known := range step.Interpreted {
			fmt.Fprintf(&out, "    read as: %s\n", known)
		}
		if step.Expected != "" {
			fmt.Fprintf(&out, "    expected: %s\n    observed: %s\n", step.Expected, step.Observed)
		} else if step.Message != "" {
			fmt.Fprintf(&out, "    line %d: %s\n", step.Line, step.Message)
		}
		if step.Screenshot != "" {
			fmt.Fprintf(&out, "    screenshot: %s\n", step.Screenshot)
		}
		messageShown = messageShown || step.Fault() != "" && strings.HasSuffix(result.Message, step.Fault())
		for _, evidence := range step.Evidence {
			if step.Status == worker.Pass && !verbose {
				fmt.Fprintf(&out, "    %s: %s\n", evidence.Tool, printable.Clip(cmp.Or(evidence.Brief, evidence.Text), 100))
			} else {
				fmt.Fprintf(&out, "    %s:\n%s", evidence.Tool, worker.Indent(evidence.Text, "    │ "))
			}
		}
	}
	if !messageShown && result.Message != "" {
		out.WriteString("! " + result.Message + "\n")
	}
	return out.String()
}

func phaseLine(phase fix.Phase) string {
	by := ""
	if phase.By != "" {
		by = " (" + printable.Clip(phase.By, 60) + ")"
	}
	return fmt.Sprintf("%s round %d, %s%s: %s", Mark(phase.Status()), phase.Round, phase.Name, by, phase.Summary)
}

// Outcome is how the work on an issue ended, on one line.
func Outcome(ledger fix.Ledger) string {
	line := fmt.Sprintf("%s: %s, %s", cmp.Or(ledger.Issue, ledger.ExternalRef), ledger.Status, figure.Count(ledger.Rounds, "round"))
	return strings.TrimSuffix(line+": "+ledger.Reason, ": ")
}

func ledgerText(ledger fix.Ledger, verbose bool) string {
	var out strings.Builder
	out.WriteString(Outcome(ledger) + "\n")
	for i, phase := range ledger.Phases {
		out.WriteString("  " + phaseLine(phase) + "\n")
		if phase.Output != "" && (verbose || !phase.Passed && i == len(ledger.Phases)-1) {
			out.WriteString(worker.Indent(phase.Output, "    │ "))
		}
	}
	return out.String()
}

// Tally is "2 passed, 1 failed".
func Tally(report qa.Report) string {
	var parts []string
	labels := map[worker.Status]string{worker.Pass: "passed", worker.Fail: "failed", worker.Error: "could not be judged"}
	for _, status := range worker.FinalStatuses() {
		if n := report.Count(status); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, cmp.Or(labels[status], string(status))))
		}
	}
	return strings.Join(parts, ", ")
}

func summary(out *strings.Builder, report qa.Report, flags hint.Flags) {
	heading := "QA RUN COMPLETE"
	if report.Interrupted {
		heading = "QA RUN INTERRUPTED"
	}
	fmt.Fprintf(out, "%s: %s\n  stack: %s\n", heading, Tally(report), report.Stack)
	for _, issue := range report.Issues {
		fmt.Fprintf(out, "  %s: %s\n", issue.State, strings.TrimSpace(issue.ID+" "+issue.Title))
	}
	for _, note := range report.Notes {
		fmt.Fprintf(out, "  note: %s\n", note)
	}
	for _, message := range report.Errors {
		fmt.Fprintf(out, "  error: %s\n", message)
	}
	switch {
	case report.Diff != "":
		out.WriteString("  next: read the diff; nothing was committed\n")
	case report.Count(worker.Undefined) > 0:
		fmt.Fprintf(out, "  next: %s\n", flags.Show(hint.New("see the known steps", "qa steps")))
	case len(report.Issues) > 0 && len(report.Fixes) == 0 && report.Count(worker.Fail) > 0:
		out.WriteString("  next: fix the app, or have agents do it with --fix\n")
	}
}

// JUnit writes a suite for each story. An undefined scenario is an error, and
// never a skip, which a CI service would count as green.
func JUnit(w io.Writer, report qa.Report) error {
	var suites []junit.Suite
	for _, result := range report.Scenarios {
		if len(suites) == 0 || suites[len(suites)-1].Name != result.Story {
			suites = append(suites, junit.Suite{Name: result.Story})
		}
		one := junit.Case{Class: result.Story, Name: result.Name, Time: junit.Seconds(result.Duration())}
		problem := &junit.Problem{Message: result.Message, Type: string(result.Status), Text: stepsText(result, true)}
		switch result.Status {
		case worker.Pass:
		case worker.Fail:
			one.Failure = problem
		case worker.Skipped:
			one.Skipped = problem
		default:
			one.Error = problem
		}
		suites[len(suites)-1].Cases = append(suites[len(suites)-1].Cases, one)
	}
	for _, message := range report.Errors {
		one := junit.Case{Class: "qa", Name: "the run", Error: &junit.Problem{Message: message}}
		suites = append(suites, junit.Suite{Name: "qa", Cases: []junit.Case{one}})
	}
	return junit.Write(w, "helix-bench qa", suites)
}
