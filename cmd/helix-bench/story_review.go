package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/qa"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

func (a *app) storyAcceptCommand(use, short string, action story.Action) *cobra.Command {
	var seen func() *int
	run := func(ctx context.Context, board *tdd.Board, args []string) error {
		return a.acceptStory(ctx, board, args[0], action, seen())
	}
	cmd := a.boardCommand(use, short, run)
	cmd.Long = short + ".\nOn a terminal it asks first. Elsewhere it needs the reviewer's key in\n" + tdd.KeyVariable + "."
	seen = revisionFlag(cmd)
	return cmd
}

// revisionFlag returns a function that gives the flag's value, or nil if it is not given.
func revisionFlag(cmd *cobra.Command) func() *int {
	revision := cmd.Flags().Int("revision", 0, "refuse unless the story is still at revision `N`, as story show gave it")
	return func() *int {
		if cmd.Flags().Changed("revision") {
			return revision
		}
		return nil
	}
}

func (a *app) acceptStory(ctx context.Context, board *tdd.Board, id string, action story.Action, seen *int) error {
	card, err := board.CardFor(ctx, id, action)
	if err != nil {
		return err
	}
	ask := question{text: "Approve these tests?", doubt: card.Doubt(action)}
	if action == story.Finish {
		ask.text = "Move it to Done?"
	}
	if atTerminal() {
		fmt.Fprint(a.stderr, printable.Text(cardText(card)))
	}
	reviewer, err := a.identifyReviewer(ctx, board, ask)
	if err != nil {
		return err
	}
	s, err := reviewer.Accept(ctx, id, action, cmp.Or(seen, &card.Revision))
	if err == nil && ask.doubt != "" && !atTerminal() {
		a.warn(ask.doubt + "; the log says so")
	}
	return a.printStory(s, err)
}

// question is asked on a terminal. A doubt, unless empty, speaks against a yes.
type question struct{ text, doubt string }

// atTerminal reports whether a person can both see a question and answer it.
func atTerminal() bool { return term.IsTerminal(os.Stdin.Fd()) && term.IsTerminal(os.Stderr.Fd()) }

// identifyReviewer returns the reviewer: someone who says yes on a terminal, or who has the key.
func (a *app) identifyReviewer(ctx context.Context, board *tdd.Board, ask question) (tdd.Reviewer, error) {
	if atTerminal() {
		if !a.confirmed(ctx, ask) {
			fmt.Fprintln(a.stderr, "Nothing was changed.")
			return tdd.Reviewer{}, exitFailed
		}
		reviewer := board.AtTerminal(tdd.Person("terminal"))
		if ask.doubt != "" {
			reviewer = reviewer.Overruling()
		}
		return reviewer, nil
	}
	if givenKey() == "" {
		return tdd.Reviewer{}, errors.New("this is for a person to confirm on a terminal, or needs the reviewer's key in " +
			tdd.KeyVariable + "; an agent should stop and ask its user")
	}
	return a.reviewerByKey(ctx, board)
}

func givenKey() string { return strings.TrimSpace(os.Getenv(tdd.KeyVariable)) }

// reviewerByKey checks the key in the environment, which a board without one adopts.
func (a *app) reviewerByKey(ctx context.Context, board *tdd.Board) (tdd.Reviewer, error) {
	taken, err := a.offerKey(ctx, board)
	if err != nil {
		return tdd.Reviewer{}, err
	}
	means := "key"
	if taken {
		means = "a key that the same command set"
	}
	reviewer, err := board.WithKey(ctx, os.Getenv(tdd.KeyVariable), tdd.Person(means))
	if story.FaultOf(err) == story.Unauthorized {
		replace := hint.New("a person can replace it, on a terminal", "story key")
		err = replace.After(errors.New(tdd.KeyVariable + " is not this board's reviewer key"))
	}
	return reviewer, err
}

// offerKey gives a board without a key the one in the environment.
func (a *app) offerKey(ctx context.Context, board *tdd.Board) (taken bool, err error) {
	taken, err = board.OfferKey(ctx, os.Getenv(tdd.KeyVariable))
	if taken {
		fmt.Fprintln(a.stderr, tdd.KeyVariable, "is now this board's reviewer key. Keep it out of your agent's environment.")
	}
	return taken, err
}

func (a *app) confirmed(ctx context.Context, ask question) bool {
	agreeing := []string{"y", "yes"}
	if ask.doubt == "" {
		fmt.Fprintf(a.stderr, "\n%s [y/N] ", ask.text)
	} else {
		agreeing = []string{tdd.Anyway}
		fmt.Fprintf(a.stderr, "\nTake care: %s.\n%s Only the word %q agrees, and it is logged. [%s/N] ",
			printable.Line(ask.doubt), ask.text, tdd.Anyway, tdd.Anyway)
	}
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of input is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return slices.Contains(agreeing, answer)
	case <-ctx.Done():
		return false
	}
}

func (a *app) storyRejectCommand() *cobra.Command {
	var reason string
	var seen func() *int
	var cmd *cobra.Command
	run := func(ctx context.Context, board *tdd.Board, args []string) error {
		if !cmd.Flags().Changed("reason") {
			return errors.New("--reason is missing; the agent needs to know what to change")
		}
		return a.printStory(board.Reject(ctx, args[0], seen(), reason, tdd.Person("command")))
	}
	cmd = a.boardCommand("reject ID --reason TEXT", "Send a test plan or an implementation back to the agent", run)
	cmd.Flags().StringVar(&reason, "reason", "", "`TEXT` that tells the agent what to change")
	seen = revisionFlag(cmd)
	return cmd
}

func (a *app) storyTestCommand() *cobra.Command {
	run := func(ctx context.Context, board *tdd.Board, args []string) error {
		result, err := board.RunTests(ctx, args[0], qa.RunStory, a.stderr)
		if err != nil {
			return err
		}
		var text strings.Builder
		for _, check := range result.Checks {
			fmt.Fprintln(&text, printable.Line(check.String()))
		}
		err = a.printResult(result, text.String())
		return cmp.Or(err, exitFor(result.Verdict()))
	}
	return a.boardCommand("test ID", "Run a story's proposed tests, the project's tests and its QA scenarios", run)
}

type keyDocument struct {
	Key string `json:"key"`
}

func (a *app) storyKeyCommand() *cobra.Command {
	run := func(ctx context.Context, board *tdd.Board, _ []string) error {
		key, text := tdd.NewKey(), "Make a new reviewer's key, in place of any old one?"
		chosen := givenKey()
		if atTerminal() && chosen != "" {
			key, text = chosen, "Make "+tdd.KeyVariable+" the reviewer's key, in place of any old one?"
		}
		reviewer, err := a.identifyReviewer(ctx, board, question{text: text})
		if err == nil {
			err = reviewer.ReplaceKey(ctx, key)
		}
		if err != nil || key == chosen {
			return err
		}
		return a.printResult(keyDocument{key}, key+"\n")
	}
	cmd := a.boardCommand("key", "Make a new reviewer's key, and show it once", run)
	cmd.Long = "Make a new reviewer's key, and show it once. Any old key stops working.\n" +
		"On a terminal it asks first, and takes " + tdd.KeyVariable + " as the new key if\n" +
		"that is set. Elsewhere that variable must hold the old key."
	return cmd
}
