package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/recordings"
)

type releaseDocument struct {
	versioned
	Run   string                `json:"run"`
	Skill *recordings.SkillInfo `json:"skill"`
	release.Check
}

func (a *app) releaseCommand() *cobra.Command {
	var flag formatFlag
	cmd := &cobra.Command{
		Use:   "release [RUN]",
		Short: "Say whether a run shows the skill ready for release, and why not",
		Long: `Say whether a run, by default the latest, shows the skill ready for release (exit 0)
or not (exit 1). Each required scenario must pass on each required runtime, with
parity, a sign-off and, for a manual cell, a video. The configuration's release
section says what is required. Control and rehearsed cells never count.` + summaryHelp,
		Example: "  helix-bench release latest --format md",
		RunE: a.onBench(func(_ context.Context, b *bench.Bench, args []string) error {
			recording, err := b.Store.Find(append(args, recordings.Latest)[0])
			if err != nil {
				return err
			}
			format, err := flag.resolve(a.json)
			if err != nil {
				return err
			}
			check, err := release.Of(b, recording)
			switch {
			case err != nil:
			case format == report.JSON:
				err = a.printJSON(releaseDocument{schema(), recording.ID, recording.Skill, check})
			default:
				err = a.printOutline(report.Release(check), format)
			}
			if err == nil && !check.Ready {
				return exitFailed
			}
			return err
		}),
	}
	flag.add(cmd, "text", "md", "json")
	return cmd
}
