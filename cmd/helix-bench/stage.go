package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

type stageDocument struct {
	versioned
	Scenario string `json:"scenario"`
	Dir      string `json:"dir"`
	Prompt   string `json:"prompt"`
}

func (a *app) stageCommand() *cobra.Command {
	var runtime, skillDir string
	cmd := &cobra.Command{
		Use:   "stage SCENARIO DIR",
		Short: "Write a scenario's start tree as a git repository, and print its prompt",
		Long: `Write a scenario's start tree into a new or empty folder, as a git repository,
and print its prompt. Work in it by any means, and then use verify.`,
		Example: "  helix-bench stage evolve /tmp/try --runtime claude-code --skill ../helix",
		RunE: func(cmd *cobra.Command, args []string) error {
			if skillDir != "" && runtime == "" {
				return errors.New("--skill needs --runtime, since each runtime looks for skills in its own place")
			}
			b, err := a.bench(cmd)
			if err != nil {
				return err
			}
			scenario, err := b.Workable(args[0])
			var installed tree.Tree
			if err == nil && runtime != "" {
				installed, err = handin.Equipment(cmd.Context(), b, scenario, runtime, skillDir)
			}
			if err == nil {
				err = b.Stage(cmd.Context(), args[1], scenario.Start.Tree, tree.Diff(tree.Tree{}, installed))
			}
			if err != nil {
				return err
			}
			prompt := scenario.Prompt()
			if assignment, err := handin.Assign(b, scenario, runtime); err == nil {
				prompt = assignment.Prompt()
			}
			if a.json {
				return a.printJSON(stageDocument{schema(), scenario.ID, args[1], prompt})
			}
			files := figure.Count(scenario.Start.Tree.Len(), "file")
			fmt.Fprintf(a.stderr, "Staged %s in %s: %s. Its prompt:\n\n", scenario.Label(), args[1], files)
			_, err = fmt.Fprint(a.raw, prompt) // the suite's own text, which a runtime must get exactly
			return err
		},
	}
	cmd.Flags().StringVar(&runtime, "runtime", "", "also install the skill where the runtime with this `NAME` finds it")
	cmd.Flags().StringVar(&skillDir, "skill", "", "the `DIR` of a checkout of the skill")
	return cmd
}
