package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/doctor"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/scenarios"
)

type doctorDocument struct {
	versioned
	doctor.Report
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
		RunE: a.onBench(func(ctx context.Context, b *bench.Bench, _ []string) error {
			checkout, err := optionalSkill(ctx, b, skillDir)
			if err == nil && sectionsDir != "" {
				err = a.writeSections(b.Suite, checkout, sectionsDir)
			}
			if err != nil {
				return err
			}
			report := doctor.Examine(ctx, b.Suite, checkout, b.Runtimes)
			switch {
			case ctx.Err() != nil:
				return ctx.Err()
			case a.json:
				err = a.printJSON(doctorDocument{schema(), report})
			default:
				err = a.print(report.Text())
			}
			if err == nil && report.Status == doctor.Fail {
				return exitFailed
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&skillDir, "skill", "", "the `DIR` of a checkout of the skill")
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
