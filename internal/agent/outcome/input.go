package outcome

import "github.com/helix-bench/helix-bench/internal/system/tree"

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
