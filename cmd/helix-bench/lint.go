package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/doctor"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/lint"
	"github.com/helix-bench/helix-bench/scenarios"
)

type lintFlags struct {
	skillDir       string
	strict, github bool
	baseline       lint.BaselineOptions
}

func (a *app) lintCommand() *cobra.Command {
	var flags lintFlags
	cmd := &cobra.Command{
		Use:   "lint [DIR]",
		Short: "Check the artifacts of any HELIX project",
		Long: fmt.Sprintf(`Check the artifacts of the HELIX project that holds DIR, or the current folder.
In the project's helix-bench.yaml, lint.disable turns rules off by path. Findings
in %s, at the project's top, are not reported.

Errors: %s.
Warnings: %s.`, lint.BaselineName, strings.Join(lint.Rules(lint.Error), ", "), strings.Join(lint.Rules(lint.Warning), ", ")),
		Example: `  helix-bench lint
  helix-bench lint ../shop --skill ../helix --json
  helix-bench lint --write-baseline
  helix-bench lint --strict --github`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.lint(cmd.Context(), append(args, ".")[0], flags)
		},
	}
	cmd.Flags().StringVar(&flags.skillDir, "skill", "", "take the expected sections from the checkout of the skill in this `DIR`")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "fail on warnings too")
	cmd.Flags().BoolVar(&flags.github, "github", false, "print the findings as annotations for GitHub Actions")
	cmd.Flags().StringVar(&flags.baseline.Path, "baseline", "", "keep the baseline in this `FILE`, not in the usual one")
	cmd.Flags().BoolVar(&flags.baseline.Write, "write-baseline", false, "accept the present findings, and report only new ones later")
	cmd.Flags().BoolVar(&flags.baseline.Ignore, "no-baseline", false, "report the accepted findings too")
	return cmd
}

func (a *app) lint(ctx context.Context, dir string, flags lintFlags) error {
	switch {
	case flags.github && a.json:
		return errors.New("give --github or --json, not both")
	case flags.baseline.Ignore && flags.baseline.Write:
		return errors.New("give --no-baseline or --write-baseline, not both")
	}
	options, err := a.lintOptions(ctx, dir, flags)
	if err != nil {
		return err
	}
	report, err := lint.Run(ctx, dir, options)
	if err != nil {
		return err
	}
	err = a.printFindings(report, flags.github)
	return cmp.Or(err, exitFor(report.Verdict(flags.strict)))
}

// lintOptions prefers the project's own configuration, so that its findings are the same from any folder.
func (a *app) lintOptions(ctx context.Context, dir string, flags lintFlags) (lint.Options, error) {
	settings, err := config.LoadLint(a.options.Config, dir)
	if err != nil {
		return lint.Options{}, err
	}
	a.options.Config = settings.Path()
	b, err := a.bench(ctx)
	if err != nil {
		return lint.Options{}, err
	}
	checkout, err := optionalSkill(ctx, b, flags.skillDir)
	if err != nil {
		return lint.Options{}, err
	}
	options, err := lint.For(b.Suite, checkout)
	if err != nil {
		return lint.Options{}, err
	}
	options.Baseline = flags.baseline
	options.Disabled, err = lint.ReadDisabled(settings)
	return options, err
}

// optionalSkill is nil when neither dir nor the configuration names a skill.
func optionalSkill(ctx context.Context, b *bench.Bench, dir string) (*skill.Skill, error) {
	checkout, err := b.LoadSkill(ctx, dir, "")
	if errors.Is(err, bench.ErrNoSkill) {
		return nil, nil
	}
	return checkout, err
}

// printFindings keeps the summary off stdout, so that editors can read every line of it.
func (a *app) printFindings(report lint.Report, github bool) (err error) {
	if a.json {
		return a.printJSON(report)
	}
	var lines strings.Builder
	for _, finding := range report.Findings {
		fmt.Fprintln(&lines, printable.Text(strings.ReplaceAll(finding.String(), "\n", "␊")))
	}
	if github {
		for _, finding := range report.Findings {
			_, err = fmt.Fprintln(a.raw, finding.Annotation())
		}
		// A job's log shows an annotation without its file.
		fmt.Fprint(a.stderr, lines.String())
	} else {
		err = a.print(lines.String())
	}
	a.printLintSummary(report)
	return err
}

func (a *app) printLintSummary(report lint.Report) {
	fmt.Fprintf(a.stderr, "%s: %s, %s; %s, %s\n", printable.Line(strings.Join(report.Roots, ", ")),
		figure.Count(report.Files, "file"), figure.Count(report.Artifacts, "artifact"),
		figure.Count(report.Count(lint.Error), "error"), figure.Count(report.Count(lint.Warning), "warning"))
	explained := slices.ContainsFunc(report.Findings, func(f lint.Finding) bool { return f.Rule == lint.NoID || f.Rule == lint.OldKey })
	if report.Artifacts == 0 && !explained {
		fmt.Fprintln(a.stderr, "No markdown file has a ddx.id, so there is no graph to check.")
	}
	baseline := report.Baseline
	if baseline == nil {
		return
	}
	accepted, path := figure.Count(baseline.Accepted, "finding"), printable.Line(baseline.Path)
	if baseline.Written {
		fmt.Fprintf(a.stderr, "Wrote %s to %s.\n", accepted, path)
		return
	}
	fmt.Fprintf(a.stderr, "%s accepts %s.\n", path, accepted)
	for _, entry := range baseline.Stale {
		fmt.Fprintln(a.stderr, "stale:", printable.Line(entry.String()))
	}
	if len(baseline.Stale) > 0 {
		fmt.Fprintln(a.stderr, "A stale entry matches no finding. Delete it, or run --write-baseline again.")
	}
}

func (a *app) doctorCommand() *cobra.Command {
	var skillDir, sectionsDir string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the suite, its controls, the skill's catalog and the tools, for no tokens",
		Long: `Check the suite and its controls, and list the tools that are installed. With a
skill, also check its layout, and compare its catalog with the suite's expected
sections. No agent is started, and a missing optional tool is no failure.`,
		Example: `  helix-bench doctor --skill ../helix
  helix-bench doctor --skill ../helix --write-sections fixtures/recipe-app/expectations`,
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, _ []string) error {
			checkout, err := optionalSkill(ctx, b, skillDir)
			if err == nil && sectionsDir != "" {
				err = a.writeSections(b.Suite, checkout, sectionsDir)
			}
			if err != nil {
				return err
			}
			report := doctor.Examine(ctx, b.Suite, checkout, b.Runtimes)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			err = a.printResult(report, report.Text())
			return cmp.Or(err, failIf(report.Status == doctor.Fail))
		}),
	}
	cmd.Flags().StringVar(&skillDir, "skill", "", skillHelp)
	cmd.Flags().StringVar(&sectionsDir, "write-sections", "",
		"also write the lists of expected sections, made from the skill's catalog, into this `DIR`")
	return cmd
}

func (a *app) writeSections(suite *scenarios.Suite, from *skill.Skill, dir string) error {
	if from == nil {
		return fmt.Errorf("--write-sections reads the skill's catalog; %w", bench.ErrNoSkill)
	}
	lists, err := doctor.Sections(suite, from)
	if err == nil {
		err = lists.Write(dir)
	}
	if err == nil {
		fmt.Fprintf(a.stderr, "Wrote %s to %s.\n", figure.Count(lists.Len(), "list"), printable.Line(dir))
	}
	return err
}
