package fix

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/project/rollback"
	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/project/testrun"
	"github.com/helix-bench/helix-bench/internal/qa/turn"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// tests are the writer's files.
func (l *Loop) tests() tree.Globs {
	if len(l.Config.Tests) > 0 {
		return l.Config.Tests
	}
	return l.Stack.Tests
}

// forbids says who may change what. Nobody may change what the work is measured by.
func (l *Loop) forbids(role turn.Role, change tree.Change, scripts []string) bool {
	name := change.Path
	protected := tree.Globs{gherkin.Folder + "/**", ".qa/**", "**/" + config.FileName, "**/.git{ignore,attributes}", ".gitmodules"}
	switch {
	case protected.Match(name):
		return true
	case role == turn.Writer:
		// A test that is a link would change whenever the implementer changed its target.
		return !l.tests().Match(name) || change.After.Kind == tree.Link
	}
	runner := slices.Concat(stack.RunnerFiles(), l.Config.Frozen)
	if slices.Contains(scripts, name) {
		runner = slices.Concat(tree.Globs{"**"}, runner) // it is frozen unless a pattern frees it
	}
	return slices.Concat(l.Stack.Tests, l.Config.Tests).Match(name) || runner.Match(name) || editsInlineTests(change)
}

// enforce reports a crossed boundary, which ends the work on the issue. Otherwise it unstages the turn's work, and passes on failure.
func (a *attempt) enforce(ctx context.Context, t turn.Turn, changes rollback.Changes, failure error) error {
	scripts := testrun.Scripts(a.loop.WorkTree.Root, a.loop.regression())
	if a.test != nil {
		scripts = append(scripts, testrun.Scripts(a.loop.WorkTree.Root, a.test.RunnerCommand)...)
	}
	changes.Files = slices.DeleteFunc(slices.Clone(changes.Files), func(c tree.Change) bool { return !a.loop.forbids(t.Role, c, scripts) })
	if !changes.None() {
		name := map[turn.Role]string{turn.Writer: "qa-test-writer", turn.Implementer: "qa-implementer"}[t.Role]
		return fmt.Errorf("BLOCKED: %s crossed boundary: %s", name, changes.Summary())
	}
	return errors.Join(failure, t.Before.Unstage(ctx))
}

// editsInlineTests reports whether a change touches the test module of a Rust source file.
func editsInlineTests(change tree.Change) bool {
	if path.Ext(change.Path) != ".rs" {
		return false
	}
	tests := regexp.MustCompile(`(?ms)^#\[cfg\(test\)\]\s*mod \w+ \{.*?^\}`)
	return !slices.Equal(tests.FindAllString(change.Before.Data, -1), tests.FindAllString(change.After.Data, -1))
}
