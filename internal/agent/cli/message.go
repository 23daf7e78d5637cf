package cli

import "github.com/helix-bench/helix-bench/internal/agent/outcome"

// FailureIn is RequestFailure for a message that may be about anything. It is nil unless that is a failed request to the model.
func FailureIn(message string) *outcome.Failure {
	failure := RequestFailure(0, message)
	if failure.Cause == outcome.Provider && !failure.Outage && StatusIn(message) == 0 {
		return nil
	}
	return failure
}
