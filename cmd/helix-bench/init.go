package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

type initDocument struct {
	Dir string `json:"dir"`
}

func (a *app) initCommand() *cobra.Command {
	var parent string
	cmd := &cobra.Command{
		Use:   "init DIR",
		Short: "Write a small working suite, for any other skill or on top of a built-in one",
		Example: `  helix-bench init my-suite
  helix-bench init my-helix --extends helix
  helix-bench run --suite my-suite --runtime reference`,
		RunE: func(_ *cobra.Command, args []string) error {
			dir := args[0]
			what, skill := "for a sample skill", filepath.Join(dir, "skill")
			files, err := scenarios.Starter()
			if parent != "" {
				absolute, _ := filepath.Abs(dir) // without it, the suite is named "."
				what, skill = "that extends "+parent, "../helix"
				files, err = scenarios.Extension(filepath.Base(absolute), parent)
			}
			if err == nil {
				err = tree.Create(dir, tree.Diff(tree.Tree{}, files))
			}
			if err != nil {
				return err
			}
			flags := a.hints()
			flags.Suite, flags.Skill = dir, skill
			next := hintLines(flags, hint.New("", "run --runtime reference"), hint.New("", "doctor"),
				hint.New("", "run --runtime claude-code --rehearse").WithSkill())
			return a.printResult(initDocument{dir}, fmt.Sprintf("Wrote a suite %s to %s. Try it, and then make it yours:\n\n%s", what, dir, next))
		},
	}
	cmd.Flags().StringVar(&parent, "extends", "", "inherit the scenarios of the built-in suite with this `NAME`: helix or helix-full")
	return cmd
}

func schemas() map[string]func() yamlfile.Schema {
	return map[string]func() yamlfile.Schema{
		"config": config.Schema, "suite": scenarios.SuiteSchema, "scenario": scenarios.ScenarioSchema,
		"storyboards": scenarios.StoryboardsSchema,
	}
}

func (a *app) schemaCommand() *cobra.Command {
	names := slices.Sorted(maps.Keys(schemas()))
	return &cobra.Command{
		Use:               "schema NAME",
		Short:             "Print the JSON Schema of a file: config, suite, scenario or storyboards",
		Example:           "  helix-bench schema scenario > scenario.schema.json",
		ValidArgsFunction: completeFrom(names...),
		RunE: func(_ *cobra.Command, args []string) error {
			describe, ok := schemas()[args[0]]
			if !ok {
				return suggest.Unknown("schema", args[0], names)
			}
			_, err := fmt.Fprint(a.raw, describe())
			return err
		},
	}
}
