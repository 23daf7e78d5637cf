package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tapes"
	"github.com/helix-bench/helix-bench/tapes/excerpt"
	"github.com/helix-bench/helix-bench/tapes/replay"
)

type replayFlags struct {
	which               cellFlags
	part, into, filesOf string
	speed               float64
}

func (a *app) replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:    "replay RUN SCENARIO",
		Hidden: true,
		Short:  "Play one cell's turn again, at a pace that can be read; older tapes call this",
		Long: `Play one cell's turn again. RUN may also be a .json recording that tape wrote, and
--json prints the cell as such a recording. --part chooses what is played:

  start    write the workspace as it was before the turn, into the new folder --into
  prompt   what the runtime was asked
  turn     what it said and did; with --into, its changes are made in that workspace
  edits    the lines that it changed, from the highest authority down
  reply    its last reply
  verify   check the workspace --into, with the cell's own start and tool calls`,
		Example: "  helix-bench runs replay latest evolve --runtime claude-code",
		PreRunE: requirePositive("speed"),
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
			if a.json && f.into != "" {
				return errors.New("--json prints the whole recording and writes nothing, so it takes no --into")
			}
			scenario, err := b.Workable(args[1])
			if err != nil {
				return err
			}
			cell, err := f.load(b, scenario, args)
			if err != nil {
				return err
			}
			var text string
			switch {
			case a.json:
				text, err = cell.JSON()
				text = printable.JSON(text)
			case f.filesOf != "":
				text, err = tapes.Assignments(b.Suite, f.filesOf, cell.Start, cell.End)
			default:
				return a.play(ctx, b, scenario, cell, f)
			}
			if err == nil {
				_, err = io.WriteString(a.raw, text)
			}
			return err
		}),
	}
	f.which.add(cmd)
	cmd.Flags().StringVar(&f.part, "part", "turn", "the `PART` to play")
	cmd.Flags().StringVar(&f.into, "into", "", "the workspace's `DIR`")
	cmd.Flags().Float64Var(&f.speed, "speed", 1, "play `X` times as fast; without a terminal there are no pauses")
	cmd.Flags().StringVar(&f.filesOf, "files-of", "", "print the files of this `STORYBOARD` as shell arrays, for a live tape")
	_ = cmd.Flags().MarkHidden("files-of")
	_ = cmd.MarkFlagDirname("into")
	return cmd
}

func (f *replayFlags) load(b *bench.Bench, scenario *scenarios.Scenario, args []string) (recordings.Export, error) {
	if strings.HasSuffix(args[0], ".json") {
		cell, err := recordings.ReadExport(args[0])
		if err == nil && cell.Scenario != scenario.ID {
			err = fmt.Errorf("%s: records scenario %s, and not %s", args[0], cell.Scenario, scenario.Label())
		}
		return cell, err
	}
	run, cell, err := f.which.find(b.Store, args)
	if err != nil {
		return recordings.Export{}, err
	}
	return tapes.Exported(b, run, cell)
}

func (a *app) play(ctx context.Context, b *bench.Bench, scenario *scenarios.Scenario, cell recordings.Export, f replayFlags) error {
	player := replay.Player{Cell: cell, Catalog: b.Suite.Terms.Catalog, Modes: scenario.Modes}
	player.Width, player.Height = screenSize()
	if player.Width == 0 {
		f.speed = 0
	}
	if f.into == "" && (f.part == "start" || f.part == "verify") {
		return fmt.Errorf("--part %s needs --into DIR", f.part)
	}
	switch f.part {
	case "start":
		return b.Stage(ctx, f.into, cell.Start, nil)
	case "prompt":
		return a.print(printable.Text(textfile.Decode(cell.Prompt)))
	case "reply":
		return a.print(printable.Text(textfile.Decode(cell.Reply)))
	case "edits":
		return replay.Play(ctx, a.stdout, player.Edits(), f.speed)
	case "verify":
		graded, err := b.Verify(ctx, scenario, cell.Work, f.into, cell.Strict)
		if err != nil {
			return err
		}
		if cell.HasRedactions() {
			a.warn("secrets were struck out of the recorded work, so these checks cannot see all of it")
		}
		a.warn(graded.Warnings...)
		return a.finishChecks(nil, scenario, graded.Checks, false)
	case "turn":
		if f.into != "" {
			if err := replay.Apply(cell, f.into); err != nil {
				return err
			}
		}
		return replay.Play(ctx, a.stdout, player.Turn(), f.speed)
	}
	return suggest.Unknown("part", f.part, []string{"start", "prompt", "turn", "edits", "reply", "verify"})
}

type excerptDocument struct {
	Path string   `json:"path"`
	Rows []string `json:"rows"`
}

func (a *app) excerptCommand() *cobra.Command {
	var options excerpt.Options
	var mark string
	cmd := &cobra.Command{
		Use:     "excerpt FILE",
		Hidden:  true,
		Short:   "Show a screenful of a markdown file, highlighted; older tapes call this",
		Example: "  helix-bench excerpt docs/helix/01-frame/prd.md --section Requirements --mark P0",
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if options.Mark, err = regexp.Compile(mark); err != nil {
				return fmt.Errorf("--mark: %w", err)
			}
			if options.Lines < 0 {
				return errors.New("--lines cannot be below 0")
			}
			data, err := disk.Read(args[0], tree.MaxMarkdown)
			if err != nil {
				return err
			}
			if err := textfile.Check(args[0], data); err != nil {
				a.warn(err.Error())
			}
			if textfile.IsBinary(data) {
				data = "(not text)"
			}
			options.Width, options.Height = screenSize()
			var text strings.Builder
			rows := excerpt.Document(args[0], data, options)
			for i, row := range rows {
				fmt.Fprintln(&text, row)
				rows[i] = ansi.Strip(row)
			}
			return a.finish(excerptDocument{args[0], rows}, text.String(), nil)
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	cmd.Flags().StringArrayVar(&options.Sections, "section", nil,
		"show only the section with this `HEADING`, where there is one; may be repeated")
	cmd.Flags().IntVar(&options.Lines, "lines", 0, "show at most `N` lines")
	cmd.Flags().StringVar(&mark, "mark", "", "highlight what this regular `EXPRESSION` matches")
	return cmd
}

// screenSize is the terminal's size, less the rows of a reel's caption, a command and
// the next prompt. It is 0 by 0 when the output is not a terminal.
func screenSize() (width, height int) {
	const reserved = 7
	width, height, err := term.GetSize(os.Stdout.Fd())
	if err != nil || width == 0 {
		return 0, 0
	}
	return width, max(height-reserved, 3)
}
