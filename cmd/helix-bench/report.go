package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/recordings"
)

const summaryHelp = "\nMarkdown is also added to $GITHUB_STEP_SUMMARY when that is set."

func (a *app) reportCommand() *cobra.Command {
	var flag formatFlag
	cmd := &cobra.Command{
		Use:     "report [RUN]",
		Short:   "Print a recorded run as text, markdown, HTML, JUnit or JSON",
		Long:    "Print a recorded run, by default the latest. The exit code is that of the run." + summaryHelp,
		Example: "  helix-bench report latest --format html > report.html",
		RunE: func(cmd *cobra.Command, args []string) error {
			recording, err := a.recording(cmd, append(args, recordings.Latest)[0])
			if err != nil {
				return err
			}
			format, err := flag.resolve(a.json)
			if err != nil {
				return err
			}
			r := report.Of(recording)
			if err := a.printReport(r, format); err != nil {
				return err
			}
			return exitFor(r.Card.Verdict())
		},
	}
	flag.add(cmd, "text", "md", "html", "junit", "json")
	return cmd
}

// formatFlag is --format, with the formats that its command can print.
type formatFlag struct {
	given   string
	allowed []string
}

func (f *formatFlag) add(cmd *cobra.Command, allowed ...string) {
	f.allowed = allowed
	cmd.Flags().StringVar(&f.given, "format", "", "the `FORMAT`: "+strings.Join(allowed, ", ")+" (default: text)")
	_ = cmd.RegisterFlagCompletionFunc("format", completeFrom(allowed...))
}

// resolve reconciles --format with --json.
func (f *formatFlag) resolve(json bool) (report.Format, error) {
	switch {
	case json && f.given != "" && f.given != "json":
		return "", fmt.Errorf("--json and --format %s ask for different things", f.given)
	case json:
		return report.JSON, nil
	case f.given == "markdown":
		return report.Markdown, nil
	case f.given != "" && !slices.Contains(f.allowed, f.given):
		return "", suggest.Unknown("format", f.given, f.allowed)
	}
	return cmp.Or(report.Format(f.given), report.Text), nil
}

// conclude reports on a run that a command has just made. The step summary is written even if the report could not be.
func (a *app) conclude(recording *recordings.Recording) error {
	r := report.Of(recording)
	format := report.Text
	if a.json {
		format = report.JSON
	}
	printErr := a.printReport(r, format)
	if path := os.Getenv(summaryVariable); path != "" {
		if err := appendSummary(path, r.Outline()); err != nil {
			return err
		}
	}
	return cmp.Or(printErr, exitFor(r.Card.Verdict()))
}

func (a *app) printReport(r report.Report, format report.Format) error {
	if format == report.Text || format == report.Markdown {
		return a.printOutline(r.Outline(), format)
	}
	return r.Write(a.raw, format)
}

const summaryVariable = "GITHUB_STEP_SUMMARY"

// printOutline prints text or markdown. Markdown is also added to the step summary.
func (a *app) printOutline(outline report.Outline, format report.Format) error {
	if format == report.Text {
		return a.print(outline.Text())
	}
	path := os.Getenv(summaryVariable)
	if path == "" {
		return a.print(outline.Markdown())
	}
	var printErr error
	// Output that is redirected to the summary would be there twice, and past the limit.
	if !isStdout(path) {
		printErr = a.print(outline.Markdown())
	}
	if err := appendSummary(path, outline); err != nil {
		return err
	}
	return printErr
}

func appendSummary(path string, outline report.Outline) error {
	if err := outline.AppendSummary(path); err != nil {
		return fmt.Errorf("cannot write the step summary: %w", disk.PathError(path, err))
	}
	return nil
}

func isStdout(path string) bool {
	// SameFile is false for the nil that a failed Stat returns.
	file, _ := os.Stat(path)
	out, _ := os.Stdout.Stat()
	return os.SameFile(file, out)
}
