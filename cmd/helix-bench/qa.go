package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa"
	"github.com/helix-bench/helix-bench/internal/qa/qareport"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

func (a *app) qaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "qa",
		Short: "Run Gherkin stories against a live app, file what differs, and fix it",
		Long: `Run the stories in docs/user-stories against a live app.

The program parses, tests and reports. Agents only write code, and only with --fix.`,
		Args: subcommand,
		RunE: helpOnly,
	}
	cmd.AddCommand(a.qaRunCommand(), a.qaLintCommand(), a.qaNewStoryCommand(), a.qaStepsCommand())
	return cmd
}

// onProject makes a command's RunE of a function that needs the repository that holds the current folder.
func (a *app) onProject(run func(*cobra.Command, *qa.Project, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		settings, dataDir, err := a.settings(cmd.Context())
		if err != nil {
			return err
		}
		project, err := qa.Open(".", settings, dataDir)
		if err != nil {
			return err
		}
		return run(cmd, project, args)
	}
}

type qaDocument struct {
	Status worker.Status `json:"status"`
	qa.Report
}

func (a *app) qaRunCommand() *cobra.Command {
	var request qa.Request
	var junit string
	var verbose bool
	cmd := &cobra.Command{
		Use:   "run [STORY...]",
		Short: "Run stories, and file an issue for each scenario that fails",
		Long: `Run stories, and file an issue in .bees for each scenario that fails.

A STORY is a path, a slug or a persona's folder; with none, all of them run.

Exit codes: 0 passed; 1 a scenario failed; 2 a story was refused, or a step is
undefined; 3 a scenario could not be judged, as when the app is down.`,
		Example: "  helix-bench qa run --base-url http://localhost:4000\n  helix-bench qa run checkout --fix",
		RunE: a.onProject(func(cmd *cobra.Command, project *qa.Project, args []string) error {
			request.Stories = args
			request.Watch = qareport.Progress(a.stderr, verbose)
			if request.Jobs < 1 || request.Timeout <= 0 {
				return errors.New("--jobs and --timeout must be more than 0")
			}
			if cmd.Flags().Changed("base-url") && request.BaseURL == "" {
				return errors.New("--base-url is empty; give it a URL, or leave it out")
			}
			report, err := project.Run(cmd.Context(), request)
			if err != nil {
				return err
			}
			err = a.printResult(qaDocument{report.Status(), report}, qareport.Text(report, verbose, a.hints()))
			err = errors.Join(err, saveJUnit(junit, report))
			exits := map[worker.Status]error{worker.Undefined: exitUsage, worker.Fail: exitFailed, worker.Error: exitIncomplete}
			return cmp.Or(err, exits[report.Status()])
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&request.Fix, "fix", false, "have qa.writer and qa.implementer fix what fails; this may spend tokens")
	flags.StringVar(&request.BaseURL, "base-url", "", "the `URL` of the running app, whatever the stories and the configuration say")
	flags.StringVar(&request.Scenario, "scenario", "", "run only the scenario with this `NAME`")
	flags.StringSliceVar(&request.Tags, "tag", nil, "run only the scenarios with this `TAG`; may be repeated")
	flags.StringSliceVar(&request.SkipTags, "skip-tag", nil, "skip the scenarios with this `TAG`, as @skip does; may be repeated")
	flags.IntVar(&request.Jobs, "jobs", 1, "run `N` scenarios at once")
	flags.BoolVar(&request.NoFile, "no-file", false, "print the requests, and file nothing")
	flags.DurationVar(&request.Timeout, "timeout", qa.DefaultTimeout, "the time allowed for an agent's turn, or a run of the tests")
	flags.StringVar(&junit, "junit", "", "also write the results as JUnit XML to this `FILE`")
	flags.BoolVar(&verbose, "verbose", false, "show all the evidence, and what the agents say")
	return cmd
}

func saveJUnit(path string, report qa.Report) error {
	if path == "" {
		return nil
	}
	var text strings.Builder
	if err := qareport.JUnit(&text, report); err != nil {
		return err
	}
	// A link, a pipe or a device is written through, and not replaced.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, []byte(text.String()), 0o644)
	}
	return disk.Write(path, text.String(), 0o644)
}

func (a *app) qaLintCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "lint [STORY...]",
		Short: "Check stories against the ten rules, and find undefined steps",
		Long: `Check stories against the ten rules. Find undefined steps, and steps that come before
their page, request or command. It runs nothing, and exits with 2 on any finding.`,
		RunE: a.onProject(a.lintStories),
	}
}

func (a *app) lintStories(_ *cobra.Command, project *qa.Project, names []string) error {
	readings, err := project.Lint(names)
	if err != nil {
		return err
	}
	findings := gherkin.Findings{}
	scenarios := 0
	for _, reading := range readings {
		findings = append(findings, reading.Findings...)
		scenarios += len(reading.Scenarios)
	}
	if a.json {
		err = a.printJSON(struct {
			Stories  []qa.Reading     `json:"stories"`
			Findings gherkin.Findings `json:"findings"`
		}{readings, findings})
	} else {
		for _, finding := range findings {
			fmt.Fprintln(a.stdout, printable.Line(finding.String()))
		}
		fmt.Fprintf(a.stderr, "%s, %s, %s\n",
			figure.Count(len(readings), "file"), figure.Count(scenarios, "scenario"), figure.Count(len(findings), "finding"))
	}
	if err == nil && len(findings) > 0 {
		return exitUsage
	}
	return err
}

func (a *app) qaStepsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "steps",
		Short: "List the built-in steps, and the project's own",
		RunE: a.onProject(func(_ *cobra.Command, project *qa.Project, _ []string) error {
			return a.printResult(struct {
				Steps []steps.Entry `json:"steps"`
			}{project.Catalog.Entries()}, project.Catalog.Listing())
		}),
	}
}
