package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench/evals"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

func (a *app) importCommand() *cobra.Command {
	var options evals.Options
	cmd := &cobra.Command{
		Use:   "import PATH --out DIR",
		Short: "Make a suite from `claude plugin eval` cases, or from an evals.json",
		Long: `Make a suite from the cases that a skill already has. PATH is a plugin, a skill,
a folder of cases, a case.yaml, a prompt.md, an evals.json or a set of trigger
queries. What cannot be carried over is listed by file and line, and the exit
code is 3 if a case is left out.`,
		Example:           "  helix-bench import my-plugin --out my-suite\n  helix-bench import my-skill/evals/evals.json --out my-suite",
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.Out == "" {
				return errors.New("--out is missing; give a new or empty folder for the suite")
			}
			options.Path = args[0]
			result, err := evals.Import(cmd.Context(), options)
			if err != nil {
				return err
			}
			var code error
			if result.LeftOut > 0 {
				code = exitIncomplete
			}
			return a.finish(result, printable.Text(importText(result, a.hints())), code)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Out, "out", "", "write the suite to this new or empty `DIR`")
	flags.StringVar(&options.SkillName, "skill-name", "", "the `NAME` of the skill to test, where a plugin has several")
	flags.BoolVar(&options.Scaffold, "scaffold", false, "agree to run the cases' set-up scripts; without it, such cases are left out")
	return cmd
}

func importText(result evals.Result, flags hint.Flags) string {
	var text strings.Builder
	if len(result.Notes) > 0 {
		fmt.Fprintf(&text, "%s\nThis list is also in %s.\n", result.List(), filepath.Join(result.Dir, evals.NotesFile))
	}
	fmt.Fprintf(&text, "Wrote %s with %s to %s, for the skill %s.\n",
		figure.Count(result.Cases, "case"), figure.Count(result.Checks, "check"), result.Dir, result.Skill)
	if result.LeftOut > 0 {
		fmt.Fprintf(&text, "The suite is incomplete: %d left out, as listed above.\n", result.LeftOut)
	}
	if result.Rubrics > 0 {
		fmt.Fprintf(&text, "The checks include %s. A rubric fails until a person or --judge answers it.\n", figure.Count(result.Rubrics, "rubric"))
	}
	flags.Suite, flags.Skill = result.Dir, cmp.Or(result.SkillDir, "SKILL_DIR")
	return text.String() + "\n" + hintLines(flags, hint.New("", "list"), hint.New("", "run --runtime claude-code --functional").WithSkill())
}
