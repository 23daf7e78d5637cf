package outcome

import "time"

// Command is a shell command whose result a check needs. The bench runs it on
// a copy of the end tree, so that the check itself does no I/O.
type Command struct {
	Run     string
	Timeout time.Duration
}

// CommandResult is how a Command ended.
type CommandResult struct {
	Run string `json:"run"`
	// Exit is -1 when the command did not end by itself.
	Exit     int  `json:"exit"`
	TimedOut bool `json:"timed_out,omitempty"`
	// Output is stdout and stderr together.
	Output string `json:"output"`
	// Clipped is true when the output was longer than what is kept of it.
	Clipped bool `json:"clipped,omitempty"`
}
