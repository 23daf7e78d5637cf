package tui

import (
	"github.com/helix-bench/helix-bench/tui/internal/board"
	"github.com/helix-bench/helix-bench/tui/internal/graph"
	"github.com/helix-bench/helix-bench/tui/internal/matrix"
	"github.com/helix-bench/helix-bench/tui/internal/reels"
	"github.com/helix-bench/helix-bench/tui/internal/runs"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/stories"
)

// tab is a name in the header, with the screens that are open under it.
type tab struct {
	name    string
	screens []screen.Screen
}

// newTabs lists the tabs in order. No constructor may do I/O.
func newTabs(d *session.Desk) []tab {
	return []tab{
		{"Graph", []screen.Screen{graph.New(d)}},
		{"Matrix", []screen.Screen{matrix.New(d)}},
		{"Runs", []screen.Screen{runs.New(d)}},
		{"Reels", []screen.Screen{reels.New(d)}},
		{"QA", []screen.Screen{stories.New(d)}},
		{"Board", []screen.Screen{board.New(d)}},
	}
}
