package comparison

import (
	"cmp"

	"github.com/helix-bench/helix-bench/internal/bench/try"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
)

// trying is the state of a try. A nil one stands for a comparison of runs.
type trying struct {
	request            try.Request
	running, unchanged bool
	// err is why it stopped before its end.
	err error
}

func (t *trying) isRunning() bool { return t != nil && t.running }

func (t *trying) hasFinished() bool { return t != nil && !t.running && t.err == nil }

// Try starts a try, after the session's questions. It calls begun with the screen that follows it.
func Try(sess *session.Session, request try.Request, begun func(*Screen)) {
	s := newScreen(sess)
	s.start(request, func() { begun(s) })
}

func (s *Screen) start(request try.Request, begun func()) {
	tasks := s.session.Tasks()
	s.session.StartTry(request, func(planned *try.Try) {
		s.trying = &trying{request: request, running: true, unchanged: planned.Unchanged()}
		s.moved = false
		s.show(nil)
		planned.Interim = func(result try.Result) { tasks.Post(func() { s.show(&result) }) }
		begun()
	}, func(result try.Result, err error) {
		s.trying.running, s.trying.err = false, err
		if err == nil {
			s.show(&result)
		}
	})
}

func (s *Screen) whyNotAgain() string {
	return cmp.Or(keys.Unless(s.trying != nil, "these are two runs; e on the Graph tab tries an edit"), s.session.Busy())
}

func (s *Screen) again() { s.start(s.trying.request, func() {}) }

// live is the try's running cell that began last, or nil.
func (s *Screen) live() *session.Live {
	if !s.trying.isRunning() {
		return nil
	}
	run := s.session.Run
	return cmp.Or(run.Live[run.Newest], run.FirstLive(recordings.Key{}))
}

// liveStatus says what a running cell of a scenario is doing, and on which version. It is empty if there is none.
func (s *Screen) liveStatus(c *pane.Canvas, scenario string) string {
	run := s.session.Run
	live := run.FirstLive(recordings.Key{Scenario: scenario})
	if !s.trying.isRunning() || live == nil {
		return ""
	}
	if run.Recording.Skill.Hash == s.result.SkillBefore.Hash {
		return c.Dots(live.Status(c), "baseline")
	}
	return live.Status(c)
}
