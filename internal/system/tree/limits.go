package tree

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// The limits of one tree.
const (
	MaxFiles    = 50_000
	MaxBytes    = 512 * disk.MiB
	MaxMarkdown = 8 * disk.MiB
	// maxListed ends the listing of a folder that is far past MaxFiles.
	maxListed = 10 * MaxFiles
)

// ErrLimit marks a path that was not read because of a limit.
var ErrLimit = errors.New("past a limit")

// limitFiles gives up the smallest folder that brings the count within MaxFiles,
// such as a node_modules. If no one folder does, it gives up the last paths.
func limitFiles(entries []entry) []entry {
	excess := len(entries) - MaxFiles
	if excess <= 0 {
		return entries
	}
	tooMany := fmt.Errorf("%w: a workspace may hold %d files", ErrLimit, MaxFiles)
	counts := map[string]int{}
	for _, e := range entries {
		for dir := path.Dir(e.path); dir != "."; dir = path.Dir(dir) {
			counts[dir]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < excess })
	if len(counts) == 0 {
		entries[MaxFiles].err = tooMany
		return entries[:MaxFiles+1]
	}
	crowded := slices.MinFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return counts[a] - counts[b] })
	entries = slices.DeleteFunc(entries, func(e entry) bool { return strings.HasPrefix(e.path, crowded+"/") })
	return append(entries, entry{path: crowded, err: tooMany})
}

func limitMarkdown(entries []entry) []entry {
	for i, e := range entries {
		if IsMarkdown(e.path) && e.size > MaxMarkdown {
			entries[i] = entry{path: e.path, err: fmt.Errorf("%w: a markdown file may hold %d MiB", ErrLimit, MaxMarkdown/disk.MiB)}
		}
	}
	return entries
}

// limitBytes gives up the largest files until the rest fit.
func limitBytes(entries []entry) []entry {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.size, b.size) })
	var total int64
	for i, e := range entries {
		total += e.size
		if total > MaxBytes {
			entries[i].err = fmt.Errorf("%w: a workspace may hold %d MiB", ErrLimit, MaxBytes/disk.MiB)
		}
	}
	return entries
}
