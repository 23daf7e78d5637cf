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
	return &cobra.Command{
		Use:     "init DIR",
		Short:   "Write a small working suite, to start one for any other skill",
		Example: "  helix-bench init my-suite\n  helix-bench run --suite my-suite --runtime reference",
		RunE: func(_ *cobra.Command, args []string) error {
			dir := args[0]
			files, err := scenarios.Starter()
			if err == nil {
				err = tree.Create(dir, tree.Diff(tree.Tree{}, files))
			}
			if err != nil {
				return err
			}
			return a.printResult(initDocument{dir}, fmt.Sprintf(`Wrote a suite for a sample skill to %[1]s. Try it, and then make it yours:

  helix-bench run --suite %[2]s --runtime reference
  helix-bench doctor --suite %[2]s
  helix-bench run --suite %[2]s --runtime claude-code --skill %[3]s --rehearse
`, dir, tapes.Words(dir), tapes.Words(filepath.Join(dir, "skill"))))
		},
	}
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
