package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/compare"
	"github.com/helix-bench/helix-bench/internal/bench/history"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

type historyDocument struct {
	Scenario string `json:"scenario"`
	history.History
}

func (a *app) historyCommand() *cobra.Command {
	var runtime string
	var limit uint
	cmd := &cobra.Command{
		Use:   "history SCENARIO",
		Short: "Show how a scenario and each of its criteria have fared",
		Long: `Show the cells that agents and people made for a scenario, newest first, with the
points where the skill, the model or the program changed.`,
		Example: "  helix-bench history evolve --runtime claude-code",
		RunE: with(a.bench, func(_ context.Context, b *bench.Bench, args []string) error {
			scenario, err := b.Workable(args[0])
			if err != nil {
				return err
			}
			found := history.Of(b.Store, history.Filter{Suite: b.Suite.Name, Scenario: scenario.ID, Runtime: runtime}, int(limit))
			// A runtime that is no longer configured keeps its history.
			if _, err := b.Runtimes.Get(runtime, false); err != nil && runtime != "" && len(found.Points) == 0 {
				return err
			}
			return a.printOutline(historyDocument{scenario.ID, found}, report.History(scenario.Label(), found))
		}),
	}
	cmd.Flags().StringVar(&runtime, "runtime", "", "only the runtime with this `NAME`")
	cmd.Flags().UintVar(&limit, "limit", 0, "only the newest `N` cells")
	a.addFormatFlag(cmd, "text", "md", "json")
	return cmd
}

type versionsDocument struct {
	Versions []history.Version `json:"versions"`
}

type versionDiffDocument struct {
	Before    history.Version `json:"before"`
	After     history.Version `json:"after"`
	SkillDiff string          `json:"skill_diff"`
}

func (a *app) versionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "versions",
		Short: "List the versions of the skill that were run, or diff two",
		RunE: with(a.store, func(_ context.Context, store *recordings.Store, _ []string) error {
			versions := history.Versions(store)
			if len(versions) == 0 && !a.json {
				fmt.Fprintf(a.stderr, "No run in %s has had a skill yet.\n", store.Dir())
				return nil
			}
			return a.finish(versionsDocument{versions}, report.Versions(versions), nil)
		}),
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "diff VERSION VERSION",
		Short: "Show how two versions differ; name each by its files' hash, its commit or a run",
		RunE: with(a.store, func(_ context.Context, store *recordings.Store, args []string) error {
			before, beforeFiles, beforeErr := readVersion(store, args[0])
			after, afterFiles, afterErr := readVersion(store, args[1])
			if err := cmp.Or(beforeErr, afterErr); err != nil {
				return err
			}
			diff := compare.Diff(beforeFiles, afterFiles)
			return a.printResult(versionDiffDocument{before, after, diff}, diff)
		}),
	})
	return cmd
}

func readVersion(store *recordings.Store, name string) (history.Version, tree.Tree, error) {
	version, err := history.FindVersion(store, name)
	if err != nil {
		return version, tree.Tree{}, err
	}
	files, err := version.Files(store)
	return version, files, err
}
