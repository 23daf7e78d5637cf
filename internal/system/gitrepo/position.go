package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Position is where a worktree's HEAD and the repository's own refs point.
type Position struct {
	// Head is a branch's full name, or a commit.
	Head string
	// Refs are the branches and tags, by their full names.
	Refs map[string]string
	// Stashes are listed newest first.
	Stashes []Stash
	// HasOtherWorktrees is true if the repository has any, and Elsewhere are the branches that they have checked out.
	HasOtherWorktrees bool
	Elsewhere         []string
}

// Stash is an entry of the stash.
type Stash struct{ Commit, Message string }

// Branch is the full name of the branch on which the entry was made, or "" if its message names none.
func (s Stash) Branch() string {
	label, _, _ := strings.Cut(s.Message, ":")
	for _, prefix := range []string{"WIP on ", "On "} {
		if name, ok := strings.CutPrefix(label, prefix); ok && name != "(no branch)" {
			return "refs/heads/" + name
		}
	}
	return ""
}

// Position reads HEAD, the branches, the tags and the stash.
func (c Checkout) Position(ctx context.Context) (Position, error) {
	p := Position{Head: c.ask(ctx, "symbolic-ref", "--quiet", "HEAD"), Refs: map[string]string{}, Stashes: c.stashes(ctx)}
	if p.Head == "" {
		p.Head = c.Commit(ctx, "HEAD")
	}
	p.HasOtherWorktrees = strings.Contains(c.ask(ctx, "worktree", "list", "--porcelain"), "\nworktree ")
	out, err := c.run(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(worktreepath)", "refs/heads", "refs/tags")
	for line := range strings.Lines(out) {
		if fields := strings.Fields(line); len(fields) > 1 {
			p.Refs[fields[0]] = fields[1]
			if len(fields) > 2 && fields[0] != p.Head {
				p.Elsewhere = append(p.Elsewhere, fields[0])
			}
		}
	}
	return p, err
}

func (c Checkout) stashes(ctx context.Context) (all []Stash) {
	out := c.ask(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "refs/stash", "--")
	for line := range strings.Lines(out) {
		commit, message, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		all = append(all, Stash{commit, message})
	}
	return all
}

// MadeElsewhere reports whether a ref has gained a commit since before at which this worktree's HEAD has never been.
func (c Checkout) MadeElsewhere(ctx context.Context, before, now Position) bool {
	var revisions strings.Builder
	for _, id := range now.Refs {
		fmt.Fprintln(&revisions, id)
	}
	for _, id := range before.Refs {
		fmt.Fprintln(&revisions, "^"+id)
	}
	for id := range strings.FieldsSeq(c.Commit(ctx, "HEAD") + " " + c.ask(ctx, "rev-list", "--walk-reflogs", "HEAD", "--")) {
		fmt.Fprintln(&revisions, "^"+id)
	}
	found, _ := invocation{dir: c, input: revisions.String()}.run(ctx, "rev-list", "--max-count=1", "--ignore-missing", "--stdin")
	return found != ""
}

const undoing = "helix-bench: undo an agent's work"

// change runs a command that writes refs, without the repository's hooks.
func (c Checkout) change(ctx context.Context, args ...string) error {
	_, err := c.run(ctx, append([]string{"-c", "core.hooksPath=/dev/null"}, args...)...)
	return err
}

// SetHead points HEAD at a branch's full name or a commit, and touches neither the index nor any file.
func (c Checkout) SetHead(ctx context.Context, head string) error {
	if strings.HasPrefix(head, "refs/") {
		return c.change(ctx, "symbolic-ref", "-m", undoing, "HEAD", head)
	}
	return c.change(ctx, "update-ref", "-m", undoing, "--no-deref", "HEAD", head)
}

// SetRef points a ref at an object, or deletes it if id is empty. A commit that it leaves behind stays in the reflog.
func (c Checkout) SetRef(ctx context.Context, name, id string) error {
	if id == "" {
		return c.change(ctx, "update-ref", "-d", name)
	}
	return c.change(ctx, "update-ref", "-m", undoing, name, id)
}

// DropStash removes an entry, wherever it is in the list by now.
func (c Checkout) DropStash(ctx context.Context, entry Stash) error {
	at := slices.Index(c.stashes(ctx), entry)
	if at < 0 {
		return nil
	}
	return c.change(ctx, "stash", "drop", "--quiet", fmt.Sprintf("stash@{%d}", at))
}

// StoreStashes puts entries, listed newest first, on top of the stash. One that is there already is moved.
func (c Checkout) StoreStashes(ctx context.Context, entries []Stash) (err error) {
	for _, entry := range slices.Backward(entries) {
		err = errors.Join(err, c.DropStash(ctx, entry), c.change(ctx, "stash", "store", "--quiet", "-m", entry.Message, entry.Commit))
	}
	return err
}

// Settings are the values of each key of a repository's own configuration.
type Settings map[string][]string

// Settings reads the configuration that all the worktrees share.
func (c Checkout) Settings(ctx context.Context) Settings {
	settings := Settings{}
	records, _ := c.records(ctx, "config", "--local", "--list", "-z") // a broken file shows as every key gone
	for _, record := range records {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		settings[key] = append(settings[key], value)
	}
	return settings
}

// Set gives a key of that configuration exactly these values.
func (c Checkout) Set(ctx context.Context, key string, values []string) (err error) {
	c.ask(ctx, "config", "--local", "--unset-all", key) // it fails for a key that is not set
	for _, value := range values {
		err = errors.Join(err, c.change(ctx, "config", "--local", "--add", key, value))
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
