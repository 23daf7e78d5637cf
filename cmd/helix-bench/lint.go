package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/doctor"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/lint"
	"github.com/helix-bench/helix-bench/scenarios"
)

func (a *app) lintCommand() *cobra.Command {
	var skillDir string
	var strict bool
	cmd := &cobra.Command{
		Use:   "lint [DIR]",
		Short: "Check the artifacts of any HELIX project",
		Long: `Check the artifacts of the HELIX project that holds DIR, or the current folder.

Errors: invalid-frontmatter, duplicate-id, dangling-edge, unreadable.
Warnings: cycle, no-id, edge-against-hierarchy, missing-section, placeholder, not-followed.`,
		Example: "  helix-bench lint\n  helix-bench lint ../shop --skill ../helix --json",
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
			checkout, err := optionalSkill(ctx, b, skillDir)
			if err != nil {
				return err
			}
			options, err := lint.For(b.Suite, checkout)
			if err != nil {
				return err
			}
			report, err := lint.Run(ctx, append(args, ".")[0], options)
			if err != nil {
				return err
			}
			err = a.printFindings(report)
			return cmp.Or(err, exitFor(report.Verdict(strict)))
		}),
	}
	cmd.Flags().StringVar(&skillDir, "skill", "", "take the expected sections from the checkout of the skill in this `DIR`")
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	return cmd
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
func (a *app) printFindings(report lint.Report) error {
	var out strings.Builder
	for _, finding := range report.Findings {
		fmt.Fprintln(&out, strings.ReplaceAll(finding.String(), "\n", "␊"))
	}
	err := a.printResult(report, out.String())
	if a.json {
		return err
	}
	fmt.Fprintf(a.stderr, "%s: %s, %s; %s, %s\n", printable.Line(strings.Join(report.Roots, ", ")),
		figure.Count(report.Files, "file"), figure.Count(report.Artifacts, "artifact"),
		figure.Count(report.Count(lint.Error), "error"), figure.Count(report.Count(lint.Warning), "warning"))
	if report.Artifacts == 0 {
		fmt.Fprintln(a.stderr, "No markdown file has a ddx.id, so there is no graph to check.")
	}
	return err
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
