package rollback

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Ignored files are not judged, but a .env is the user's work all the same. So
// they are kept too, smallest first, but for folders the size of a node_modules.
const (
	spareFiles = 2000
	spareBytes = 128 * disk.MiB
)

func (c *Checkpoint) spareNames() []string {
	type entry struct {
		names []string
		size  int64
	}
	var entries []entry
	for _, name := range slices.Concat(c.ignored(), c.place.Exempt) {
		if names, size, ok := c.root.walk(name, spareFiles); ok {
			entries = append(entries, entry{names, size})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.size, b.size) })
	var names []string
	var total int64
	for _, e := range entries {
		if total += e.size; total <= spareBytes {
			names = append(names, e.names...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		_, judged := c.judged[name]
		return judged || tree.Globs{"**/*{-wal,-shm,-journal,.pid,.sock}"}.Match(name)
	})
}

// restoreSpare leaves alone what a running app may have open, unless it is gone.
func (c *Checkpoint) restoreSpare() error {
	now, err := c.root.read(slices.Collect(maps.Keys(c.spare)), c.spare)
	if err != nil {
		return err
	}
	was := maps.Clone(c.spare)
	live := tree.Globs{"**/*.{log,db,sqlite,sqlite3}", "**/{log,logs,tmp}/**"}
	for name, f := range now {
		if c.isExempt(name) || live.Match(name) || strings.HasPrefix(string(f.data[:min(len(f.data), 16)]), "SQLite format 3") {
			was[name] = f
		}
	}
	return c.root.restore(was, now, folder(c.place.Undone))
}
