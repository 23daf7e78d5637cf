package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
)

type signoffDocument struct {
	Run string `json:"run"`
	recordings.Signoff
}

func (a *app) signoffCommand() *cobra.Command {
	var which cellFlags
	var request release.Opinion
	cmd := &cobra.Command{
		Use:   "signoff RUN SCENARIO",
		Short: "Accept or reject a cell, having read what it wrote",
		Long: `Accept or reject a cell, having read what it wrote: checks see structure, not sense.
The sign-off is for the cell's present content, and the latest one counts. To read a
cell, use the workbench's spot-check, "runs checkout" or an HTML report.`,
		Example: "  helix-bench signoff latest evolve --runtime genie --reject --note 'The new ADR gives no reasons.'",
		RunE: with(a.bench, func(_ context.Context, b *bench.Bench, args []string) error {
			run, cell, err := which.find(b.Store, args)
			if err != nil {
				return err
			}
			signoff, err := release.SignOff(b, run, cell, request)
			switch {
			case err != nil:
				return err
			case a.json:
				return a.printJSON(signoffDocument{run.ID, signoff})
			case !release.Real(cell):
				a.warn("only an agent's or a person's cell, with the skill, counts towards a release")
			case run.Plan.Trials > 1 && which.key.Trial == 0:
				fmt.Fprintf(a.stderr, "This is trial 1 of %d. A release needs the others too; give --trial N.\n", run.Plan.Trials)
			}
			return a.print(printable.Line(signoff.Key.String()+": "+signoff.String()) + "\n")
		}),
	}
	which.add(cmd)
	cmd.Flags().BoolVar(&request.Reject, "reject", false, "reject the cell, which blocks a release")
	cmd.Flags().StringVar(&request.Note, "note", "", "what you saw, as `TEXT`")
	addByFlag(cmd, &request.By)
	return cmd
}

type waiveDocument struct {
	Run     string              `json:"run"`
	Waivers []recordings.Waiver `json:"waivers"`
}

func (a *app) waiveCommand() *cobra.Command {
	var request release.WaiverRequest
	var which skillFlags
	cmd := &cobra.Command{
		Use:   "waive RUN SCENARIO",
		Short: "Accept a failure or a parity difference for a release",
		Long: `Accept a runtime's failure or, without --runtime, the scenario's parity difference.
A waiver covers what fails now: other content, a further failed check or a new
difference blocks again. The run's own verdict stays as it is. In place of a RUN,
"candidate" means every trial of the skill's present version.`,
		Example: "  helix-bench waive latest review --reason 'Both reviews find all three defects.'",
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
			request.Scenario = args[1]
			run, waivers, err := waive(ctx, b, args[0], which, request)
			if err != nil {
				return err
			}
			var text strings.Builder
			for _, waiver := range waivers {
				subject := "The failure of " + waiver.Key.String()
				if waiver.OfParity() {
					subject = "The parity of scenario " + waiver.Scenario
				}
				fmt.Fprintln(&text, printable.Line(subject+" is "+waiver.String()))
				for _, fault := range waiver.Faults {
					fmt.Fprintln(&text, "  "+printable.Line(fault))
				}
			}
			return a.finish(waiveDocument{run, waivers}, text.String(), nil)
		}),
	}
	cmd.Flags().StringVar(&request.Runtime, "runtime", "", "the `NAME` of the runtime that fails")
	cmd.Flags().IntVar(&request.Trial, "trial", 0, "only its trial `N` (default: each that fails)")
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why this need not hold up the release, as `TEXT` (required)")
	addByFlag(cmd, &request.By)
	which.add(cmd)
	return cmd
}

// waive also returns the id of the run that keeps the waivers.
func waive(ctx context.Context, b *bench.Bench, name string, which skillFlags, request release.WaiverRequest) (string, []recordings.Waiver, error) {
	if name == candidateName {
		candidate, err := which.candidate(ctx, b)
		if err != nil {
			return "", nil, err
		}
		waivers, err := candidate.Waive(b, request)
		return candidate.Newest(), waivers, err
	}
	run, err := b.Store.Find(name)
	if err != nil {
		return "", nil, err
	}
	waivers, err := release.Waive(b, run, request)
	return run.ID, waivers, err
}

type releaseDocument struct {
	Run   string                `json:"run"`
	Skill *recordings.SkillInfo `json:"skill"`
	release.Check
}

func (a *app) releaseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "release [RUN]",
		Short: "Say whether a run shows the skill ready for release, and why not",
		Long: `Say whether a run, by default the latest, shows the skill ready for release (exit 0)
or not (exit 1). Each required scenario must pass on each required runtime, with
parity, a sign-off and, for a manual cell, a video. The configuration's release
section says what is required. Control and rehearsed cells never count.` + summaryHelp,
		Example: "  helix-bench release latest --format md",
		RunE: a.onRun(func(ctx context.Context, b *bench.Bench, run *recordings.Recording, _ []string) error {
			check, err := release.Of(b, run)
			if err != nil {
				return err
			}
			check.NoteNewerSkill(ctx, b)
			if b.Config.Skill == "" && run.Skill != nil {
				a.skill.dir = run.Skill.Dir // the checkout that the run was given
			}
			err = a.printOutline(releaseDocument{run.ID, run.Skill, check}, report.Release(check))
			return cmp.Or(err, failIf(!check.Ready))
		}),
	}
	a.addFormatFlag(cmd, "text", "md", "json")
	return cmd
}
