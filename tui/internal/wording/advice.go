package wording

import (
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/recordings"
)

// advice says what to do about a cell that was not graded, or is empty.
func advice(cell recordings.Cell) string {
	switch cell.Cause {
	case outcome.NotInstalled:
		return "Install what is missing, and run it again."
	case outcome.Auth:
		return "Log in with the runtime's own program, and run it again."
	case outcome.RateLimit, outcome.Provider:
		return "Wait a while, and run it again."
	case outcome.Timeout:
		return "Run it again, or give it longer in a sweep from the Matrix tab."
	case outcome.Interrupted:
		return "Run it again when you are ready."
	case outcome.Permission, outcome.Crash, outcome.Limit:
		return "Read the transcript and the raw output, mend the cause, and run it again."
	}
	switch {
	case cell.Status == recordings.Awaiting:
		return "Follow the runtime's procedure, and hand in the result."
	case cell.Resumable():
		return "Resume the run from the Runs tab."
	}
	return ""
}
