package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Position is where a worktree's HEAD and the repository's own refs point.
type Position struct {
	// head is a branch's full name, or a commit.
	head string
	refs map[string]string
	// elsewhere are the branches of other worktrees, where the user may be at work.
	elsewhere []string
}

// Position reads HEAD, the branches, the tags and the stash.
func (c Checkout) Position(ctx context.Context) (Position, error) {
	p := Position{head: c.ask(ctx, "symbolic-ref", "--quiet", "HEAD"), refs: map[string]string{}}
	if p.head == "" {
		p.head = c.Commit(ctx, "HEAD")
	}
	out, err := c.run(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(worktreepath)", "refs/heads", "refs/tags", "refs/stash")
	for line := range strings.Lines(out) {
		if fields := strings.Fields(line); len(fields) > 1 {
			p.refs[fields[0]] = fields[1]
			if len(fields) > 2 && fields[0] != p.head {
				p.elsewhere = append(p.elsewhere, fields[0])
			}
		}
	}
	return p, err
}

func (p Position) moved(now Position) []string {
	all := maps.Clone(p.refs)
	maps.Copy(all, now.refs)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool {
		isElsewhere := name != p.head && (slices.Contains(p.elsewhere, name) || slices.Contains(now.elsewhere, name))
		return isElsewhere || p.refs[name] == now.refs[name]
	})
}

// Moves says what was done to get from one position to another.
func (p Position) Moves(now Position) (moves []string) {
	if p.head != now.head {
		moves = append(moves, "moved HEAD to "+strings.TrimPrefix(now.head, "refs/heads/"))
	}
	for _, name := range p.moved(now) {
		switch {
		case name == "refs/stash":
			moves = append(moves, "changed the stash")
		case now.refs[name] == "":
			moves = append(moves, "deleted "+name)
		case p.refs[name] == "" && name != p.head:
			moves = append(moves, "created "+name)
		default:
			branch := strings.TrimPrefix(name, "refs/heads/")
			moves = append(moves, fmt.Sprintf("committed to or reset %s (now %.7s)", branch, now.refs[name]))
		}
	}
	return moves
}

// Return puts HEAD and the refs back, and touches neither the index nor any
// file. A commit that it leaves behind stays in the reflog.
func (c Checkout) Return(ctx context.Context, to Position) error {
	now, err := c.Position(ctx)
	if err != nil {
		return err
	}
	var commands [][]string
	const why = "helix-bench: undo an agent's work"
	switch {
	case to.head == now.head:
	case strings.HasPrefix(to.head, "refs/"):
		commands = append(commands, []string{"symbolic-ref", "-m", why, "HEAD", to.head})
	default:
		commands = append(commands, []string{"update-ref", "-m", why, "--no-deref", "HEAD", to.head})
	}
	for _, name := range to.moved(now) {
		if to.refs[name] == "" {
			commands = slices.Insert(commands, 0, []string{"update-ref", "-d", name})
		} else {
			commands = append(commands, []string{"update-ref", "-m", why, name, to.refs[name]})
		}
	}
	for _, args := range commands {
		_, failure := c.run(ctx, append([]string{"-c", "core.hooksPath=/dev/null"}, args...)...)
		err = errors.Join(err, failure)
	}
	return err
}

// Folders returns the worktree's own git folder, and the one that it shares
// with other worktrees. In most repositories both are .git.
func (c Checkout) Folders(ctx context.Context) (own, shared string, err error) {
	out, err := c.run(ctx, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
	own, shared, _ = strings.Cut(strings.TrimSpace(out), "\n")
	return own, shared, err
}
