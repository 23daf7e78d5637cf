package tdd

import (
	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// testGlobs match what counts as a test. A project's first tests may come
// before any file that shows its stack, so the usual names always count.
func (b *Board) testGlobs(work branch) tree.Globs {
	if len(b.settings.QA.Tests) > 0 {
		return b.settings.QA.Tests
	}
	return append(stack.Detect(string(work.repo)).Tests, "**/{test,tests}/**", "**/{*_test.*,*.test.*,*.spec.*,test_*.*}")
}
