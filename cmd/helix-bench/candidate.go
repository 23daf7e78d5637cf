package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/htmlreport"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/recordings"
)

// candidateName stands in place of a run, for all runs of the skill's present version.
const candidateName = "candidate"

// skillFlags name a version of the skill.
type skillFlags struct{ dir, ref string }

func (f *skillFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.dir, "skill", "", skillHelp)
	cmd.Flags().StringVar(&f.ref, "skill-ref", "", "the skill as it was at this `GIT_REF`")
}

func (f skillFlags) candidate(ctx context.Context, b *bench.Bench) (release.Candidate, error) {
	loaded, err := b.LoadSkill(ctx, f.dir, f.ref)
	if err != nil {
		return release.Candidate{}, err
	}
	return release.CandidateOf(ctx, b, recordings.SkillInfo{Version: loaded.Version, Dir: loaded.Dir, Ref: f.ref})
}

type candidateDocument struct {
	// Run is the newest of the runs, or is empty.
	Run   string                `json:"run"`
	Skill *recordings.SkillInfo `json:"skill"`
	release.Candidate
}

func (a *app) candidateCommand() *cobra.Command {
	var which skillFlags
	var out string
	cmd := &cobra.Command{
		Use:   candidateName,
		Short: "Say whether this version of the skill can ship, from all its runs",
		Long: `Gather every cell of one version of the skill, and say whether it is ready (exit 0) or
not (exit 1). Every graded trial counts, and today's checks apply. Each required scenario
needs its pass rate on each required runtime, parity, and a sign-off on a cell that the
program chooses; a manual cell needs its own, and a video. "run --missing" runs what is lacking.` + summaryHelp,
		Example: `  helix-bench candidate --skill ../helix
  helix-bench candidate --skill ../helix --out site`,
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, _ []string) error {
			candidate, err := which.candidate(ctx, b)
			if err != nil {
				return err
			}
			if a.format == "html" {
				err = a.writeHTML(ctx, htmlreport.OfCandidate(b.Store, candidate), out)
			} else {
				outline := report.Candidate(candidate)
				if !candidate.Ready && len(b.Config.Release.Runtimes) == 0 {
					outline.Notes = append(outline.Notes, "These runtimes are required by default. release.runtimes in "+config.FileName+" names your own.")
				}
				err = a.printOutline(candidateDocument{candidate.Newest(), candidate.Run.Skill, candidate}, outline)
			}
			return cmp.Or(err, failIf(!candidate.Ready))
		}),
	}
	which.add(cmd)
	a.addFormatFlag(cmd, "text", "md", "html", "json")
	a.addOutFlag(cmd, &out)
	return cmd
}
