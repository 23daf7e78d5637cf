// Package checklist leads to package sitting.
package checklist

import (
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/sitting"
)

// New is sitting.New.
func New(sess *session.Session, _ *recordings.Recording, key recordings.Key) screen.Screen {
	return sitting.New(sess, nil, key)
}

// OrRecorded is sitting.OrRecorded.
func OrRecorded(sess *session.Session, recording *recordings.Recording, cell recordings.Cell) screen.Screen {
	return sitting.OrRecorded(sess, recording, cell)
}
