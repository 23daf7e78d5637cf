package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/recordings"
)

// app holds the output and the flags that every command has.
type app struct {
	output
	json    bool
	options bench.Options
}

func (a *app) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print the result as JSON")
	flags.StringVar(&a.options.Config, "config", "",
		"the configuration `FILE` (default: "+config.FileName+", looked for up to the repository's root)")
	flags.StringVar(&a.options.DataDir, "data-dir", "", "the `DIR` that holds runs (default: $HELIX_BENCH_DATA, else .helix-bench)")
	flags.StringVar(&a.options.Suite, "suite", "", "a suite's `DIR`, in place of the built-in HELIX suite")
	_ = root.MarkPersistentFlagFilename("config", "yaml", "yml")
	_ = root.MarkPersistentFlagDirname("data-dir")
	_ = root.MarkPersistentFlagDirname("suite")
	a.options.Version = root.Version
}

// bench reads the configuration and the suite.
func (a *app) bench(cmd *cobra.Command) (*bench.Bench, error) {
	return bench.Open(cmd.Context(), a.options)
}

// store is for commands that read recordings, which need no suite. A broken
// configuration is still an error.
func (a *app) store(cmd *cobra.Command) (*recordings.Store, error) {
	if _, err := config.Load(a.options.Config); err != nil {
		return nil, err
	}
	dir, err := datadir.Find(cmd.Context(), a.options.DataDir)
	return recordings.NewStore(dir), err
}

// recording opens a run by the name that a user gave.
func (a *app) recording(cmd *cobra.Command, name string) (*recordings.Recording, error) {
	store, err := a.store(cmd)
	if err != nil {
		return nil, err
	}
	return store.Find(name)
}

// onBench makes a command's RunE of a function that needs the bench.
func (a *app) onBench(run func(context.Context, *bench.Bench, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		b, err := a.bench(cmd)
		if err != nil {
			return err
		}
		return run(cmd.Context(), b, args)
	}
}
