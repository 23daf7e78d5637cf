package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/derive"
	"github.com/helix-bench/helix-bench/internal/bench/htmlreport"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/recordings"
)

const (
	summaryVariable = "GITHUB_STEP_SUMMARY"
	summaryHelp     = "\nMarkdown is also added to $" + summaryVariable + " when that is set."
)

func (a *app) reportCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "report [RUN]",
		Short: "Print a recorded run as text, markdown, HTML, JUnit or JSON",
		Long:  "Print a recorded run, by default the latest. The exit code is that of the run." + summaryHelp,
		Example: `  helix-bench report latest --format html > report.html
  helix-bench report latest --out site`,
		RunE: with(a.store, func(ctx context.Context, store *recordings.Store, args []string) error {
			run, err := store.Find(append(args, recordings.Latest)[0])
			if err != nil {
				return err
			}
			r := report.Of(run)
			if a.format == "html" {
				err = a.writeHTML(ctx, htmlreport.OfRun(r), out)
			} else {
				err = a.printReport(r)
			}
			return cmp.Or(err, a.exitForRun(r.Card))
		}),
	}
	a.addFormatFlag(cmd, "text", "md", "html", "junit", "json")
	a.addOutFlag(cmd, &out)
	a.addSureFlag(cmd)
	return cmd
}

// addOutFlag adds --out, which implies --format html. It follows addFormatFlag.
func (a *app) addOutFlag(cmd *cobra.Command, out *string) {
	cmd.Flags().StringVar(out, "out", "", "write the HTML report into this `DIR`, with its videos and reels, ready for static hosting")
	_ = cmd.MarkFlagDirname("out")
	checkFormat := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if err := checkFormat(cmd, args); err != nil || !cmd.Flags().Changed("out") {
			return err
		}
		switch {
		case *out == "":
			return errors.New("--out needs a folder")
		case a.json || cmp.Or(a.format, "html") != "html":
			return fmt.Errorf("--out writes HTML; for %s, redirect the output to a file", cmp.Or(a.format, "json"))
		}
		a.format = "html"
		return nil
	}
}

// writeHTML prints the report as one page or, given a folder, writes it there and prints the page to open.
func (a *app) writeHTML(ctx context.Context, html *htmlreport.Report, dir string) error {
	if dir == "" {
		return a.printBuffered(html.WritePage)
	}
	warnings, err := html.WriteFolder(ctx, dir)
	if err != nil {
		return err
	}
	a.warn(warnings...)
	return a.print(filepath.Join(dir, htmlreport.Index) + "\n")
}

func (a *app) addSureFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.sure, "sure", false, "exit 3 when a result is unsure, and nothing surely failed")
}

func (a *app) exitForRun(card score.Card) error {
	if a.sure {
		return exitFor(card.SureVerdict())
	}
	return exitFor(card.Verdict())
}

// addFormatFlag adds --format, and reconciles it with --json before the command runs.
func (a *app) addFormatFlag(cmd *cobra.Command, allowed ...string) {
	cmd.Flags().StringVar(&a.format, "format", "", "the `FORMAT`: "+strings.Join(allowed, ", ")+" (default: text)")
	_ = cmd.RegisterFlagCompletionFunc("format", completeFrom(allowed...))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		switch {
		case a.format == "json":
			a.json = true
		case a.format == "":
		case a.json:
			return fmt.Errorf("--json and --format %s ask for different things", a.format)
		case a.format == "markdown":
			a.format = "md"
		case !slices.Contains(allowed, a.format):
			return suggest.Unknown("format", a.format, allowed)
		}
		return nil
	}
}

// conclude reports on a run that a command has just made. The step summary is written even if the report could not be.
func (a *app) conclude(run *recordings.Recording, err error) error {
	if err != nil {
		return err
	}
	r := report.Of(run)
	printErr := a.printReport(r)
	if os.Getenv(summaryVariable) != "" {
		err = appendSummary(r.Outline())
	}
	return cmp.Or(err, printErr, a.exitForRun(r.Card))
}

func (a *app) printReport(r report.Report) error {
	switch {
	case a.format == "junit":
		return a.printBuffered(r.WriteJUnit)
	case a.json:
		return a.printBuffered(r.WriteJSON)
	}
	return a.printOutline(nil, r.Outline())
}

func (a *app) printBuffered(write func(io.Writer) error) error {
	buffered := bufio.NewWriter(a.raw)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// printOutline prints the document as JSON, or the outline as text or markdown. Markdown is also added to the step summary.
func (a *app) printOutline(document any, outline report.Outline) (printErr error) {
	switch {
	case a.json:
		return a.printJSON(document)
	case a.format != "md":
		return a.print(outline.Text(a.hints()))
	}
	// Output that is redirected to the summary would be there twice, and past the limit.
	// SameFile is false for the nil that a failed Stat returns.
	summary, _ := os.Stat(os.Getenv(summaryVariable))
	stdout, _ := os.Stdout.Stat()
	if !os.SameFile(summary, stdout) {
		printErr = a.print(outline.Markdown())
	}
	err := appendSummary(outline)
	return cmp.Or(err, printErr)
}

func appendSummary(outline report.Outline) error {
	if path := os.Getenv(summaryVariable); path != "" {
		if err := outline.AppendSummary(path); err != nil {
			return fmt.Errorf("cannot write the step summary: %w", disk.PathError(path, err))
		}
	}
	return nil
}

func (a *app) mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge DATA_DIR...",
		Short: "Join the shards of a sweep into one run",
		Long: `Join the latest run of each DATA_DIR into one new run, in your own data folder.
The runs must share a plan, with no shard missing.`,
		Example: "  helix-bench merge shard-1 shard-2 shard-3",
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
			return a.conclude(derive.Merge(ctx, b, args))
		}),
	}
	a.addSureFlag(cmd)
	return cmd
}
