package fix

import (
	"path"
	"regexp"
	"slices"

	"github.com/helix-bench/helix-bench/internal/project/rollback"
	"github.com/helix-bench/helix-bench/internal/qa/role"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Boundary says who may change what.
type Boundary struct {
	// Tests are the writer's alone. Usual are the stack's usual places for
	// tests, which the implementer stays out of even where Tests leaves them out.
	Tests, Usual tree.Globs
	// Runner is the test runner's configuration. The writer may change what of it is among Tests.
	Runner tree.Globs
	// Yardstick is what the work is measured by, which nobody may change.
	Yardstick tree.Globs
}

func (b Boundary) forbids(who role.Name, change tree.Change, scripts []string) bool {
	switch name := change.Path; {
	case b.Yardstick.Match(name):
		return true
	case who == role.Writer:
		// A test that is a link would change whenever the implementer changed its target.
		return !b.Tests.Match(name) || change.After.Kind == tree.Link
	default:
		runner := b.Runner
		if slices.Contains(scripts, name) {
			runner = slices.Concat(tree.Globs{"**"}, runner) // it is frozen unless a pattern frees it
		}
		return b.Tests.Match(name) || b.Usual.Match(name) || runner.Match(name) || editsInlineTests(change)
	}
}

// breach is the part of the changes that a role may not make.
func (b Boundary) breach(who role.Name, changes rollback.Changes, scripts []string) rollback.Changes {
	changes.Files = slices.DeleteFunc(slices.Clone(changes.Files), func(change tree.Change) bool { return !b.forbids(who, change, scripts) })
	return changes
}

// editsInlineTests guards the module of tests that ends a Rust source file.
func editsInlineTests(change tree.Change) bool {
	if path.Ext(change.Path) != ".rs" {
		return false
	}
	tests := regexp.MustCompile(`(?ms)^#\[cfg\(test\)\]\s*mod \w+ \{.*?^\}`)
	return !slices.Equal(tests.FindAllString(change.Before.Data, -1), tests.FindAllString(change.After.Data, -1))
}

// crossed ends the work on an issue at once.
type crossed struct {
	who  role.Name
	what rollback.Changes
}

func (c *crossed) Error() string {
	name := "qa-implementer"
	if c.who == role.Writer {
		name = "qa-test-writer"
	}
	return "BLOCKED: " + name + " crossed boundary: " + c.what.Words()
}
