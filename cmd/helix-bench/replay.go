package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tapes"
	"github.com/helix-bench/helix-bench/tapes/replay"
	"github.com/helix-bench/helix-bench/verify"
)

// replaying is one call of `runs replay`.
type replaying struct {
	which               cellFlags
	part, into, filesOf string
	speed               float64

	bench    *bench.Bench
	scenario *scenarios.Scenario
	cell     recordings.Export
}

func (a *app) replayCommand() *cobra.Command {
	var r replaying
	cmd := &cobra.Command{
		Use:   "replay RUN SCENARIO",
		Short: "Play one cell's turn again, at a pace that can be read; tapes call this",
		Long: `Play one cell's turn again. RUN may also be a .json recording that tape wrote, and
--json prints the cell as such a recording. --part chooses what is played:

  start    write the workspace as it was before the turn, into the new folder --into
  prompt   what the runtime was asked
  turn     what it said and did; with --into, its changes are made in that workspace
  edits    the lines that it changed, from the highest authority down
  reply    its last reply
  verify   check the workspace --into, with the cell's own start and tool calls`,
		Example: "  helix-bench runs replay latest evolve --runtime claude-code",
		RunE: func(cmd *cobra.Command, args []string) error {
			if !(r.speed > 0) {
				return errors.New("--speed must be above 0")
			}
			if a.json && r.into != "" {
				return errors.New("--json prints the whole recording and writes nothing, so it takes no --into")
			}
			if err := a.openReplay(cmd, &r, args); err != nil {
				return err
			}
			switch {
			case a.json:
				return printText(r.cell.JSON())
			case r.filesOf != "":
				return printText(tapes.Assignments(r.bench.Suite, r.filesOf, r.cell.Start, r.cell.End))
			}
			return r.play(cmd.Context())
		},
	}
	r.which.add(cmd)
	cmd.Flags().StringVar(&r.part, "part", "turn", "the `PART` to play")
	cmd.Flags().StringVar(&r.into, "into", "", "the workspace's `DIR`")
	cmd.Flags().Float64Var(&r.speed, "speed", 1, "play `X` times as fast; without a terminal there are no pauses")
	cmd.Flags().StringVar(&r.filesOf, "files-of", "", "print the files of this `STORYBOARD` as shell arrays, for a live tape")
	_ = cmd.Flags().MarkHidden("files-of")
	_ = cmd.MarkFlagDirname("into")
	return cmd
}

func printText(text string, err error) error {
	if err == nil {
		_, err = io.WriteString(os.Stdout, text)
	}
	return err
}

// printRecorded leaves a text as it is for a file, since verify may read that.
func printRecorded(text string) error {
	if term.IsTerminal(os.Stdout.Fd()) {
		text = printable.Text(text)
	}
	return printText(text, nil)
}

func (a *app) openReplay(cmd *cobra.Command, r *replaying, args []string) (err error) {
	if r.bench, err = a.bench(cmd); err != nil {
		return err
	}
	if r.scenario, err = r.bench.Workable(args[1]); err != nil {
		return err
	}
	if strings.HasSuffix(args[0], ".json") {
		if r.cell, err = recordings.ReadExport(args[0]); err == nil && r.cell.Scenario != r.scenario.ID {
			err = fmt.Errorf("%s: records scenario %s, and not %s", args[0], r.cell.Scenario, r.scenario.Label())
		}
		return err
	}
	recording, cell, err := a.cell(cmd, r.which, args)
	if err == nil {
		r.cell, err = tapes.Exported(r.bench, recording, cell)
	}
	return err
}

func (r *replaying) play(ctx context.Context) error {
	player := replay.Player{Cell: r.cell, Catalog: r.bench.Suite.Terms.Catalog, Modes: r.scenario.Modes}
	if player.Width, player.Height = room(); player.Width == 0 {
		r.speed = 0
	}
	if r.into == "" && (r.part == "start" || r.part == "verify") {
		return fmt.Errorf("--part %s needs --into DIR", r.part)
	}
	switch r.part {
	case "start":
		return r.bench.Stage(ctx, r.into, r.cell.Start, nil)
	case "prompt":
		return printRecorded(r.cell.Prompt)
	case "reply":
		return printRecorded(r.cell.Reply)
	case "edits":
		return replay.Play(ctx, stdout(), player.Edits(), r.speed)
	case "verify":
		return r.verify(ctx)
	case "turn":
		if r.into != "" {
			if err := replay.Apply(r.cell, r.into); err != nil {
				return err
			}
		}
		return replay.Play(ctx, stdout(), player.Turn(), r.speed)
	}
	return suggest.Unknown("part", r.part, []string{"start", "prompt", "turn", "edits", "reply", "verify"})
}

func (r *replaying) verify(ctx context.Context) error {
	graded, err := r.bench.Verify(ctx, r.scenario, r.cell.Work, r.into, r.cell.Strict)
	results := graded.Checks
	if err == nil {
		report.Checks(stdout(), r.scenario.Label(), results, false)
	}
	return cmp.Or(err, map[verify.Status]error{verify.Fail: exitFailed, verify.Skip: exitIncomplete}[results.Status()])
}
