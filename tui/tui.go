// Package tui is the workbench.
package tui

import (
	"context"
	"errors"

	"github.com/helix-bench/helix-bench/internal/sweep"
)

// Run shows the workbench until the user quits or ctx ends.
func Run(_ context.Context, _ *sweep.Bench) error {
	return errors.New("the workbench is not built yet")
}
