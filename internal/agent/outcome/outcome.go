// Package outcome describes what a runtime's turn left behind.
package outcome

import (
	"io"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Outcome is all the evidence of one turn, from the runtime to the recording.
// The runtime reports Reply and the fields below it. The bench fills in those above.
type Outcome struct {
	Prompt string
	// End is the workspace once the runtime and its descendants are gone.
	Start, End tree.Tree
	Events     []Event
	// Transcript is the program's raw output.
	Transcript string
	// TranscriptReader, unless nil, stands in for a Transcript that is still to be stored. It is already redacted.
	TranscriptReader *io.SectionReader
	// Commands are the results of the commands that checks asked for.
	Commands []CommandResult

	// Reply is the runtime's last message to the user.
	Reply string
	// ReportsTools is true when Events holds every tool call that was made.
	ReportsTools bool
	// Usage is nil when the runtime does not report it.
	Usage *Usage
	// Model is the model that answered, where the runtime names it.
	Model string
	// Confinement names what kept the runtime's writes inside the workspace.
	// It is empty when nothing did.
	Confinement string
	// Failure is nil when the turn finished and can be judged.
	Failure *Failure
}

// Cause says why a turn cannot be judged.
type Cause string

// The causes of an error.
const (
	NotInstalled Cause = "not-installed"
	Auth         Cause = "auth"
	RateLimit    Cause = "rate-limit"
	Provider     Cause = "provider"
	Timeout      Cause = "timeout"
	// Permission is a denied write inside the workspace, or a denied read of the skill.
	Permission  Cause = "permission"
	Crash       Cause = "crash"
	Limit       Cause = "limit"
	Interrupted Cause = "interrupted"
)

// Failure is a cause with an explanation for a person.
type Failure struct {
	Cause  Cause
	Detail string
	// Lasting marks a failure that waiting will not clear, such as a spent
	// quota among rate limits.
	Lasting bool
}

// Fail makes a failure.
func Fail(cause Cause, detail string) *Failure { return &Failure{Cause: cause, Detail: detail} }

func (f *Failure) Error() string { return string(f.Cause) + ": " + f.Detail }
