package fix

import (
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/helix-bench/helix-bench/internal/project/rollback"
	"github.com/helix-bench/helix-bench/internal/qa/turn"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Boundary says who may change what.
type Boundary struct {
	// Tests belong to the writer. The implementer also stays out of StackTests, the stack's usual places for tests.
	Tests, StackTests tree.Globs
	// Runner is the test runner's configuration. The writer may change the part of it that is in Tests.
	Runner tree.Globs
	// Protected is what the work is measured by. No agent may change it.
	Protected tree.Globs
}

func (b Boundary) forbids(role turn.Role, change tree.Change, scripts []string) bool {
	name := change.Path
	switch {
	case b.Protected.Match(name):
		return true
	case role == turn.Writer:
		// A test that is a link would change whenever the implementer changed its target.
		return !b.Tests.Match(name) || change.After.Kind == tree.Link
	default:
		runner := b.Runner
		if slices.Contains(scripts, name) {
			runner = slices.Concat(tree.Globs{"**"}, runner) // it is frozen unless a pattern frees it
		}
		return b.Tests.Match(name) || b.StackTests.Match(name) || runner.Match(name) || editsInlineTests(change)
	}
}

// check returns an error if a role made changes that it may not make. That ends the work on the issue.
func (b Boundary) check(role turn.Role, changes rollback.Changes, scripts []string) error {
	changes.Files = slices.DeleteFunc(slices.Clone(changes.Files), func(c tree.Change) bool { return !b.forbids(role, c, scripts) })
	if changes.None() {
		return nil
	}
	name := map[turn.Role]string{turn.Writer: "qa-test-writer", turn.Implementer: "qa-implementer"}[role]
	return fmt.Errorf("BLOCKED: %s crossed boundary: %s", name, changes.Summary())
}

// editsInlineTests reports whether a change touches the test module of a Rust source file.
func editsInlineTests(change tree.Change) bool {
	if path.Ext(change.Path) != ".rs" {
		return false
	}
	tests := regexp.MustCompile(`(?ms)^#\[cfg\(test\)\]\s*mod \w+ \{.*?^\}`)
	return !slices.Equal(tests.FindAllString(change.Before.Data, -1), tests.FindAllString(change.After.Data, -1))
}
