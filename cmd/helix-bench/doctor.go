package main

import (
	"cmp"
	"fmt"
	"text/tabwriter"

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
		Example: "  helix-bench doctor --skill ../helix\n  helix-bench doctor --skill ../helix --write-sections fixtures/recipe-app/expectations",
		RunE: func(cmd *cobra.Command, _ []string) error {
			bench, with, err := a.benchAndSkill(cmd, skillDir)
			if err == nil && sectionsDir != "" {
				err = writeSections(bench.Suite, with, sectionsDir)
			}
			if err != nil {
				return err
			}
			report := doctor.Examine(cmd.Context(), bench.Suite, with, bench.Runtimes)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if a.json {
				err = printJSON(doctorDocument{schema(), report})
			} else {
				err = printExamination(report)
			}
			return cmp.Or(err, map[doctor.Status]error{doctor.Fail: exitFailed}[report.Status])
		},
	}
	cmd.Flags().StringVar(&skillDir, "skill", "", "the `DIR` of a checkout of the skill")
	cmd.Flags().StringVar(&sectionsDir, "write-sections", "", "also write the lists of expected sections, made from the skill's catalog, into this `DIR`")
	return cmd
}

func writeSections(suite *scenarios.Suite, from *skill.Skill, dir string) error {
	if from == nil {
		return fmt.Errorf("--write-sections reads the skill's catalog; %w", bench.ErrNoSkill)
	}
	lists, err := doctor.Sections(suite, from)
	if err == nil {
		err = lists.Write(dir)
	}
	if err == nil {
		fmt.Fprintf(stderr(), "Wrote %s to %s.\n", figure.Count(lists.Len(), "list"), printable.Line(dir))
	}
	return err
}

func printExamination(report doctor.Report) error {
	out := tabwriter.NewWriter(stdout(), 0, 0, 2, ' ', 0)
	var group doctor.Group
	for _, item := range report.Items {
		if item.Group != group {
			group = item.Group
			fmt.Fprintln(out, group)
		}
		fmt.Fprintf(out, "  %s\t%s\t%s\n", item.Status, printable.Line(item.Name), printable.Line(item.Text))
		if item.Install != "" {
			fmt.Fprintf(out, "\t\t%s\n", item.Install)
		}
	}
	fmt.Fprintf(out, "\n%s: %s, %s, %s missing\n", report.Status, figure.Count(report.Count(doctor.Fail), "failure"),
		figure.Count(report.Count(doctor.Warn), "warning"), figure.Count(report.Count(doctor.Missing), "optional tool"))
	return out.Flush()
}
