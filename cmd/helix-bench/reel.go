package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/tapes"
)

type reelEntry struct {
	tapeEntry
	*tapes.Reel
	Error string `json:"error,omitempty"`
}

type reelDocument struct {
	versioned
	Reels []reelEntry `json:"reels"`
}

func (a *app) reelCommand() *cobra.Command {
	var f tapeFlags
	var options tapes.RenderOptions
	cmd := &cobra.Command{
		Use:   "reel [SCENARIO...]",
		Short: "Render demo reels, with a still for each beat",
		Long: `Write tapes as tape does, and film each with VHS. It needs vhs, ttyd, ffmpeg and
Chrome or Chromium, and never publishes or downloads anything.

Exit code 1 means that a tape could not be filmed; the others still are.`,
		Example: `  helix-bench reel evolve --out demo
  helix-bench reel --run latest --runtime claude-code --format mp4 --out demo
  helix-bench reel 1 --live --runtime claude-code --skill ../helix --functional`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := requirePositive(cmd, "timeout"); err != nil {
				return err
			}
			options.Consent = options.Consent || os.Getenv("TEST_FUNCTIONAL") == "1"
			set, err := a.compose(cmd, &f, args)
			if err == nil {
				err = set.Ready(options.Consent)
			}
			if err != nil {
				return err
			}
			return a.film(cmd.Context(), set, f.out, options)
		},
	}
	f.add(cmd)
	cmd.Flags().BoolVar(&options.Consent, "functional", false, "with --live, agree to spend tokens (or set TEST_FUNCTIONAL=1)")
	cmd.Flags().DurationVar(&options.Timeout, "timeout", 0,
		"the `TIME` allowed for one reel (default: 10m, and 10m more for each live turn)")
	return cmd
}

func (a *app) film(ctx context.Context, set *tapes.Set, dir string, options tapes.RenderOptions) (result error) {
	document := reelDocument{versioned: schema()}
	for _, tape := range set.Tapes {
		options.Observe = tapes.Progress(a.stderr, tape)
		reel, err := set.Render(ctx, tape, dir, options)
		entry := reelEntry{tapeEntry: entryOf(tape, dir)}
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
			fmt.Fprintf(a.stdout, "%s (%s, %s)\n", reel.Video, figure.Bytes(reel.Bytes), figure.Count(len(reel.Stills), "still"))
		default:
			entry.Reel = &reel
		}
		document.Reels = append(document.Reels, entry)
	}
	if a.json {
		return cmp.Or(a.printJSON(document), result)
	}
	return result
}
