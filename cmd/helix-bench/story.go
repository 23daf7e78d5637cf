package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/table"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/intake"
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
		a.storyKeyCommand())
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
			fmt.Fprintln(a.stderr, "No stories. Add one with `helix-bench story add TITLE --criteria TEXT`, or use `story import`.")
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
		listing, err := board.List(ctx, "")
		if err != nil {
			return err
		}
		return a.printJSON(listing)
	}
	return a.boardCommand("export", "Print the whole board as JSON, with each story's log", run)
}

func (a *app) storyShowCommand() *cobra.Command {
	run := func(ctx context.Context, board *tdd.Board, args []string) error {
		card, err := board.Card(ctx, args[0])
		if err != nil {
			return err
		}
		return a.printResult(card, cardText(card))
	}
	return a.boardCommand("show ID", "Show a story's card: its criteria, plan, tests, warnings and log", run)
}

func (a *app) storyDiffCommand() *cobra.Command {
	run := func(ctx context.Context, board *tdd.Board, args []string) error {
		diff, err := board.Diff(ctx, args[0])
		if err != nil {
			return err
		}
		a.warn(diff.Undecodable...)
		return a.printResult(diff, diff.Patch)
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

type draftFlags struct {
	fields   story.Draft
	criteria []string
}

func (f *draftFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.criteria, "criteria", nil, "the acceptance criteria, as markdown `TEXT` or one a line; may be repeated")
	cmd.Flags().StringVar(&f.fields.Epic, "epic", "", "the `NAME` of the epic that it belongs to")
	cmd.Flags().StringVar(&f.fields.Context, "context", "", "`TEXT` that helps the agent to understand it")
}

// draft turns repeated --criteria flags into a list.
func (f *draftFlags) draft() story.Draft {
	items := slices.DeleteFunc(slices.Clone(f.criteria), func(item string) bool { return strings.TrimSpace(item) == "" })
	for i, item := range items {
		if len(items) > 1 && !strings.HasPrefix(item, "- ") {
			items[i] = "- " + strings.ReplaceAll(strings.TrimSpace(item), "\n", "\n  ")
		}
	}
	f.fields.Criteria = strings.Join(items, "\n")
	return f.fields
}

func laneFlag(cmd *cobra.Command, lane *string) {
	cmd.Flags().StringVar(lane, "lane", string(story.Backlog), "the `LANE` to begin in: Icebox, Backlog or Current")
}

func (a *app) storyAddCommand() *cobra.Command {
	var flags draftFlags
	var laneName string
	run := func(ctx context.Context, board *tdd.Board, args []string) error {
		if len(flags.criteria) == 0 {
			return errors.New("--criteria is missing; a story's tests are judged against its acceptance criteria")
		}
		lane, err := story.ParseLane(laneName)
		if err != nil {
			return err
		}
		flags.fields.Title = args[0]
		s, err := board.Add(ctx, flags.draft(), lane, tdd.Person("command"))
		if err == nil {
			_, err = a.offerKey(ctx, board)
		}
		return a.printStory(s, err)
	}
	cmd := a.boardCommand("add TITLE --criteria TEXT", "Add a story", run)
	cmd.Example = `  helix-bench story add "Sign in" --criteria "A wrong password is refused" --criteria "Five failures lock the account"`
	flags.addTo(cmd)
	laneFlag(cmd, &laneName)
	return cmd
}

func (a *app) storyEditCommand() *cobra.Command {
	var cmd *cobra.Command
	var flags draftFlags
	run := func(ctx context.Context, board *tdd.Board, args []string) error {
		names := []string{"title", "epic", "context", "criteria"} // in the order of Fields
		if !slices.ContainsFunc(names, cmd.Flags().Changed) {
			return errors.New("nothing to change; give --title, --epic, --context or --criteria")
		}
		typed := flags.draft()
		return a.printStory(board.Edit(ctx, args[0], func(stored *story.Draft) {
			for i, name := range names {
				if cmd.Flags().Changed(name) {
					*stored.Fields()[i] = *typed.Fields()[i]
				}
			}
		}, tdd.Person("command")))
	}
	cmd = a.boardCommand("edit ID", "Change a story's title, epic, context or criteria", run)
	cmd.Long = "Change a story's title, epic, context or criteria. New criteria withdraw an\n" +
		"approval, since the tests were judged against the old ones."
	flags.addTo(cmd)
	cmd.Flags().StringVar(&flags.fields.Title, "title", "", "the new title, as `TEXT`; a branch keeps its name")
	return cmd
}

func (a *app) storyMoveCommand() *cobra.Command {
	run := func(ctx context.Context, board *tdd.Board, args []string) error {
		lane, err := story.ParseLane(args[1])
		switch {
		case err != nil:
			return err
		case lane == story.Done:
			return a.acceptStory(ctx, board, args[0], story.Finish, 0)
		}
		return a.printStory(board.Move(ctx, args[0], lane, tdd.Person("command")))
	}
	cmd := a.boardCommand("move ID LANE", "Move a story to Icebox, Backlog, Current or Done", run)
	cmd.Long = "Move a story to another lane. It loses its stage and any approval, and keeps its\n" +
		"branch. Moving it to Done is the same as \"story done\"."
	return cmd
}

type importDocument struct {
	Stories []tdd.Imported `json:"stories"`
}

func (a *app) storyImportCommand() *cobra.Command {
	var laneName string
	var update bool
	run := func(ctx context.Context, board *tdd.Board, args []string) error {
		lane, err := story.ParseLane(laneName)
		if err != nil {
			return err
		}
		drafts, err := intake.Read(args)
		if err != nil {
			return err
		}
		imported, err := board.Import(ctx, drafts, lane, update, tdd.Person("command"))
		if err == nil {
			_, err = a.offerKey(ctx, board)
		}
		if err != nil {
			return err
		}
		var text strings.Builder
		for _, s := range imported {
			fmt.Fprintf(&text, "%s  %-9s  %s\n", s.ID, s.Result, s.Title)
			if s.Result == tdd.Kept && s.Lane != story.Done && !a.json {
				a.warn(s.ID + " differs from " + s.Source.Path + "; --update rewrites it")
			}
		}
		return a.printResult(importDocument{imported}, text.String())
	}
	cmd := a.boardCommand("import PATH...", "Add HELIX user stories and QA stories, from files or folders", run)
	cmd.Long = "Add HELIX user stories and QA stories, from files or folders. A story that was\n" +
		"imported before is not added twice."
	cmd.Example = "  helix-bench story import docs/helix/01-frame/user-stories docs/user-stories"
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	laneFlag(cmd, &laneName)
	cmd.Flags().BoolVar(&update, "update", false, "rewrite stories that were imported before and now differ from their files")
	return cmd
}
