package rollback

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Ignored files are not judged, but one such as .env is still the user's work. The snapshot
// keeps them, smallest first, and leaves out folders as large as a node_modules.
const (
	maxIgnoredFiles = 2000
	maxIgnoredBytes = 128 * disk.MiB
)

func (s *Snapshot) unjudgedPaths() []string {
	type entry struct {
		names []string
		size  int64
	}
	var entries []entry
	for _, name := range slices.Concat(s.ignored, s.exempt) {
		if names, size := s.root.walk(name, maxIgnoredFiles); len(names) <= maxIgnoredFiles {
			entries = append(entries, entry{names, size})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.size, b.size) })
	var names []string
	var total int64
	for _, e := range entries {
		total += e.size
		if total <= maxIgnoredBytes {
			names = append(names, e.names...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		_, judged := s.judged.Get(name)
		return judged || tree.Globs{"**/*{-wal,-shm,-journal,.pid,.sock}"}.Match(name)
	})
}

// restoreUnjudged leaves alone the files that a running app or editor may have open, unless they were deleted.
func (s *Snapshot) restoreUnjudged() error {
	now, err := s.root.read(s.unjudged.paths()...)
	if err != nil {
		return err
	}
	live := tree.Globs{"**/*.{log,db,sqlite,sqlite3,swo,swp}", "**/{log,logs,tmp}/**"}
	changes := slices.DeleteFunc(diff(s.unjudged, now), func(change tree.Change) bool {
		mayBeOpen := s.isExempt(change.Path) || live.Match(change.Path) || strings.HasPrefix(change.After.Data, "SQLite format 3")
		return mayBeOpen && change.Op != tree.Deleted
	})
	return s.root.undo(changes, s.unjudged)
}
