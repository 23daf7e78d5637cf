// Package outcome describes what a runtime's turn left behind.
package outcome

import (
	"io"
	"time"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Outcome is all the evidence of one turn, from the runtime to the recording.
// The runtime reports Reply and the fields below it. The bench fills in those above.
type Outcome struct {
	Prompt string
	// End is the workspace once the runtime and its descendants are gone.
	Start, End tree.Tree
	// Earlier are the turns of a conversation before its last.
	Earlier []TurnEnd
	Events  []Event
	// Transcript is the program's raw output.
	Transcript string
	// TranscriptReader, unless nil, stands in for a Transcript that is still to be stored. It is already redacted.
	TranscriptReader *io.SectionReader
	// Commands are the results of the commands that checks asked for.
	Commands []CommandResult

	// Reply is what the runtime said to the user at the end of its work.
	Reply string
	// ReportsTools is true when Events holds every tool call that was made.
	ReportsTools bool
	// ReportsSkills is true when Events holds every use of a skill, even if it may lack other calls.
	ReportsSkills bool
	// Usage is nil when the runtime does not report it.
	Usage *Usage
	Setup
	// Failure is nil when the turn finished and can be judged.
	Failure *Failure
}

// Setup is how a turn was run.
type Setup struct {
	// Model is the model that answered, where the runtime names it.
	Model string
	// Confinement names what kept the runtime's writes inside the workspace, if anything did.
	Confinement string
	// Image is that of the container in which the turn ran, or nil.
	Image *Image
}

// Command is a shell command whose result a check needs. The bench runs it on
// a copy of the end tree, so that the check itself does no I/O.
type Command struct {
	Run     string
	Timeout time.Duration
	// Turn, unless 0, is the earlier turn on whose files it runs.
	Turn int
}

// CommandResult is how a Command ended.
type CommandResult struct {
	Run  string `json:"run"`
	Turn int    `json:"turn,omitempty"`
	// Exit is -1 when the command did not end by itself.
	Exit     int  `json:"exit"`
	TimedOut bool `json:"timed_out,omitempty"`
	// Output is stdout and stderr together.
	Output string `json:"output"`
	// Clipped is true when the output was longer than what is kept of it.
	Clipped bool `json:"clipped,omitempty"`
}

// IsOf reports whether this is the result of a command.
func (r CommandResult) IsOf(command Command) bool {
	return r.Run == command.Run && r.Turn == command.Turn
}

// Input is an outcome in the form that verify released, with the preflight's observations beside it.
type Input struct {
	// Start and Outcome.End leave out .git, the installed skill and the state of runtimes and editors.
	Start   tree.Tree
	Outcome Outcome
	// Prompt is all that the runtime was told, so that an echo is not taken for its own words.
	Prompt string
	// Commands holds a result for each command that the checks ask for.
	Commands []CommandResult
	// Install is set in the preflight only.
	Install Install
}

// Input returns the outcome as checks take it.
func (o Outcome) Input() Input {
	return Input{Start: o.Start, Outcome: o, Prompt: o.Prompt, Commands: o.Commands}
}
