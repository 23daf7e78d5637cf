package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tapes/excerpt"
)

type excerptDocument struct {
	versioned
	Path string   `json:"path"`
	Rows []string `json:"rows"`
}

func (a *app) excerptCommand() *cobra.Command {
	var options excerpt.Options
	var mark string
	cmd := &cobra.Command{
		Use:     "excerpt FILE",
		Short:   "Show a screenful of a markdown file, highlighted, as reels do",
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
			if line := textfile.Undecodable(data); line > 0 {
				a.warn(fmt.Sprintf("%s:%d: %s", args[0], line, textfile.OtherEncoding))
			}
			if textfile.IsBinary(data) {
				data = "(not text)"
			}
			options.Width, options.Height = screenSize()
			return a.printRows(args[0], excerpt.Document(args[0], data, options))
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	cmd.Flags().StringArrayVar(&options.Sections, "section", nil,
		"show only the section with this `HEADING`, where there is one; may be repeated")
	cmd.Flags().IntVar(&options.Lines, "lines", 0, "show at most `N` lines")
	cmd.Flags().StringVar(&mark, "mark", "", "highlight what this regular `EXPRESSION` matches")
	return cmd
}

func (a *app) printRows(path string, rows []string) error {
	if a.json {
		for i, row := range rows {
			rows[i] = ansi.Strip(row)
		}
		return a.printJSON(excerptDocument{schema(), path, rows})
	}
	for _, row := range rows {
		fmt.Fprintln(a.stdout, row)
	}
	return nil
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
