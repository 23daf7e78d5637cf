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
func newTabs(sess *session.Session, project screen.Project) []tab {
	return []tab{
		{"Graph", []screen.Screen{graph.New(sess)}},
		{"Matrix", []screen.Screen{matrix.New(sess, "")}},
		{"Runs", []screen.Screen{runs.New(sess)}},
		{"Reels", []screen.Screen{reels.New(sess)}},
		{"QA", []screen.Screen{stories.New(project)}},
		{"Board", []screen.Screen{board.New(project)}},
	}
}
