package scenarios

import (
	"context"

	"github.com/helix-bench/helix-bench/internal/bench/capture" //nolint:depguard // the released Controls takes no runner
)

// Controls is RunControls with the bench's own runner of commands.
//
// Deprecated: use RunControls. This is the only part of the package that starts a command.
func (s *Suite) Controls(ctx context.Context) []Control { return s.RunControls(ctx, capture.Missing) }
