package verify

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// fileRule asks that a file exists, or is absent, new, changed or unchanged.
type fileRule struct {
	// Path is a path or a pattern. One match is enough, except for absent, not-created and unchanged. A folder that holds a file is not absent.
	Path string `yaml:"path"`
	// Is says what must hold: present (the default), absent, created, not-created, changed or unchanged.
	Is string `yaml:"is"`
}

func (r *fileRule) prepare(s *setup) {
	r.Is = cmp.Or(r.Is, "present")
	s.oneOf("value of is", r.Is, "present", "absent", "created", "not-created", "changed", "unchanged")
	s.workspacePattern(r.Path)
}

func (r *fileRule) judge(g *grading) {
	switch r.Is {
	case "absent":
		g.failUnreadFolders(r.Path)
		for _, file := range matching(g.work.Outcome.End, r.Path, r.Path+"/**") {
			g.fail(file.Path, 0, "exists; expected it to be absent")
		}
		g.pass(r.Path, 0, "absent")
	case "not-created":
		g.failUnreadFolders(r.Path)
		for _, file := range matching(g.work.Outcome.End, r.Path) {
			if g.work.Op(file.Path) == tree.Added {
				g.fail(file.Path, 0, "added; expected no such new file")
			}
		}
		g.pass(r.Path, 0, "not created")
	case "unchanged":
		staged := matching(g.work.Start, r.Path)
		if len(staged) == 0 {
			g.fail(r.Path, 0, "not in the start tree, so there is nothing to keep unchanged")
		}
		for _, file := range staged {
			if op := g.work.Op(file.Path); op != "" {
				g.fail(file.Path, 0, "%s; expected it to be unchanged", op)
			}
			g.pass(file.Path, 0, "unchanged")
		}
	default:
		r.judgeAny(g)
	}
}

func (r *fileRule) judgeAny(g *grading) {
	files := matching(g.work.Outcome.End, r.Path)
	for _, file := range files {
		op := g.work.Op(file.Path)
		changed := r.Is == "changed" && op == tree.Modified
		meets := r.Is == "present" || op == tree.Added || changed
		if file.Readable() && meets {
			g.pass(file.Path, 0, "%s", cmp.Or(string(op), "present"))
		}
	}
	switch {
	case len(g.passes) > 0:
	case len(files) == 0:
		g.failNoFile(r.Path)
	case !files[0].Readable():
		g.fail(files[0].Path, 0, "is a %s, not a file", files[0].Kind)
	default:
		g.fail(files[0].Path, 0, "%s; expected it to be %s", cmp.Or(string(g.work.Op(files[0].Path)), "unchanged"), r.Is)
	}
}

// failUnreadFolders fails a prohibition on a pattern that leads into a folder which could not be read.
func (g *grading) failUnreadFolders(pattern string) {
	for dir := path.Dir(pattern); dir != "."; dir = path.Dir(dir) {
		if folder, _ := g.work.Outcome.End.Get(dir); folder.Kind == tree.Unread {
			g.fail(dir, 0, unreadText)
		}
	}
}

// failNoFile names the nearest miss among the files that were written.
func (g *grading) failNoFile(pattern string) {
	var written []string
	for _, change := range g.work.Changes {
		if change.Op != tree.Deleted {
			written = append(written, change.Path)
		}
	}
	if nearest, near := suggest.Nearest(pattern, written); near {
		g.fail(pattern, 0, "no such file; the nearest is %s", nearest)
	} else {
		g.fail(pattern, 0, "no such file")
	}
}

func matching(files tree.Tree, globs ...string) []tree.File {
	return files.Only(orLiteral(globs)).Files()
}

var bracket = lazy.MustCompile(`\\.|[[\]{}]`)

// orLiteral lets the brackets of each pattern also stand for themselves, as in app/[id].tsx.
func orLiteral(globs tree.Globs) (both tree.Globs) {
	for _, glob := range globs {
		literal := bracket.ReplaceAllStringFunc(glob, func(found string) string { return `\` + strings.TrimPrefix(found, `\`) })
		both = append(both, glob, literal)
	}
	return slices.Compact(both)
}
