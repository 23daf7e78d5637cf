package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/tapes"
)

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
	flags.BoolVar(&f.Live, "live", false, "have the tape run the runtime, and replay that run")
	flags.BoolVar(&f.Rehearse, "rehearse", false, "with --live, run an agent CLI against a scripted model, at no cost")
	flags.StringVar(&f.Skill, "skill", "", "with --live, the `DIR` of a checkout of the skill")
	flags.StringVar((*string)(&f.Format), "format", string(tapes.GIF), "the reel's `FORMAT`: gif, mp4 or webm")
	flags.IntVar(&f.Style.Width, "width", style.Width, "the reel's width in `PIXELS`")
	flags.IntVar(&f.Style.Height, "height", style.Height, "the reel's height in `PIXELS`")
	flags.IntVar(&f.Style.FontSize, "font-size", style.FontSize, "the font's size in `PIXELS`")
	flags.StringVar(&f.Style.Theme, "theme", style.Theme, "a `THEME` that vhs themes lists")
	flags.Float64Var(&f.Style.Speed, "speed", style.Speed, "type, replay and pause `X` times as fast")
	_ = cmd.MarkFlagDirname("out")
	_ = cmd.RegisterFlagCompletionFunc("format", completeFrom(tapes.Formats()...))
}

// onTapes makes the tapes, and sets f.out to its default if it is empty.
func (a *app) onTapes(f *tapeFlags, run func(context.Context, *tapes.Set) error) runE {
	return with(a.bench, func(ctx context.Context, b *bench.Bench, names []string) error {
		f.Names = names
		f.Cell = f.which.keyFor("")
		set, err := tapes.Compose(ctx, b, f.Request)
		if err == nil && f.out == "" {
			f.out, err = tapes.Folder(b)
		}
		if err != nil {
			return err
		}
		a.warn(set.Warnings...)
		return run(ctx, set)
	})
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
		PreRunE: requirePositive("width", "height", "font-size", "speed"),
		RunE: a.onTapes(&f, func(_ context.Context, set *tapes.Set) error {
			var document tapeDocument
			var text strings.Builder
			for _, tape := range set.Tapes {
				if err := tape.Write(f.out); err != nil {
					return err
				}
				document.Tapes = append(document.Tapes, entryOf(tape, f.out))
				fmt.Fprintln(&text, filepath.Join(f.out, tape.File()))
			}
			if set.Live != nil {
				fmt.Fprintln(a.stderr, set.LiveNeeds())
			}
			return a.finish(document, text.String(), nil)
		}),
	}
	f.add(cmd)
	return cmd
}

type reelEntry struct {
	tapeEntry
	*tapes.Reel
	Error string `json:"error,omitempty"`
}

type reelDocument struct {
	Reels []reelEntry `json:"reels"`
}

func (a *app) reelCommand() *cobra.Command {
	var f tapeFlags
	var options tapes.RenderOptions
	cmd := &cobra.Command{
		Use:   "reel [SCENARIO|TAPE...]",
		Short: "Render demo reels, with a poster, captions and a still for each beat",
		Long: `Write tapes as tape does, and film each with VHS. It needs vhs, ttyd, ffmpeg and
Chrome or Chromium, and never publishes or downloads anything.

Given .tape files, such as a procedure's or one that you have edited, it films each
as it stands, and leaves the reel beside it or in --out.

To have a reel in the folder that report --out writes, film it with --run and
without --out. Only mp4 and webm are shown there with a poster and captions.

Exit code 1 means that a tape could not be filmed; the others still are.`,
		Example: `  helix-bench reel evolve --out demo
  helix-bench reel --run latest --runtime claude-code --format mp4
  helix-bench reel demo/record-evolve.tape --format webm
  helix-bench reel 1 --live --runtime claude-code --skill ../helix --functional`,
		PreRunE: requirePositive("timeout", "width", "height", "font-size", "speed"),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Consent = consents(options.Consent)
			if slices.ContainsFunc(args, isTapeFile) {
				return a.filmFiles(cmd, args, f, options)
			}
			return a.onTapes(&f, func(ctx context.Context, set *tapes.Set) error {
				return a.film(ctx, set, f.out, options)
			})(cmd, args)
		},
	}
	f.add(cmd)
	cmd.Flags().BoolVar(&options.Consent, "functional", false, "with --live, agree to spend tokens (or set TEST_FUNCTIONAL=1)")
	cmd.Flags().DurationVar(&options.Timeout, "timeout", 0,
		"the `TIME` allowed for one reel (default: 10m, and 30m more for each live turn)")
	return cmd
}

func isTapeFile(name string) bool { return strings.HasSuffix(name, ".tape") }

func (a *app) filmFiles(cmd *cobra.Command, paths []string, f tapeFlags, options tapes.RenderOptions) error {
	if slices.ContainsFunc(paths, func(path string) bool { return !isTapeFile(path) }) {
		return errors.New("give scenarios or .tape files, and not both")
	}
	for name := range strings.FieldsSeq("run runtime trial without-skill live rehearse skill width height font-size theme speed") {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("a .tape file is filmed as it stands, so it takes no --%s", name)
		}
	}
	if !cmd.Flags().Changed("format") {
		f.Format = ""
	}
	set, err := tapes.Open(paths, f.Format)
	if err != nil {
		return err
	}
	return a.film(cmd.Context(), set, f.out, options)
}

// film leaves each reel in out or, if that is empty, beside the file of its tape.
func (a *app) film(ctx context.Context, set *tapes.Set, out string, options tapes.RenderOptions) (result error) {
	if err := set.Ready(options.Consent); err != nil {
		return err
	}
	var document reelDocument
	for _, tape := range set.Tapes {
		dir := cmp.Or(out, tape.Dir())
		options.Observe = tapes.Progress(a.stderr, tape)
		reel, err := set.Render(ctx, tape, dir, options)
		entry := reelEntry{tapeEntry: entryOf(tape, cmp.Or(tape.Dir(), dir))}
		failed, isFilmError := errors.AsType[*tapes.FilmError](err)
		switch {
		case isFilmError && ctx.Err() == nil:
			entry.Error = failed.Err.Error()
			result = exitFailed
			if failed.Screen != "" {
				fmt.Fprintf(a.stderr, "\n%s\n\n", printable.Text(failed.Screen))
			}
			fmt.Fprintln(a.stderr, "helix-bench:", printable.Line(failed.Error()))
		case err != nil:
			return err
		case !a.json:
			stills := figure.Count(len(reel.Stills), "still")
			fmt.Fprintf(a.stdout, "%s (%.0fs, %s, %s)\n", reel.Video, float64(reel.DurationMS)/1000, figure.Bytes(reel.Bytes), stills)
		default:
			entry.Reel = &reel
		}
		document.Reels = append(document.Reels, entry)
	}
	return a.finish(document, "", result)
}
