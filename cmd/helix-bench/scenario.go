package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

type listDocument struct {
	Suite     string           `json:"suite"`
	Scenarios []listedScenario `json:"scenarios"`
}

type listedScenario struct {
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	Title     string     `json:"title"`
	Summary   string     `json:"summary"`
	After     string     `json:"after,omitempty"`
	Table     string     `json:"table,omitempty"`
	Preflight bool       `json:"preflight"`
	Last      *cellOfRun `json:"last"`
}

func (a *app) listCommand() *cobra.Command {
	var runtime string
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Show the graph of scenarios, with each one's last result",
		RunE: with(a.bench, func(_ context.Context, b *bench.Bench, _ []string) error {
			if _, err := b.Runtimes.Get(runtime, false); err != nil && runtime != "" {
				return err
			}
			last := b.LastResults(runtime)
			document := listDocument{Suite: b.Suite.Name}
			for _, s := range b.Suite.All() {
				listed := listedScenario{ID: s.ID, Name: s.Name, Title: s.Title, Summary: s.Summary, After: s.After, Table: s.Table.ID}
				listed.Preflight = s == b.Suite.Preflight
				if entry, ok := last[s.ID]; ok {
					listed.Last = &cellOfRun{entry.Recording.ID, entry.Cell}
				}
				document.Scenarios = append(document.Scenarios, listed)
			}
			return a.finish(document, report.Graph(b.Suite, last), nil)
		}),
	}
	cmd.Flags().StringVar(&runtime, "runtime", "", "show the last results of the runtime with this `NAME` only")
	return cmd
}

type stageDocument struct {
	Scenario string `json:"scenario"`
	Dir      string `json:"dir"`
	Prompt   string `json:"prompt"`
}

type stageWithUploadDocument struct {
	stageDocument
	// Upload is the zip of the start files, for a runtime that needs one.
	Upload string `json:"upload,omitempty"`
	// Conversation is the user's further messages.
	Conversation []string `json:"conversation,omitempty"`
	Cwd          string   `json:"cwd,omitempty"`
	Env          []string `json:"env,omitempty"`
}

func (a *app) stageCommand() *cobra.Command {
	var runtime, skillDir string
	cmd := &cobra.Command{
		Use:   "stage SCENARIO DIR",
		Short: "Write a scenario's start tree as a git repository, and print its prompt",
		Long: `Write a scenario's start tree into a new or empty folder, as a git repository,
and print its prompt. Work in it by any means, and then use verify. For Genie, the
zip to upload is written beside the folder, as DIR-start.zip.`,
		Example: "  helix-bench stage evolve /tmp/try --runtime claude-code --skill ../helix",
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
			if skillDir != "" && runtime == "" {
				return errors.New("--skill needs --runtime, since each runtime looks for skills in its own place")
			}
			scenario, err := b.Workable(args[0])
			if err != nil {
				return err
			}
			var upload string
			if runtime == "" {
				err = b.Stage(ctx, args[1], scenario.Start.Tree, nil)
			} else {
				upload, err = handin.Stage(ctx, b, scenario, args[1], runtime, skillDir)
			}
			if err != nil {
				return err
			}
			prompt := scenario.Prompt()
			if assignment, err := handin.Assign(b, scenario, runtime); err == nil {
				prompt = assignment.Prompt()
			}
			if a.json {
				return a.printJSON(stageWithUploadDocument{
					stageDocument{scenario.ID, args[1], prompt}, upload, scenario.Conversation, scenario.Cwd, scenario.Env,
				})
			}
			if upload != "" {
				fmt.Fprintf(a.stderr, "Packed the start files as %s, to upload.\n", upload)
			}
			files := figure.Count(scenario.Start.Tree.Len(), "file")
			fmt.Fprintf(a.stderr, "Staged %s in %s: %s. Its prompt:\n\n", scenario.Label(), args[1], files)
			_, err = fmt.Fprint(a.raw, prompt) // the suite's own text, which a runtime must get exactly
			a.printRestOfScenario(scenario)
			return err
		}),
	}
	cmd.Flags().StringVar(&runtime, "runtime", "", "also install the skill where the runtime with this `NAME` finds it")
	cmd.Flags().StringVar(&skillDir, "skill", "", skillHelp)
	return cmd
}

// printRestOfScenario keeps to stderr, so that standard output is the prompt alone.
func (a *app) printRestOfScenario(scenario *scenarios.Scenario) {
	if scenario.Cwd != "" {
		fmt.Fprintf(a.stderr, "\nThe runtime works in its folder %s.\n", printable.Line(scenario.Cwd))
	}
	if len(scenario.Env) > 0 {
		fmt.Fprintf(a.stderr, "\nStart the runtime with the variables %s.\n", printable.Line(strings.Join(scenario.Env, ", ")))
	}
	for i, message := range scenario.Conversation {
		const next = "\nAfter turn %d, keep its reply and a copy of the workspace. Then send message %d:\n\n%s\n"
		fmt.Fprintf(a.stderr, next, i+1, i+2, printable.Text(message))
	}
}

type verifyDocument struct {
	Scenario string         `json:"scenario"`
	Status   verify.Status  `json:"status"`
	Unsure   bool           `json:"unsure,omitempty"`
	Strict   bool           `json:"strict"`
	Checks   verify.Results `json:"checks"`
	Warnings []string       `json:"warnings,omitempty"`
}

func (a *app) verifyCommand() *cobra.Command {
	var replyFile string
	var strict, verbose bool
	cmd := &cobra.Command{
		Use:     "verify SCENARIO DIR",
		Short:   "Check a folder against a scenario's start tree and criteria",
		Long:    "Check a folder against a scenario's start tree and criteria. Nothing is recorded.",
		Example: "  helix-bench verify evolve /tmp/try\n  helix-bench verify 7c /tmp/try --reply reply.md",
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
			scenario, err := b.Workable(args[0])
			if err != nil {
				return err
			}
			reply, warnings, err := bench.ReadReply(replyFile)
			if err != nil {
				return err
			}
			work := recordings.Work{Prompt: scenario.Prompt(), Start: scenario.Start.Tree, Reply: reply}
			graded, err := b.Verify(ctx, scenario, work, args[1], strict, replyFile)
			if err != nil {
				return err
			}
			results := graded.Checks
			warnings = append(warnings, graded.Warnings...)
			a.warn(warnings...)
			document := verifyDocument{scenario.ID, results.Status(), results.Unsure(), strict, results, warnings}
			return a.finishChecks(document, scenario, results, verbose)
		}),
	}
	cmd.Flags().StringVar(&replyFile, "reply", "", replyHelp)
	cmd.Flags().BoolVar(&strict, "strict", false, "fail deviations from a criterion's letter")
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "show the evidence of passes too")
	a.addSureFlag(cmd)
	return cmd
}

func (a *app) finishChecks(document any, scenario *scenarios.Scenario, results verify.Results, verbose bool) error {
	code := exitForStatus(recordings.StatusOf(results.Status()))
	if a.sure && results.Unsure() {
		code = exitIncomplete
	}
	return a.finish(document, report.Checks(scenario.Label(), results, verbose), code)
}
