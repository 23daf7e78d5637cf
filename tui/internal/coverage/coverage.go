// Package coverage shows what the suite leaves untested of the skill, and which of its files a run opened.
package coverage

import (
	"context"
	"errors"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/coverage"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// Screen is the report of the coverage command, as a document.
type Screen struct {
	session *session.Session
	run     *recordings.Recording
	text    task.Query[loadKey, string]
	doc     *document.Pane
}

type loadKey struct {
	session.Key
	skill string
}

// New shows the files that a run opened too, unless it is nil.
func New(sess *session.Session, run *recordings.Recording) *Screen {
	return &Screen{session: sess, run: run, doc: document.New(sess)}
}

// Runtime is empty, since the screen is about the suite.
func (s *Screen) Runtime() string { return "" }

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	askForSkill := func() { s.session.AskForSkill(func() {}) }
	folder := keys.Binding{Keys: "f", Help: "Choose the skill's folder", Footer: "skill folder", Do: askForSkill}
	return []keys.Group{{Title: "Coverage", Bindings: []keys.Binding{folder}}, s.doc.Keys(), keys.Move(s.doc)}
}

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	b, key := s.session.Bench, loadKey{Key: s.session.Key(s.session.SkillDir)}
	if s.session.Skill != nil {
		key.skill = s.session.Skill.Hash
	}
	s.text.Want(s.session.Tasks(), key, func(ctx context.Context) (string, error) { return read(ctx, b, key.Name, s.run) })
	switch {
	case errors.Is(s.text.Err, bench.ErrNoSkill):
		c.Empty(c.Placeholder(area, "Coverage", nil, ""), "Coverage needs the skill", "Press f to say where its checkout is.")
	case s.text.Err != nil || !s.text.Ready:
		c.Placeholder(area, "Coverage", s.text.Err, "Fix that, and press ctrl+l.")
	default:
		s.doc.Show(document.Content{Name: "Coverage", Key: s.text.Value, Text: s.text.Value, Markdown: true})
		s.doc.Draw(c, area, pane.Box{Focused: true})
	}
}

func read(ctx context.Context, b *bench.Bench, skillDir string, run *recordings.Recording) (string, error) {
	checkout, err := b.LoadSkill(ctx, skillDir, "")
	if err != nil {
		return "", err
	}
	found, err := coverage.OfRun(ctx, b, checkout, run)
	return report.Coverage(found).Markdown(), err
}
