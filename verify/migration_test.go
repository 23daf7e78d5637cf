package verify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

func storyPath(n int) string {
	return fmt.Sprintf("docs/helix/01-frame/user-stories/US-%d-store.md", 1000+n)
}

// withStaleStories adds stories that name the old store and are left untouched, and the review's findings.
func withStaleStories(tb testing.TB, count int, findings string) answer {
	tb.Helper()
	a := referenceAnswer(tb, builtinSuite(tb), "3")
	var stories []tree.File
	for n := range count {
		stories = append(stories, tree.Text(storyPath(n), "# Story\n\nIt is kept in SQLite.\n"))
	}
	a.start, a.end = a.start.With(stories...), a.end.With(stories...)
	a.end = a.end.With(tree.Text(a.path("AR-"), "# Review\n\n## Findings\n\n"+findings))
	return a
}

func TestAStoryHasTheFirstFindingThatNamesItInAnyWay(t *testing.T) {
	a := withStaleStories(t, 3, "- US 1000 is stale.\n- [This](US-1001-store.md) is stale.\n- US-1000-store.md is stale.\n- US-1002 is stale.\n")
	results := a.grade()
	for name, line := range map[string]int{"US-1000": 5, "US-1001": 6, "US-1002": 8} {
		names := func(e verify.Evidence) bool {
			return e.Line == line && strings.HasPrefix(e.Text, "a finding names "+name)
		}
		if !slices.ContainsFunc(results, func(r verify.Result) bool { return slices.ContainsFunc(r.Evidence, names) }) {
			t.Errorf("no finding on line %d names %s%s", line, name, explain(results))
		}
	}
}

func BenchmarkStaleStories(b *testing.B) {
	for _, count := range []int{500, 2000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var findings strings.Builder
			for n := range count {
				fmt.Fprintf(&findings, "- US-%d is stale.\n", 1000+n)
			}
			a := withStaleStories(b, count, findings.String())
			for b.Loop() {
				a.grade()
			}
		})
	}
}
