package rollback

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/helix-bench/helix-bench/internal/project/projecttest"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// atWork is a repository with every kind of work that a person may have under way.
func atWork(t *testing.T) string {
	t.Helper()
	dir := projecttest.Repository(t, map[string]string{
		"src/a": "a\n", "src/staged": "1\n", "src/gone": "x\n", "tests/é t": "t\n", "run": "#!/bin/sh\n", "empty-file": "",
		".gitignore": ".env\nbuild/\n*.log\n", "src/.gitignore": "gen\n/top\n!keep.log\n",
	})
	projecttest.Sh(t, dir, `echo stashed >> src/a; git stash -q; git branch other; git tag v1
		echo 2 >> src/staged; git add src/staged; echo 3 >> src/staged; printf 'crlf\r\n' >> src/a; rm src/gone
		echo new > added; git add added; echo mine > ' notes'; chmod 600 ' notes'; echo KEY=1 > .env; echo old > app.log
		mkdir -p build hollow/inner .bees; chmod 700 hollow; echo out > build/out; echo 1 > .bees/issues.jsonl
		ln -s src/a link; ln -s nowhere dangling; printf '\0\377' > binary
		git init -q nested; echo n > nested/file; echo junk > nested/.gitignore`)
	return dir
}

func take(t *testing.T, dir string) *Snapshot {
	t.Helper()
	c, err := Take(t.Context(), WorkTree{Root: dir, Exempt: []string{".bees"}, BackupDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestWhatAnAgentDoesIsSeenAndUndone(t *testing.T) {
	for script, want := range map[string]string{
		`true`:                           "",
		`git add -A . ':!nested'`:        "",
		`git stash -q; git stash pop -q`: "",
		`echo KEY=2 > .env; rm -r build`: "",
		`echo x >> src/a`:                "modified src/a",
		`echo >> src/a`:                  "modified src/a",
		`touch -r src/a t; printf 'b\ncrlf\r\n' > src/a; touch -r t src/a; rm t`: "modified src/a",
		`mkdir -p new/deep; echo x > new/deep/f`:                                 "added new/deep/f",
		`git mv 'tests/é t' src/t`:                                               "added src/t, deleted tests/é t",
		`chmod -x run; chmod 644 ' notes'; chmod 777 hollow`:                     "modified  notes, modified run",
		`rm link empty-file; echo x > link; ln -s /etc/hostname empty-file`:      "modified empty-file, modified link",
		`rm binary; mkdir binary; echo x > binary/f; echo y > binary/f.log`:      "deleted binary, added binary/f",
		`mv tests moved; ln -s moved tests`:                                      "added moved/é t, added tests, deleted tests/é t",
		`mkfifo pipe; rm pipe run; mkfifo run`:                                   "modified run",
		`echo back > src/gone`:                                                   "added src/gone",
		`echo hidden >> .gitignore; echo x > hidden`:                             "modified .gitignore, added hidden",
		`mkdir lib; echo '*' > lib/.gitignore; echo x > lib/f`:                   "added lib/.gitignore, added lib/f",
		`echo hidden >> .git/info/exclude; echo x > hidden`:                      "modified .git/info/exclude, added hidden",
		`: > .gitignore`: "modified .gitignore",
		`echo x > src/keep.log; mkdir src/sub; echo x > src/sub/top; echo x > gen`: "added gen, added src/keep.log, added src/sub/top",
		`git update-index --assume-unchanged run; echo x >> run`:                   "modified run",
		`echo x > nested/file; echo y > nested/new`:                                "modified nested/file, added nested/new",
		`git init -q --template= vendor; echo x > vendor/f`:                        "added vendor/f",
		`git commit -qam x`:                                          "committed to or reset main",
		`git commit -q --amend -m x`:                                 "committed to or reset main",
		`git checkout -qb mine; git commit -qam x`:                   "moved HEAD to mine, created refs/heads/mine",
		`git checkout -q --detach`:                                   "moved HEAD to ",
		`git checkout -qf other; git branch -qD main; git tag -d v1`: "moved HEAD to other, deleted refs/heads/main (was",
		`git stash -qa`:                                              "changed the stash",
		`git stash clear`:                                            "changed the stash",
		`git reset -q --hard; git clean -qfdx`:                       "deleted  notes, deleted added",
		`git config core.worktree /nowhere`:                          "modified .git/config",
		`echo x > .git/hooks/pre-commit`:                             "added .git/hooks/pre-commit",
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			dir := atWork(t)
			before, c := projecttest.State(t, dir), take(t, dir)
			projecttest.Sh(t, dir, script)
			changes, err := c.Changes(t.Context())
			exact := want == "" || len(changes.Git) == 0 && len(changes.Files) < 4 && !strings.Contains(script, "init")
			if got := changes.Summary(); err != nil || !strings.Contains(got, want) || exact && got != want {
				t.Errorf("%s\nsaw %q, %v", script, got, err)
			}
			interrupted, cancel := context.WithCancel(t.Context())
			cancel()
			if err := c.Restore(interrupted); err != nil {
				t.Fatal(err)
			}
			if after := projecttest.State(t, dir); after != before {
				t.Errorf("%s\n%s", script, udiff.Unified("before", "after", before, after))
			}
		})
	}
}

func TestWhatTheAppAndTheRunnerWriteIsLeftAlone(t *testing.T) {
	dir := atWork(t)
	c := take(t, dir)
	projecttest.Sh(t, dir, `echo new >> app.log; echo 2 >> .bees/issues.jsonl; mkdir src/__pycache__; echo x > src/__pycache__/a.pyc; echo x > src/gen; echo x > nested/junk`)
	after := projecttest.State(t, dir)
	if changes, err := c.Changes(t.Context()); err != nil || !changes.None() {
		t.Errorf("%s, %v", changes.Summary(), err)
	}
	if err := c.Restore(t.Context()); err != nil || projecttest.State(t, dir) != after {
		t.Errorf("they were rolled back: %v", err)
	}
}

func TestARollbackKeepsWhatItRemoves(t *testing.T) {
	dir := atWork(t)
	c := take(t, dir)
	for _, script := range []string{`echo typed meanwhile > src/a; echo and this > src/b`, `echo a later turn > src/a`} {
		projecttest.Sh(t, dir, script)
		if err := c.Restore(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if got := projecttest.Sh(t, c.root.backupDir, "cat src/a src/b src/a.~1~"); got != "typed meanwhile\nand this\na later turn\n" {
		t.Error(got)
	}
}

func TestWhatWasOnlyStagedOrStashedOutlivesAPrune(t *testing.T) {
	for script, undo := range map[string]func(*Snapshot, context.Context) error{
		"git reset -q":                  (*Snapshot).Unstage,
		"git reset -q; git stash clear": (*Snapshot).Restore,
	} {
		dir := atWork(t)
		c := take(t, dir)
		projecttest.Sh(t, dir, script+"; git gc -q --prune=now")
		if err := undo(c, t.Context()); err != nil {
			t.Fatal(err)
		}
		if got := projecttest.Sh(t, dir, "git show :src/staged stash:src/a"); got != "1\n2\na\nstashed\n" {
			t.Errorf("%s: %q", script, got)
		}
	}
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	dir, outside := atWork(t), projecttest.Folder(t, map[string]string{"a": "theirs"})
	c := take(t, dir)
	projecttest.Sh(t, dir, "rm -r src; ln -s '"+outside+"' src")
	if err := c.Restore(t.Context()); err != nil {
		t.Fatal(err)
	}
	if got := projecttest.Sh(t, outside, "ls -A; cat a"); got != "a\ntheirs" {
		t.Error(got)
	}
}

func TestFilesComeBackEvenIfGitIsDeleted(t *testing.T) {
	dir := atWork(t)
	c := take(t, dir)
	projecttest.Sh(t, dir, "rm -rf .git src")
	err := c.Restore(t.Context())
	if data, _ := os.ReadFile(filepath.Join(dir, "src/staged")); string(data) != "1\n2\n3\n" || err == nil {
		t.Errorf("%q, %v", data, err)
	}
}

func TestAFirstCommitIsUndone(t *testing.T) {
	dir := projecttest.Folder(t, map[string]string{"a": "a\n"})
	projecttest.Sh(t, dir, "git init -qb main")
	before, c := projecttest.State(t, dir), take(t, dir)
	projecttest.Sh(t, dir, "git add a; git -c user.name=t -c user.email=t@example.invalid commit -qm x")
	if err := c.Restore(t.Context()); err != nil || projecttest.State(t, dir) != before {
		t.Error(err, projecttest.State(t, dir))
	}
}

func TestThePatchApplies(t *testing.T) {
	dir := atWork(t)
	c := take(t, dir)
	projecttest.Sh(t, dir, "echo more >> src/staged; printf x > new; rm added; chmod +x empty-file")
	changes, _ := c.Changes(t.Context())
	after := projecttest.State(t, dir)
	if err := c.Restore(t.Context()); err != nil {
		t.Fatal(err)
	}
	patch := projecttest.Folder(t, map[string]string{"p": changes.Patch()})
	if projecttest.Sh(t, dir, "umask 022; git apply '"+patch+"/p'"); projecttest.State(t, dir) != after {
		t.Error(changes.Patch())
	}
}

func TestUnusualFilesAreRestoredExactly(t *testing.T) {
	dir := atWork(t)
	long := strings.Repeat("n", 255)
	projecttest.Sh(t, dir, `yes | head -c 9000000 > big.md; echo a > `+long+`; chmod 640 `+long+`; echo b > "$(printf 'caf\351')"
		mkdir -p node_modules/a; echo patched > node_modules/a/index.js; echo draft > notes~; chmod 2750 run`)
	before, c := projecttest.State(t, dir), take(t, dir)
	projecttest.Sh(t, dir, `echo n >> big.md; echo c > `+long+`; rm -r caf* node_modules notes~ binary; ln -s binary binary; chmod 750 run; chmod g-s run`)
	changes, err := c.Changes(t.Context())
	if want := "modified big.md, modified binary, deleted caf\xe9, modified " + long + ", modified run"; err != nil || changes.Summary() != want {
		t.Errorf("%q, %v", changes.Summary(), err)
	}
	if err := c.Restore(t.Context()); err != nil || projecttest.State(t, dir) != before {
		t.Errorf("not restored: %v", err)
	}
}

func TestAWorkTreePastTheLimitIsRefused(t *testing.T) {
	dir := atWork(t)
	projecttest.Write(t, dir, map[string]string{"video": ""})
	if err := os.Truncate(filepath.Join(dir, "video"), tree.MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Take(t.Context(), WorkTree{Root: dir}); !errors.Is(err, tree.ErrLimit) {
		t.Errorf("got %v", err)
	}
	projecttest.Sh(t, dir, "echo video >> .gitignore")
	if err := take(t, dir).Restore(t.Context()); err != nil {
		t.Error(err)
	}
	projecttest.Sh(t, dir, "[ -s video ]")
}
