package session

import (
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
)

// Desk is a screen.Project with the fields that the QA and Board tabs read.
type Desk struct {
	screen.Project
	Bench    *bench.Bench
	Revision int
}
