package rollback

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
)

// move is one change to HEAD, or to what all the worktrees of a repository share.
type move struct {
	what string
	// byAgent is false for a change that may have been made in another worktree.
	byAgent bool
	undo    func(context.Context) error
}

// comparison is a repository at two moments.
type comparison struct {
	repository
	now gitrepo.Position
	// ran are the agents' git commands in between.
	ran commands
	// alone is true if there is no sign of another worktree, so that every change was made in this one.
	alone bool
}

// moves lists what was done since the snapshot, in the order in which to undo it.
func (r repository) moves(ctx context.Context) ([]move, error) {
	now, err := r.checkout.Position(ctx)
	c := comparison{repository: r, now: now, ran: r.journal.all()[r.journalled:]}
	if err != nil {
		c.alone = !r.position.HasOtherWorktrees
		return c.settingMoves(ctx), err // the settings may be what broke it
	}
	stashedElsewhere := slices.ContainsFunc(c.newStashes(), func(s gitrepo.Stash) bool {
		return s.Branch() != "" && !c.ownsBranch(s.Branch())
	})
	hasOthers := r.position.HasOtherWorktrees || now.HasOtherWorktrees
	c.alone = !hasOthers && !stashedElsewhere && !r.checkout.MadeElsewhere(ctx, r.position, now)
	return slices.Concat(c.settingMoves(ctx), c.refMoves(), c.stashMoves()), nil
}

// ownsBranch reports whether a ref was checked out here, or named by an agent while no other worktree had it.
func (c comparison) ownsBranch(name string) bool {
	isElsewhere := slices.Contains(c.position.Elsewhere, name) || slices.Contains(c.now.Elsewhere, name)
	return name == c.position.Head || !isElsewhere && (name == c.now.Head || c.ran.nameRef(name))
}

func keysOfBoth[M ~map[string]V, V any](a, b M) []string {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return slices.Sorted(maps.Keys(all))
}

// refMoves lists the new refs before the others, since one may be in the way of an old one's name.
func (c comparison) refMoves() []move {
	var head, created, changed []move
	if c.position.Head != c.now.Head {
		undo := func(ctx context.Context) error { return c.checkout.SetHead(ctx, c.position.Head) }
		head = []move{{"moved HEAD to " + strings.TrimPrefix(c.now.Head, "refs/heads/"), true, undo}}
	}
	for _, name := range keysOfBoth(c.position.Refs, c.now.Refs) {
		was, is := c.position.Refs[name], c.now.Refs[name]
		m := move{byAgent: c.alone || c.ownsBranch(name)}
		m.undo = func(ctx context.Context) error { return c.checkout.SetRef(ctx, name, was) }
		switch {
		case was == is:
		case is == "":
			m.what = fmt.Sprintf("deleted %s (was %.7s)", name, was)
			changed = append(changed, m)
		case was == "" && name != c.position.Head:
			m.what = "created " + name
			created = append(created, m)
		default:
			m.what = fmt.Sprintf("committed to or reset %s (now %.7s)", strings.TrimPrefix(name, "refs/heads/"), is)
			changed = append(changed, m)
		}
	}
	return slices.Concat(head, created, changed)
}

func (c comparison) newStashes() []gitrepo.Stash {
	return slices.DeleteFunc(slices.Clone(c.now.Stashes), func(s gitrepo.Stash) bool { return slices.Contains(c.position.Stashes, s) })
}

func (c comparison) stashMoves() (moves []move) {
	var keptOnTop []gitrepo.Stash
	for _, entry := range c.newStashes() {
		wasDetached := !strings.HasPrefix(c.position.Head, "refs/") || !strings.HasPrefix(c.now.Head, "refs/")
		madeDetached := entry.Branch() == "" && wasDetached && c.ran.useStash("stash")
		m := move{what: fmt.Sprintf("changed the stash (added %.7s)", entry.Commit)}
		m.byAgent = c.alone || madeDetached || c.ownsBranch(entry.Branch())
		m.undo = func(ctx context.Context) error { return c.checkout.DropStash(ctx, entry) }
		moves = append(moves, m)
		if !m.byAgent {
			keptOnTop = append(keptOnTop, entry)
		}
	}
	var dropped []string
	oldest := 0
	for i, entry := range c.position.Stashes {
		if !slices.Contains(c.now.Stashes, entry) {
			dropped, oldest = append(dropped, entry.Commit[:7]), i
		}
	}
	if len(dropped) == 0 {
		return moves
	}
	return append(moves, move{
		what:    fmt.Sprintf("changed the stash (dropped %s)", strings.Join(dropped, " ")),
		byAgent: c.alone || c.ran.useStash("drop", "pop", "clear", "branch"),
		undo: func(ctx context.Context) error {
			return c.checkout.StoreStashes(ctx, slices.Concat(keptOnTop, c.position.Stashes[:oldest+1]))
		},
	})
}

// settingMoves takes whole files where the worktree is alone, and otherwise the configuration key by key.
func (c comparison) settingMoves(ctx context.Context) (moves []move) {
	for _, edit := range diff(c.settings.saved, c.settings.read()) {
		if edit.Path == "config" && !c.alone {
			moves = append(moves, c.keyMoves(ctx)...)
			continue
		}
		undo := func(context.Context) error { return c.settings.restore() }
		moves = append(moves, move{fmt.Sprintf("%s .git/%s", edit.Op, edit.Path), c.alone, undo})
	}
	return moves
}

func (c comparison) keyMoves(ctx context.Context) (moves []move) {
	now := c.checkout.Settings(ctx)
	for _, key := range keysOfBoth(c.keys, now) {
		if !slices.Equal(c.keys[key], now[key]) {
			undo := func(ctx context.Context) error { return c.checkout.Set(ctx, key, c.keys[key]) }
			moves = append(moves, move{"changed the git setting " + key, c.ran.nameSetting(key), undo})
		}
	}
	return moves
}

// undoMoves undoes the agents' moves, and no others.
func (r repository) undoMoves(ctx context.Context) error {
	moves, err := r.moves(ctx)
	for _, m := range moves {
		if m.byAgent {
			err = errors.Join(err, m.undo(ctx))
		}
	}
	return err
}
