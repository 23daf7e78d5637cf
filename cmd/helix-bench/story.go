package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/table"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

func (a *app) storyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "story",
		Short: "Keep the board's stories, and pass them through its checkpoints",
		Long: `Keep the board's stories, and pass them through its checkpoints.

An agent works on a story through "helix-bench mcp". It cannot submit its work
until you have approved its tests:
  tdd_start → tests_proposed → tests_approved → implementing → review → Done`,
		RunE: helpOnly,
	}
	group(cmd, "Writing", a.storyAddCommand(), a.storyImportCommand(), a.storyEditCommand(), a.storyMoveCommand())
	group(cmd, "Reading", a.storyListCommand(), a.storyShowCommand(), a.storyDiffCommand(), a.storyExportCommand())
	group(cmd, "Reviewing",
		a.storyAcceptCommand("approve ID", "Approve a story's test plan and test files", story.Approve),
		a.storyRejectCommand(), a.storyTestCommand(),
		a.storyAcceptCommand("done ID", "Move a reviewed story to Done", story.Finish),
		a.storyKeyCommand(), a.storyGuardCommand())
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
		_, isMalformed := errors.AsType[*pflag.InvalidSyntaxError](err)
		mayBeTitle := isMalformed || isUnknown && unknown.GetSpecifiedShortnames() != ""
		if mayBeTitle && cmd.Name() == "add" {
			return fmt.Errorf("%w; a title that begins with a dash goes last, after --", err)
		}
		return flagError(cmd, err)
	})
	return cmd
}

func (a *app) boardCommand(use, short string, run handler[*tdd.Board]) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, RunE: with(a.board, run)}
	if strings.Contains(use, " ID") {
		cmd.ValidArgsFunction = a.completeStories
	}
	return cmd
}

// completeStories offers an id, and after it a lane.
func (a *app) completeStories(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if board, err := a.board(cmd.Context()); err == nil && len(args) == 0 {
		stories, _ := board.Stories(cmd.Context(), "")
		for _, s := range stories {
			names = append(names, cobra.CompletionWithDesc(s.ID, printable.Line(s.Title)))
		}
	} else if cmd.Name() == "move" && len(args) == 1 {
		for _, lane := range story.Lanes() {
			names = append(names, string(lane))
		}
	}
	return names, noFiles
}

func (a *app) printStory(s story.Story, err error) error {
	if err != nil {
		return err
	}
	return a.printResult(s, fmt.Sprintf("%s  %s  %s\n", s.ID, s.Place(), s.Title))
}

func (a *app) storyListCommand() *cobra.Command {
	var laneName string
	var cmd *cobra.Command
	run := func(ctx context.Context, board *tdd.Board, _ []string) error {
		if _, err := story.ParseLane(laneName); err != nil && cmd.Flags().Changed("lane") {
			return err
		}
		listing, err := board.List(ctx, laneName)
		if err != nil {
			return err
		}
		if len(listing.Stories) == 0 && !a.json {
			fmt.Fprint(a.stderr, "No stories. Add one, or import some:\n",
				hintLines(a.hints(), hint.New("", "story add TITLE --criteria TEXT"), hint.New("", "story import PATH...")))
			return nil
		}
		rows := [][]string{{"ID", "LANE", "STAGE", "TITLE"}}
		for _, s := range listing.Stories {
			rows = append(rows, []string{s.ID, string(s.Lane), cmp.Or(string(s.Stage), "-"), printable.Line(s.Title)})
		}
		return a.printResult(listing, table.Format(rows))
	}
	cmd = a.boardCommand("list", "List the stories, lane by lane", run)
	cmd.Flags().StringVar(&laneName, "lane", "", "only this `LANE`")
	return cmd
}

func (a *app) storyExportCommand() *cobra.Command {
	run := func(ctx context.Context, board *tdd.Board, _ []string) error {
		export, err := board.Export(ctx)
		if err != nil {
			return err
		}
		return a.printJSON(export)
	}
	return a.boardCommand("export", "Print the whole board as JSON, which story import reads", run)
}

func (a *app) storyShowCommand() *cobra.Command {
	run := func(ctx context.Context, board *tdd.Board, args []string) error {
		card, err := board.Card(ctx, args[0])
		if err != nil {
			return err
		}
		return a.printResult(card, cardText(card))
	}
	return a.boardCommand("show ID", "Show a story's card: its criteria, plan, tests, results, warnings and log", run)
}

func (a *app) storyDiffCommand() *cobra.Command {
	run := func(ctx context.Context, board *tdd.Board, args []string) error {
		diff, err := board.Diff(ctx, args[0])
		if err != nil {
			return err
		}
		a.warn(diff.Undecodable...)
		for _, other := range diff.Carried {
			a.warn("merging this branch also merges story " + other.String())
		}
		return a.printResult(diff, diff.Patch)
	}
	return a.boardCommand("diff ID", "Show what a story's commits changed", run)
}

// cardText ends with the results and the warnings, so that they are just above any question.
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
	for _, colour := range card.Colours() {
		if !colour.Sound {
			section("Output of the tests at "+string(colour.Run.At), colour.Run.Output)
		}
	}
	for _, colour := range card.Colours() {
		section(colour.Mark()+" "+colour.Name, colour.Text())
	}
	for _, warning := range card.Warnings() {
		section("! "+warning.Title, strings.Join(warning.Items, "\n"))
	}
	return out.String()
}
