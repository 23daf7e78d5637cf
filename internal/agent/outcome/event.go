package outcome

// EventKind says what happened.
type EventKind string

// The kinds of event.
const (
	// Say is the agent's own text: never the prompt, the skill's text or a tool's result.
	Say EventKind = "say"
	// Call is the start of a tool call.
	Call EventKind = "call"
	// Result is the end of the call with the same ID.
	Result EventKind = "result"
	// Note is a message from the program around the agent, such as a retry or a line of stderr.
	Note EventKind = "note"
	// User is a further message of a conversation, with which a new turn begins.
	User EventKind = "user"
)

// Action is what a tool does, whatever a runtime calls it.
type Action string

// The actions that checks tell apart.
const (
	UseSkill Action = "skill"
	Read     Action = "read"
	Write    Action = "write"
	Shell    Action = "shell"
	Other    Action = "other"
)

// Event is one step of a turn, in a form that all runtimes share.
type Event struct {
	// AtMS is the time since the turn began, in milliseconds.
	AtMS int64     `json:"at_ms"`
	Kind EventKind `json:"kind"`
	// Text is the text of a Say, Note or User, the start of a Result's output,
	// or the arguments that a skill was called with.
	Text string `json:"text,omitempty"`
	// ID ties a Result to its Call.
	ID string `json:"id,omitempty"`
	// Tool is the runtime's own name for the tool of a Call.
	Tool   string `json:"tool,omitempty"`
	Action Action `json:"action,omitempty"`
	// Target is a Call's skill name, command line or path. A path inside the
	// workspace is relative to it.
	Target string `json:"target,omitempty"`
	// Failed marks a Result whose call was denied or went wrong.
	Failed bool `json:"failed,omitempty"`
	// Tokens is a running count for a live view, or 0. Usage is the record.
	Tokens int64 `json:"tokens,omitempty"`
}
