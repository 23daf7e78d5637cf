package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/tapes"
)

// tapeFlags are those that tape and reel share.
type tapeFlags struct {
	tapes.Request
	which cellFlags
	out   string
}

func (f *tapeFlags) add(cmd *cobra.Command) {
	style := tapes.DefaultStyle()
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.out, "out", "", "the `DIR` to write into (default: reels, in the data folder)")
	flags.StringVar(&f.Run, "run", "", "replay the cells of this `RUN`, in place of the reference answers")
	f.which.add(cmd)
	flags.Lookup("runtime").Usage = "the `NAME` of the runtime whose cells to replay, of the one to run live, or of a control"
	flags.BoolVar(&f.Live, "live", false, "run the runtime while filming")
	flags.BoolVar(&f.Rehearse, "rehearse", false, "with --live, run an agent CLI against a scripted model, at no cost")
	flags.StringVar(&f.Skill, "skill", "", "with --live, the `DIR` of a checkout of the skill")
	flags.StringVar((*string)(&f.Format), "format", string(tapes.GIF), "the reel's `FORMAT`: gif or mp4")
	flags.IntVar(&f.Style.Width, "width", style.Width, "the reel's width in `PIXELS`")
	flags.IntVar(&f.Style.Height, "height", style.Height, "the reel's height in `PIXELS`")
	flags.IntVar(&f.Style.FontSize, "font-size", style.FontSize, "the font's size in `PIXELS`")
	flags.StringVar(&f.Style.Theme, "theme", style.Theme, "a `THEME` that vhs themes lists")
	flags.Float64Var(&f.Style.Speed, "speed", style.Speed, "type, replay and pause `X` times as fast")
	_ = cmd.MarkFlagDirname("out")
	_ = cmd.RegisterFlagCompletionFunc("format", completeFrom(string(tapes.GIF), string(tapes.MP4)))
}

// compose makes the tapes, and sets f.out to its default if it is empty.
func (a *app) compose(cmd *cobra.Command, f *tapeFlags, names []string) (*tapes.Set, error) {
	if err := requirePositive(cmd, "width", "height", "font-size", "speed"); err != nil {
		return nil, err
	}
	b, err := a.bench(cmd)
	if err != nil {
		return nil, err
	}
	f.Names = names
	f.Cell = f.which.keyFor("")
	set, err := tapes.Compose(cmd.Context(), b, f.Request)
	if err != nil {
		return nil, err
	}
	a.warn(set.Warnings...)
	if f.out == "" {
		f.out, err = tapes.Folder(b)
	}
	return set, err
}

type tapeEntry struct {
	Name      string   `json:"name"`
	Tape      string   `json:"tape"`
	Scenarios []string `json:"scenarios"`
	// Beats are the captions.
	Beats []string `json:"beats"`
}

func entryOf(tape tapes.Tape, dir string) tapeEntry {
	entry := tapeEntry{Name: tape.Name, Tape: filepath.Join(dir, tape.File()), Scenarios: tape.Scenarios}
	for _, beat := range tape.Beats {
		entry.Beats = append(entry.Beats, beat.Caption)
	}
	return entry
}

type tapeDocument struct {
	versioned
	Tapes []tapeEntry `json:"tapes"`
}

func (a *app) tapeCommand() *cobra.Command {
	var f tapeFlags
	cmd := &cobra.Command{
		Use:   "tape [SCENARIO...]",
		Short: "Write VHS tapes from the suite's storyboards",
		Long: `Write a VHS tape for each named scenario, or for all, with the recording that it
replays beside it. Plain vhs films a tape from its folder on any machine that has
git and helix-bench. Writing one needs no other tool, and spends nothing.

The turn is a replay of the reference answer, or with --run of a recorded cell.
With --live the tape runs the runtime, and filming it needs TEST_FUNCTIONAL=1.`,
		Example: `  helix-bench tape --out tapes
  helix-bench tape evolve --run latest --runtime claude-code --out demo`,
		RunE: func(cmd *cobra.Command, args []string) error {
			set, err := a.compose(cmd, &f, args)
			if err != nil {
				return err
			}
			document := tapeDocument{versioned: schema()}
			for _, tape := range set.Tapes {
				if err := tape.Write(f.out); err != nil {
					return err
				}
				document.Tapes = append(document.Tapes, entryOf(tape, f.out))
			}
			if set.Live != nil {
				fmt.Fprintln(a.stderr, set.LiveNeeds())
			}
			if a.json {
				return a.printJSON(document)
			}
			for _, entry := range document.Tapes {
				fmt.Fprintln(a.stdout, entry.Tape)
			}
			return nil
		},
	}
	f.add(cmd)
	return cmd
}
