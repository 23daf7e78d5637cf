package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

const whoMayReview = "\nOn a terminal it asks first. Elsewhere it needs the reviewer's key in\n" + tdd.KeyVariable + "."

// decision is what a reviewer does at one checkpoint.
type decision struct {
	action   story.Action
	question string
	take     func(tdd.Reviewer, context.Context, string, int) (story.Story, error)
}

func approving() decision {
	return decision{story.Approve, "Approve these tests?", tdd.Reviewer.Approve}
}
func finishing() decision { return decision{story.Finish, "Move it to Done?", tdd.Reviewer.Finish} }

func (a *app) storyApproveCommand() *cobra.Command {
	return a.decisionCommand("approve ID", "Approve a story's test plan and test files", approving())
}

func (a *app) storyDoneCommand() *cobra.Command {
	return a.decisionCommand("done ID", "Move a reviewed story to Done", finishing())
}

func (a *app) decisionCommand(use, short string, d decision) *cobra.Command {
	var seen int
	cmd := &cobra.Command{
		Use: use, Short: short, Long: short + "." + whoMayReview, ValidArgsFunction: a.completeStories,
		RunE: a.onBoard(func(cmd *cobra.Command, board *tdd.Board, args []string) error {
			return a.decide(cmd, board, args[0], seen, d)
		}),
	}
	cmd.Flags().IntVar(&seen, "revision", 0, "refuse unless the story is still at revision `N`, as story show gave it")
	return cmd
}

func (a *app) decide(cmd *cobra.Command, board *tdd.Board, id string, seen int, d decision) error {
	card, err := board.Card(cmd.Context(), id)
	if err == nil {
		err = card.Allows(d.action)
	}
	if err != nil {
		return err
	}
	if atTerminal() {
		printCard(os.Stderr, card)
	}
	reviewer, err := recognise(cmd, board, d.question)
	if err != nil {
		return err
	}
	return a.printStory(d.take(reviewer, cmd.Context(), id, cmp.Or(seen, card.Revision)))
}

// atTerminal needs both ends, since nobody answers a question that they cannot see.
func atTerminal() bool { return term.IsTerminal(os.Stdin.Fd()) && term.IsTerminal(os.Stderr.Fd()) }

// recognise returns the reviewer: someone who says yes on a terminal, or who has the key.
func recognise(cmd *cobra.Command, board *tdd.Board, question string) (tdd.Reviewer, error) {
	if atTerminal() {
		if !confirmed(cmd.Context(), question) {
			fmt.Fprintln(os.Stderr, "Nothing was changed.")
			return tdd.Reviewer{}, exitFailed
		}
		return board.AtTerminal(tdd.Person("terminal")), nil
	}
	key := os.Getenv(tdd.KeyVariable)
	if strings.TrimSpace(key) == "" {
		return tdd.Reviewer{}, errors.New("this is for a person to confirm on a terminal, or needs the reviewer's key in " + tdd.KeyVariable + "; an agent should stop and ask its user")
	}
	means := "key"
	if taken, err := offerKey(cmd, board); err != nil {
		return tdd.Reviewer{}, err
	} else if taken {
		means = "a key that the same command set"
	}
	reviewer, err := board.WithKey(cmd.Context(), key, tdd.Person(means))
	return reviewer, keyError(err)
}

func keyError(err error) error {
	if refusal, ok := errors.AsType[*story.Refusal](err); ok && refusal.Fault == story.Unauthorized {
		return errors.New(tdd.KeyVariable + " is not this board's reviewer key; a person can replace the key with `helix-bench story key` on a terminal")
	}
	return err
}

// offerKey gives a board without a key the one in the environment.
func offerKey(cmd *cobra.Command, board *tdd.Board) (taken bool, err error) {
	taken, err = board.OfferKey(cmd.Context(), os.Getenv(tdd.KeyVariable))
	if taken {
		fmt.Fprintln(os.Stderr, tdd.KeyVariable, "is now this board's reviewer key. Keep it out of your agent's environment.")
	}
	return taken, err
}

func confirmed(ctx context.Context, question string) bool {
	fmt.Fprintf(os.Stderr, "\n%s [y/N] ", question)
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of input is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}

func (a *app) storyRejectCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:               "reject ID --reason TEXT",
		Short:             "Send a test plan or an implementation back to the agent",
		ValidArgsFunction: a.completeStories,
		RunE: a.onBoard(func(cmd *cobra.Command, board *tdd.Board, args []string) error {
			if !cmd.Flags().Changed("reason") {
				return errors.New("--reason is missing; the agent needs to know what to change")
			}
			return a.printStory(board.Reject(cmd.Context(), args[0], 0, reason, commander()))
		}),
	}
	cmd.Flags().StringVar(&reason, "reason", "", "`TEXT` that tells the agent what to change")
	return cmd
}

type keyDocument struct {
	versioned
	Key string `json:"key"`
}

func (a *app) storyKeyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "key",
		Short: "Make a new reviewer's key, and show it once",
		Long: "Make a new reviewer's key, and show it once. Any old key stops working.\n" +
			"On a terminal it asks first, and takes " + tdd.KeyVariable + " as the new key if\nthat is set. Elsewhere that variable must hold the old key.",
		RunE: a.onBoard(func(cmd *cobra.Command, board *tdd.Board, _ []string) error {
			key, question := tdd.NewKey(), "Make a new reviewer's key, in place of any old one?"
			chosen := strings.TrimSpace(os.Getenv(tdd.KeyVariable))
			if atTerminal() && chosen != "" {
				key, question = chosen, "Make "+tdd.KeyVariable+" the reviewer's key, in place of any old one?"
			}
			reviewer, err := recognise(cmd, board, question)
			if err == nil {
				err = reviewer.ReplaceKey(cmd.Context(), key)
			}
			switch {
			case err != nil || key == chosen:
			case a.json:
				err = printJSON(keyDocument{schema(), key})
			default:
				_, err = fmt.Println(key)
			}
			return err
		}),
	}
}
