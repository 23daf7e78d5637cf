package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/recordings"
)

func (a *app) reportCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "report [RUN]",
		Short: "Print a recorded run as text, markdown, HTML, JUnit or JSON",
		Long: `Print a recorded run, by default the latest. The exit code is that of the run.
Markdown is also added to $GITHUB_STEP_SUMMARY when that is set.`,
		Example: "  helix-bench report latest --format html > report.html",
		RunE: func(cmd *cobra.Command, args []string) error {
			recording, err := a.recording(cmd, append(args, recordings.Latest)[0])
			if err != nil {
				return err
			}
			chosen, err := a.format(format)
			if err != nil {
				return err
			}
			return printReport(report.Of(recording), chosen, chosen == report.Markdown)
		},
	}
	addFormatFlag(cmd, &format, report.Formats()...)
	return cmd
}

func addFormatFlag(cmd *cobra.Command, format *string, formats ...string) {
	cmd.Flags().StringVar(format, "format", "", "the `FORMAT`: "+strings.Join(formats, ", ")+" (default: "+formats[0]+")")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

// format reconciles --format with --json.
func (a *app) format(given string) (report.Format, error) {
	format := report.Format(given)
	switch {
	case a.json && cmp.Or(format, report.JSON) != report.JSON:
		return "", fmt.Errorf("--json and --format %s ask for different things", given)
	case a.json:
		return report.JSON, nil
	case given == "markdown":
		return report.Markdown, nil
	}
	return cmp.Or(format, report.Text), nil
}

// conclude reports on a run that a command has just made.
func (a *app) conclude(recording *recordings.Recording) error {
	format, _ := a.format("")
	return printReport(report.Of(recording), format, true)
}

func printReport(r report.Report, format report.Format, toStepSummary bool) error {
	var out io.Writer = os.Stdout
	if format == report.Text {
		out = stdout()
	}
	if err := r.Write(out, format); err != nil {
		return err
	}
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" && toStepSummary {
		if err := r.AppendMarkdown(path); err != nil {
			fmt.Fprintln(os.Stderr, "warning: cannot write the step summary:", err)
		}
	}
	return exitFor(r.Card.Verdict())
}
