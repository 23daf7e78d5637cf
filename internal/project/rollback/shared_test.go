package rollback

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/helix-bench/helix-bench/internal/project/projecttest"
)

// withWorktrees is atWork, with a worktree beside it and two inside it.
func withWorktrees(t *testing.T) (dir, beside string) {
	t.Helper()
	dir, beside = atWork(t), filepath.Join(projecttest.Folder(t, nil), "beside")
	projecttest.Sh(t, dir, "git worktree add -q -b mine '"+beside+"'; git worktree add -q build/ignored; git worktree add -q inner")
	return dir, beside
}

// asAgent runs a script as an agent's turn does.
func asAgent(t *testing.T, journal *Journal, dir, script string) {
	t.Helper()
	scratch := t.TempDir()
	projecttest.Sh(t, dir, "export '"+TraceVariable(scratch)+"'; "+script)
	journal.Record(scratch, dir)
}

func TestOnlyWhatTheAgentDidIsUndone(t *testing.T) {
	const busy = `echo 1 >> run; git stash -q; git tag v2; git branch spare; git config my.key 1; git commit -q --allow-empty -m mine`
	for _, c := range []struct{ user, agent, want string }{
		{user: busy},
		{user: `git stash pop -q; git branch -qD other; git tag -d v1; git remote add up ../up`},
		{user: `git checkout -qb feature; git commit -q --allow-empty -m x; git checkout -q --detach; echo 1 >> run; git stash -q`},
		{user: `cd "$(git rev-parse --git-common-dir)"; echo x > hooks/pre-push; echo tmp >> info/exclude`},
		{user: `cd "$MAIN"; for w in build/ignored inner; do echo 1 > $w/src/a; echo new > $w/new; rm $w/run; done`},
		{user: `git worktree remove "$MAIN/inner"; git worktree add -q "$MAIN/later"`},
		{busy, `git commit -qam x`, "committed to or reset main"},
		{busy, `git stash -q`, "changed the stash (added"},
		{busy, `git stash drop -q 'stash@{1}'`, "changed the stash (dropped"},
		{busy, `git tag v3; git tag -d v1`, "created refs/tags/v3, deleted refs/tags/v1"},
		{busy, `git checkout -qb side; git commit -qam x; git checkout -q main`, "created refs/heads/side"},
		{busy, `git config core.hooksPath x; git remote add r ../r`, "changed the git setting core.hookspath, changed the git setting remote.r"},
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			dir, beside := withWorktrees(t)
			journal := &Journal{}
			snapshot, err := Take(t.Context(), WorkTree{Root: dir, Journal: journal, BackupDir: t.TempDir()})
			if err != nil {
				t.Fatal(err)
			}
			projecttest.Sh(t, beside, "MAIN='"+dir+"'; "+c.user)
			want := projecttest.State(t, dir)
			asAgent(t, journal, dir, "git status > /dev/null; "+c.agent)
			changes, err := snapshot.Changes(t.Context())
			if got := changes.Summary(); err != nil || !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
				t.Errorf("%+v\nsaw %q, %v", c, got, err)
			}
			if err := snapshot.Restore(t.Context()); err != nil {
				t.Fatal(err)
			}
			if got := projecttest.State(t, dir); got != want {
				t.Errorf("%+v\n%s", c, udiff.Unified("want", "got", want, got))
			}
		})
	}
}

func TestWorkInAWorktreeThatCameAndWentIsNotUndone(t *testing.T) {
	dir := atWork(t)
	snapshot := take(t, dir)
	projecttest.Sh(t, dir, `git worktree add -q brief; git -C brief commit -q --allow-empty -m x; git worktree remove brief`)
	want := projecttest.State(t, dir)
	changes, err := snapshot.Changes(t.Context())
	if err != nil || !changes.None() || len(changes.Elsewhere) != 1 {
		t.Errorf("%+v, %v", changes, err)
	}
	if err := snapshot.Restore(t.Context()); err != nil || projecttest.State(t, dir) != want {
		t.Errorf("it was rolled back: %v", err)
	}
}
