package board

import (
	"maps"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

const watchInterval = 500 * time.Millisecond

// Watch follows the stories that wait for the person, until the workbench ends. It wakes the loop only when they change.
func (s *Lanes) Watch() {
	tasks := s.host.Tasks()
	ctx, board := tasks.Context(), s.board
	go func() {
		var last map[string]time.Time
		for ; ctx.Err() == nil; time.Sleep(watchInterval) {
			stories, err := board.Waiting(ctx)
			waiting := map[string]time.Time{}
			for _, one := range stories {
				waiting[one.ID] = one.Last(story.Propose, story.Submit).When
			}
			// The tab itself says why a board cannot be read.
			if err == nil && (last == nil || !maps.Equal(waiting, last)) {
				last = waiting
				tasks.Post(func() { s.announce(waiting) })
			}
		}
	}()
}

// announce rings the bell if a story has begun to wait since the workbench started.
func (s *Lanes) announce(waiting map[string]time.Time) {
	for id, since := range waiting {
		if s.waiting != nil && !s.waiting[id].Equal(since) {
			s.host.Do(tea.Raw("\a"))
			break
		}
	}
	s.waiting = waiting
}

// NeedsUser reports whether a story waits for the person.
func (s *Lanes) NeedsUser() bool { return len(s.waiting) > 0 }
