package rollback

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Patch is the changed files as a unified diff.
func (c Changes) Patch() string {
	var out strings.Builder
	for _, change := range c.Files {
		before, after := change.Before.Data, change.After.Data
		from, to := "a/"+change.Path, "b/"+change.Path
		fmt.Fprintf(&out, "diff --git %s %s\n", from, to)
		switch was, now := gitMode(change.Before), gitMode(change.After); {
		case change.Op == tree.Added:
			from = "/dev/null"
			fmt.Fprintf(&out, "new file mode %s\n", now)
		case change.Op == tree.Deleted:
			to = "/dev/null"
			fmt.Fprintf(&out, "deleted file mode %s\n", was)
		case was != now:
			fmt.Fprintf(&out, "old mode %s\nnew mode %s\n", was, now)
		}
		switch {
		case before == after:
		case strings.Contains(before, "\x00"), strings.Contains(after, "\x00"), len(before)+len(after) > 2*disk.MiB:
			fmt.Fprintf(&out, "Binary files %s and %s differ\n", from, to)
		default:
			out.WriteString(udiff.Unified(from, to, before, after))
		}
	}
	return out.String()
}

func gitMode(file tree.File) string {
	switch file.Kind {
	case tree.Link:
		return "120000"
	case tree.Executable:
		return "100755"
	}
	return "100644"
}

// Words lists all that was done, in short.
func (c Changes) Words() string {
	words := append([]string{}, c.Git...)
	for _, change := range c.Files {
		words = append(words, string(change.Op)+" "+change.Path)
	}
	if len(words) > 8 {
		words = append(words[:8], fmt.Sprintf("and %d more", len(words)-8))
	}
	return strings.Join(words, ", ")
}

// None reports whether nothing was done.
func (c Changes) None() bool { return len(c.Files)+len(c.Git) == 0 }
