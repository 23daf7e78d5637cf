package session

import (
	"cmp"
	"context"
	"reflect"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/stamp"
	"github.com/helix-bench/helix-bench/recordings"
)

// watch reads something now, and again whenever its files change. The zero value watches nothing.
type watch struct{ stop context.CancelFunc }

// follow takes the place of what the watch followed before. read runs off the loop. It returns
// the stamps that it took before reading, and what the loop is to do with what it read.
func (s *Session) follow(w *watch, read func(context.Context) (stamps stamp.Set, then func())) {
	if w.stop != nil {
		w.stop()
	}
	tasks := s.Tasks()
	ctx, stop := context.WithCancel(tasks.Context())
	w.stop = stop
	unlessStopped := func(do func()) func() {
		return func() {
			if ctx.Err() == nil {
				do()
			}
		}
	}
	tasks.Go(func(context.Context) func() {
		stamps, then := read(ctx)
		// Waiting is no task, so an idle workbench is settled, and its loop sleeps.
		go func() {
			if stamps.Wait(ctx) {
				tasks.Post(unlessStopped(func() { s.follow(w, read) }))
			}
		}()
		return unlessStopped(then)
	})
}

// SkillFolder is the folder that the user gave, or else the configured one, or "".
func (s *Session) SkillFolder() string { return cmp.Or(s.SkillDir, s.Bench.Config.Skill) }

// watchSkill keeps Skill and SkillErr current.
func (s *Session) watchSkill() {
	dir, spec := s.SkillFolder(), s.Bench.Suite.Skill
	s.follow(&s.skillWatch, func(ctx context.Context) (stamp.Set, func()) {
		if dir == "" {
			return nil, func() { s.setSkill(nil, nil) }
		}
		stamps := skill.Stamps(ctx, dir, spec)
		loaded, err := skill.Load(ctx, dir, spec)
		return stamps, func() { s.setSkill(loaded, err) }
	})
}

func (s *Session) setSkill(loaded *skill.Skill, err error) {
	var info *recordings.SkillInfo
	if err == nil && loaded != nil {
		info = &recordings.SkillInfo{Version: loaded.Version, Dir: loaded.Dir}
	}
	s.SkillErr = err
	if !reflect.DeepEqual(info, s.Skill) {
		s.Skill = info
		s.Reload()
	}
}

// IsStale reports whether a cell was made with another version than the checkout's.
func (s *Session) IsStale(cell recordings.Cell) bool {
	return s.Skill != nil && cell.Versions.Skill != "" && cell.Versions.Skill != s.Skill.Hash
}
