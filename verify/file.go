package verify

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// fileRule asks that a file exists, or is absent, new, changed or unchanged.
type fileRule struct {
	// Path is a path or a pattern. One match is enough, except for absent and unchanged. A folder that holds a file is not absent.
	Path string `yaml:"path"`
	// Is says what must hold: present (the default), absent, created, changed or unchanged.
	Is string `yaml:"is"`
}

func (r *fileRule) Prepare(suite SuiteData) error {
	states := []string{"present", "absent", "created", "changed", "unchanged"}
	r.Is = cmp.Or(r.Is, "present")
	if !slices.Contains(states, r.Is) {
		return suggest.Unknown("value of is", r.Is, states)
	}
	return validWorkspacePattern(r.Path, suite)
}

func validWorkspacePattern(pattern string, suite SuiteData) error {
	if pattern == "" {
		return errors.New("path must name a file, or be a pattern")
	}
	if suite.Ignore.Covers(pattern) {
		return fmt.Errorf("the suite ignores %s, so no check sees what becomes of it", pattern)
	}
	return tree.Globs{pattern}.ValidateRelative()
}

func (r *fileRule) judge(work *Work, t *tally) {
	switch r.Is {
	case "absent":
		failUnreadFolders(work, r.Path, t)
		for _, file := range work.Outcome.End.Only(tree.Globs{r.Path, r.Path + "/**"}).Files() {
			t.fail(file.Path, 0, "exists; expected it to be absent")
		}
		t.pass(r.Path, 0, "absent")
	case "unchanged":
		r.unchanged(work, t)
	default:
		r.some(work, work.Outcome.End.Only(tree.Globs{r.Path}).Files(), t)
	}
}

func (r *fileRule) unchanged(work *Work, t *tally) {
	staged := work.Start.Only(tree.Globs{r.Path}).Files()
	if len(staged) == 0 {
		t.fail(r.Path, 0, "not in the start tree, so there is nothing to keep unchanged")
	}
	for _, file := range staged {
		if op := work.Op(file.Path); op != "" {
			t.fail(file.Path, 0, "%s; expected it to be unchanged", op)
		}
		t.pass(file.Path, 0, "unchanged")
	}
}

func (r *fileRule) some(work *Work, files []tree.File, t *tally) {
	for _, file := range files {
		op := work.Op(file.Path)
		changed := r.Is == "changed" && op == tree.Modified
		meets := r.Is == "present" || op == tree.Added || changed
		if file.Readable() && meets {
			t.pass(file.Path, 0, "%s", cmp.Or(string(op), "present"))
		}
	}
	switch {
	case len(t.passes) > 0:
	case len(files) == 0:
		failNoFile(work, r.Path, t)
	case !files[0].Readable():
		t.fail(files[0].Path, 0, "is a %s, not a file", files[0].Kind)
	default:
		t.fail(files[0].Path, 0, "%s; expected it to be %s", cmp.Or(string(work.Op(files[0].Path)), "unchanged"), r.Is)
	}
}

// failUnreadFolders fails a prohibition on a pattern that leads into a folder which could not be read.
func failUnreadFolders(work *Work, pattern string, t *tally) {
	for dir := path.Dir(pattern); dir != "."; dir = path.Dir(dir) {
		if folder, _ := work.Outcome.End.Get(dir); folder.Kind == tree.Unread {
			t.fail(dir, 0, unreadText)
		}
	}
}

// failNoFile names the nearest miss among the files that were written.
func failNoFile(work *Work, pattern string, t *tally) {
	var written []string
	for _, change := range work.Changes {
		if change.Op != tree.Deleted {
			written = append(written, change.Path)
		}
	}
	if nearest, near := suggest.Nearest(pattern, written); near {
		t.fail(pattern, 0, "no such file; the nearest is %s", nearest)
	} else {
		t.fail(pattern, 0, "no such file")
	}
}
