package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/tdd/hook"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

type guardDocument struct {
	Allowed bool `json:"allowed"`
	// These have Copilot's names, since it tells its model no reason but this one.
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
}

type installDocument struct {
	Path string `json:"path"`
}

func (a *app) storyGuardCommand() *cobra.Command {
	var program string
	cmd := &cobra.Command{
		Use:   "guard",
		Short: "Refuse an agent's edits outside the tests until they are approved",
		Long: `Refuse an agent's edits outside the tests until they are approved.

An agent CLI runs this as a hook before each tool call, with the call as JSON on
standard input. It exits 0 to allow the call. It exits 2 to refuse it, and also
if it cannot tell. --install adds the hook to the project's settings for a CLI.`,
		Example: "  helix-bench story guard --install claude",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("install") {
				return a.installGuard(program)
			}
			if atTerminal() {
				return errors.New("this is for an agent CLI to run as a hook; --install sets that up")
			}
			return a.answerHook(cmd.Context())
		},
	}
	cmd.Flags().StringVar(&program, "install", "", "set the hook up for this `CLI`: "+strings.Join(hook.Programs(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("install", cobra.FixedCompletions(hook.Programs(), noFiles))
	return cmd
}

func (a *app) installGuard(program string) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	top, ok := gitrepo.Top(dir)
	if !ok {
		return fmt.Errorf("%s is in no git repository; run this in the project's folder", dir)
	}
	setup, err := hook.Install(top, program)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("The hook is in %s. Commit it before a story starts, so that every worktree has it.\n%s", setup.Path, setup.Then)
	return a.printResult(installDocument{setup.Path}, strings.TrimSpace(text)+"\n")
}

// answerHook ends with an error, and so with the exit code 2, unless the call is allowed.
func (a *app) answerHook(ctx context.Context) error {
	call, err := hook.Read(os.Stdin)
	if err == nil {
		err = a.guard(ctx, call)
	}
	answer := guardDocument{Allowed: err == nil}
	if err != nil {
		if story.FaultOf(err) == 0 {
			err = fmt.Errorf("the guard cannot judge this call, so it refuses it: %w", err)
		}
		answer.Decision, answer.Reason = "deny", err.Error()
	}
	return errors.Join(err, a.printResult(answer, ""))
}

// guard asks the board of the agent's folder about each write, and also the board of the repository that is written to.
func (a *app) guard(ctx context.Context, call hook.Call) error {
	// These are relative to the folder that the hook started in.
	for _, path := range []*string{&a.options.Config, &a.options.DataDir} {
		if *path != "" {
			*path, _ = filepath.Abs(*path) // hook.Read has found that folder
		}
	}
	for _, path := range call.Writes {
		var dirs []string
		if _, ok := gitrepo.Top(call.Dir); ok {
			dirs = append(dirs, call.Dir)
		}
		if top, ok := gitrepo.Top(path); ok && path != "" {
			dirs = append(dirs, top)
		}
		for _, dir := range slices.Compact(dirs) {
			if err := os.Chdir(dir); err != nil {
				return err
			}
			board, err := a.board(ctx)
			if err == nil {
				err = board.Guard(ctx, path)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
