package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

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
			return a.acceptStory(ctx, board, args[0], story.Finish, nil)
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
		confirm := func() (tdd.Reviewer, error) {
			return a.identifyReviewer(ctx, board, question{text: "Take these stories in with their approvals and results?"})
		}
		imported, err := board.ImportPaths(ctx, args, tdd.Intake{Lane: lane, Update: update, Who: tdd.Person("command"), Confirm: confirm})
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
				a.warn(s.ID + " differs from " + s.File + "; --update rewrites it")
			}
		}
		return a.printResult(importDocument{imported}, text.String())
	}
	cmd := a.boardCommand("import PATH...", "Add HELIX user stories and QA stories, or restore an export", run)
	cmd.Long = "Add HELIX user stories and QA stories, from files or folders. A story that was\n" +
		"imported before is not added twice.\n\n" +
		"A file from \"story export\" gives its stories back as they were. If the board has\n" +
		"a key, that takes a reviewer, as an approval does."
	cmd.Example = "  helix-bench story import docs/helix/01-frame/user-stories docs/user-stories"
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	laneFlag(cmd, &laneName)
	cmd.Flags().BoolVar(&update, "update", false, "rewrite stories that were imported before and now differ from their files")
	return cmd
}
