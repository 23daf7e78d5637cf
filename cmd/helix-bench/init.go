package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tapes"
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
			return a.printResult(initDocument{dir}, fmt.Sprintf(`Wrote a suite %[4]s to %[1]s. Try it, and then make it yours:

  helix-bench run --suite %[2]s --runtime reference
  helix-bench doctor --suite %[2]s
  helix-bench run --suite %[2]s --runtime claude-code --skill %[3]s --rehearse
`, dir, tapes.Words(dir), tapes.Words(skill), what))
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
