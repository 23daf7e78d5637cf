package cli

import (
	"context"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// Checker is an Adapter that cannot be rehearsed, and so needs another way to tell whether the program takes a turn's arguments.
type Checker interface {
	// CheckArgs are arguments with which the program does no work, and fails if it would refuse those of a turn.
	CheckArgs(Setup) []string
}

// checkArgs is the failure for a program that starts, but is too old for a turn or does not know the user's own args.
func (r *Runtime) checkArgs(ctx context.Context, s Setup) error {
	checker, ok := r.adapter.(Checker)
	if !ok {
		return nil
	}
	_, exit := s.output(ctx, "", checker.CheckArgs(s))
	switch {
	case exit.Failure == nil:
		return nil
	case !exit.Unusable():
		return exit.Failure
	}
	const detail = "%s refuses the arguments of a turn (%s); check this runtime's args, or %s"
	return outcome.Fail(outcome.NotInstalled, fmt.Sprintf(detail, s.program, exit.Failure.Detail, r.about.Install))
}
