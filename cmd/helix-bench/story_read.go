package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

func (a *app) storyListCommand() *cobra.Command {
	var laneName string
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the stories, lane by lane",
		RunE: a.onBoard(func(cmd *cobra.Command, board *tdd.Board, _ []string) error {
			if _, err := story.ParseLane(laneName); err != nil && cmd.Flags().Changed("lane") {
				return err
			}
			listing, err := board.List(cmd.Context(), laneName)
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(listing)
			}
			return printStories(listing.Stories)
		}),
	}
	cmd.Flags().StringVar(&laneName, "lane", "", "only this `LANE`")
	return cmd
}

func printStories(stories []story.Story) error {
	if len(stories) == 0 {
		fmt.Fprintln(os.Stderr, "No stories. Add one with `helix-bench story add TITLE --criteria TEXT`, or use `story import`.")
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tLANE\tSTAGE\tTITLE")
	for _, s := range stories {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.ID, s.Lane, cmp.Or(s.Stage, "-"), printable.Line(s.Title))
	}
	return table.Flush()
}

func (a *app) storyExportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "export",
		Short: "Print the whole board as JSON, with each story's log",
		RunE: a.onBoard(func(cmd *cobra.Command, board *tdd.Board, _ []string) error {
			listing, err := board.List(cmd.Context(), "")
			if err != nil {
				return err
			}
			return printJSON(listing)
		}),
	}
}

type cardDocument struct {
	versioned
	tdd.Card
}

func (a *app) storyShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show ID",
		Short: "Show a story's card: its criteria, plan, tests, warnings and log",
		RunE: a.onBoard(func(cmd *cobra.Command, board *tdd.Board, args []string) error {
			card, err := board.Card(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return printEither(a, cardDocument{schema(), card}, cardText(card))
		}),
	}
}

type diffDocument struct {
	versioned
	tdd.Diff
}

func (a *app) storyDiffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff ID",
		Short: "Show what a story's commits changed",
		RunE: a.onBoard(func(cmd *cobra.Command, board *tdd.Board, args []string) error {
			diff, err := board.Diff(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			for _, warning := range diff.Undecodable {
				fmt.Fprintln(os.Stderr, "helix-bench:", printable.Line(warning))
			}
			return printEither(a, diffDocument{schema(), diff}, diff.Patch)
		}),
	}
}

// cardText ends with the warnings, so that they are just above any question.
func cardText(card tdd.Card) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s  %s\n", card.ID, card.Title)
	for _, fact := range card.Facts() {
		fmt.Fprintf(&out, "%-9s %s\n", fact.Name, printable.Line(fact.Value))
	}
	section := func(title, text string) {
		text = strings.TrimRight(text, "\n")
		if text != "" {
			fmt.Fprintf(&out, "\n%s\n    %s\n", printable.Line(title), strings.ReplaceAll(text, "\n", "\n    "))
		}
	}
	section("Log", card.LogText())
	section("Context", card.Context)
	section("Acceptance criteria", card.Criteria)
	section("Test plan", string(card.Plan))
	for _, file := range card.Files {
		section("Test file "+file.Path, file.Shown())
	}
	section("Implementation notes", string(card.Notes))
	section("Sent back", string(card.Feedback))
	for _, warning := range card.Warnings() {
		section("! "+warning.Title, strings.Join(warning.Items, "\n"))
	}
	return printable.Text(out.String())
}
