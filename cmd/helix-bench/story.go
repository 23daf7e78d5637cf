package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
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
		RunE: func(cmd *cobra.Command, _ []string) error {
			_ = cmd.Help()
			return exitUsage
		},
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

// board opens the board, which needs no suite.
func (a *app) board(cmd *cobra.Command) (*tdd.Board, error) {
	settings, err := config.Load(a.options.Config)
	if err != nil {
		return nil, err
	}
	dataDir, err := datadir.Find(cmd.Context(), a.options.DataDir)
	return tdd.Open(dataDir, ".", settings), err
}

// boardCommand makes a command that works on the board.
func (a *app) boardCommand(use, short string, run func(*cobra.Command, *tdd.Board, []string) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, RunE: func(cmd *cobra.Command, args []string) error {
		board, err := a.board(cmd)
		if err != nil {
			return err
		}
		return run(cmd, board, args)
	}}
	if strings.Contains(use, " ID") {
		cmd.ValidArgsFunction = a.completeStories
	}
	return cmd
}

// completeStories offers an id, and after it a lane.
func (a *app) completeStories(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if board, err := a.board(cmd); err == nil && len(args) == 0 {
		stories, _ := board.Stories(cmd.Context(), "")
		for _, s := range stories {
			names = append(names, cobra.CompletionWithDesc(s.ID, printable.Line(s.Title)))
		}
	} else if cmd.Name() == "move" && len(args) == 1 {
		for _, lane := range story.Lanes() {
			names = append(names, string(lane))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// printResult prints the document under --json, and otherwise the text, made safe for a terminal.
func (a *app) printResult(document any, text string) error {
	if a.json {
		return a.printJSON(document)
	}
	return a.print(printable.Text(text))
}

type storyDocument struct {
	versioned
	story.Story
}

// printStory reports where a change has left a story.
func (a *app) printStory(s story.Story, err error) error {
	if err != nil {
		return err
	}
	return a.printResult(storyDocument{schema(), s}, fmt.Sprintf("%s  %s  %s\n", s.ID, s.Place(), s.Title))
}
