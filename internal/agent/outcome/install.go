package outcome

import "github.com/helix-bench/helix-bench/internal/system/tree"

// Install is what the preflight saw of a runtime and its skill.
type Install struct {
	// Program is whether the program was found and starts.
	Program Fact
	// Version is the program's own name for its version.
	Version string
	// Image is that of the container in which it runs, or nil.
	Image *Image
	// Login is whether the program has credentials, and of what kind.
	Login Fact
	// Endpoint is where a paid turn sends its prompt and credentials, if that is known.
	Endpoint string
	// Reach is whether the skill's text arrived in a request to the model.
	Reach Fact
	// Skill is the skill's files; it is empty for a runtime that takes none.
	Skill tree.Tree
	// Warnings say why a run may test less than it seems to.
	Warnings []string
}

// Fact is one observation. The zero value means that it does not apply.
type Fact struct {
	// Seen says what was observed, when all is well.
	Seen string
	// Failure says what went wrong, and how to fix it.
	Failure *Failure
}
