package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tapes"
	"github.com/helix-bench/helix-bench/tapes/present"
)

type presentFlags struct {
	which           cellFlags
	run, storyboard string
	speed           float64
}

type presentDocument struct {
	// Screens are the rows of each card and beat, once it is full.
	Screens [][]string `json:"screens"`
}

func (a *app) presentCommand() *cobra.Command {
	var f presentFlags
	cmd := &cobra.Command{
		Use:    "present [RECORDING...]",
		Hidden: true,
		Short:  "Draw a reel from the script that a tape types",
		Long: `Read a reel's script, up to the line :end, and draw it from the recordings that tape
wrote. Without a terminal, print the last screen of each beat.`,
		PreRunE: requirePositive("speed"),
		RunE: func(cmd *cobra.Command, args []string) error {
			// A tape must play the same wherever it lies.
			a.options.Config = cmp.Or(a.options.Config, os.DevNull)
			if a.json || !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stdout.Fd()) {
				return a.printScreens(cmd.Context(), f, args)
			}
			var camera *present.Camera
			if dir := os.Getenv(present.FolderVariable); dir != "" {
				camera = &present.Camera{Dir: dir}
			}
			err := a.playScreens(cmd.Context(), f, args, camera)
			if err != nil && camera != nil {
				camera.Fail(err)
			}
			return err
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	f.which.add(cmd)
	cmd.Flags().StringVar(&f.run, "run", "", "take the arguments for scenarios of this `RUN`")
	cmd.Flags().StringVar(&f.storyboard, "storyboard", "", "fill in each {{name}} with the files of the storyboard of this `NAME`")
	cmd.Flags().Float64Var(&f.speed, "speed", 1, "play `X` times as fast")
	return cmd
}

func (a *app) playScreens(ctx context.Context, f presentFlags, args []string, camera *present.Camera) error {
	terminal, err := present.Open(os.Stdin, os.Stdout)
	if err != nil {
		return err
	}
	defer terminal.Close()
	screens, err := a.screens(ctx, f, args, terminal.Input, terminal.Display)
	if err != nil {
		return err
	}
	return terminal.Play(ctx, screens, camera)
}

func (a *app) printScreens(ctx context.Context, f presentFlags, args []string) error {
	screens, err := a.screens(ctx, f, args, bufio.NewReader(os.Stdin), present.DefaultDisplay())
	if err != nil {
		return err
	}
	var document presentDocument
	var text strings.Builder
	for _, screen := range screens {
		if screen.Still {
			rows := strings.Join(screen.Rows, "\n")
			fmt.Fprintf(&text, "%s\n\n", rows)
			document.Screens = append(document.Screens, strings.Split(ansi.Strip(rows), "\n"))
		}
	}
	return a.finish(document, text.String(), nil)
}

// screens reads the whole script before anything else can fail, so that none of it is left for the shell.
func (a *app) screens(ctx context.Context, f presentFlags, args []string, input *bufio.Reader, display present.Display) ([]present.Screen, error) {
	lines, err := present.ReadLines(input)
	if err != nil {
		return nil, err
	}
	script, err := present.Parse(lines)
	if err != nil {
		return nil, err
	}
	show := present.Show{Speed: f.speed}
	if show.Bench, err = a.bench(ctx); err != nil {
		return nil, err
	}
	for _, name := range args {
		cell, err := f.load(show.Bench, name)
		if err != nil {
			return nil, err
		}
		show.Cells = append(show.Cells, cell)
	}
	if f.storyboard != "" {
		boards := show.Bench.Suite.Storyboards
		at := slices.IndexFunc(boards, func(board scenarios.Storyboard) bool { return board.Name == f.storyboard })
		if at < 0 {
			return nil, fmt.Errorf("the suite has no storyboard %q", f.storyboard)
		}
		show.Storyboard = &boards[at]
	}
	return show.Screens(ctx, script, display)
}

func (f presentFlags) load(b *bench.Bench, name string) (recordings.Export, error) {
	if f.run == "" {
		return recordings.ReadExport(name)
	}
	run, cell, err := f.which.find(b.Store, []string{f.run, name})
	if err != nil {
		return recordings.Export{}, err
	}
	return tapes.Exported(b, run, cell)
}
