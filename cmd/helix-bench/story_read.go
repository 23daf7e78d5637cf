package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/table"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

func (a *app) storyListCommand() *cobra.Command {
	var laneName string
	run := func(cmd *cobra.Command, board *tdd.Board, _ []string) error {
		if _, err := story.ParseLane(laneName); err != nil && cmd.Flags().Changed("lane") {
			return err
		}
		listing, err := board.List(cmd.Context(), laneName)
		if err != nil {
			return err
		}
		if len(listing.Stories) == 0 && !a.json {
			fmt.Fprintln(a.stderr, "No stories. Add one with `helix-bench story add TITLE --criteria TEXT`, or use `story import`.")
			return nil
		}
		rows := [][]string{{"ID", "LANE", "STAGE", "TITLE"}}
		for _, s := range listing.Stories {
			rows = append(rows, []string{s.ID, string(s.Lane), cmp.Or(string(s.Stage), "-"), printable.Line(s.Title)})
		}
		return a.printResult(listing, table.Format(rows))
	}
	cmd := a.boardCommand("list", "List the stories, lane by lane", run)
	cmd.Flags().StringVar(&laneName, "lane", "", "only this `LANE`")
	return cmd
}

func (a *app) storyExportCommand() *cobra.Command {
	run := func(cmd *cobra.Command, board *tdd.Board, _ []string) error {
		listing, err := board.List(cmd.Context(), "")
		if err != nil {
			return err
		}
		return a.printJSON(listing)
	}
	return a.boardCommand("export", "Print the whole board as JSON, with each story's log", run)
}

type cardDocument struct {
	versioned
	tdd.Card
}

func (a *app) storyShowCommand() *cobra.Command {
	run := func(cmd *cobra.Command, board *tdd.Board, args []string) error {
		card, err := board.Card(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		return a.printResult(cardDocument{schema(), card}, cardText(card))
	}
	return a.boardCommand("show ID", "Show a story's card: its criteria, plan, tests, warnings and log", run)
}

type diffDocument struct {
	versioned
	tdd.Diff
}

func (a *app) storyDiffCommand() *cobra.Command {
	run := func(cmd *cobra.Command, board *tdd.Board, args []string) error {
		diff, err := board.Diff(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		a.warn(diff.Undecodable...)
		return a.printResult(diffDocument{schema(), diff}, diff.Patch)
	}
	return a.boardCommand("diff ID", "Show what a story's commits changed", run)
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
	return out.String()
}
