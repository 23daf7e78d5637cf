package cli

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

var patchedPath = lazy.MustCompile(`(?m)^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+?)\r?$`)

// PatchedPaths lists the files that the input of an apply_patch tool names.
func PatchedPaths(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		if found := patchedPath.FindStringSubmatch(line); found != nil {
			paths = append(paths, found[1])
		}
	}
	return paths
}
