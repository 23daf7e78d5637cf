package typeset

import (
	"slices"
	"testing"
)

func TestAPathIsBrokenOnlyWhenItMustBeAndThenAtASlash(t *testing.T) {
	for text, want := range map[string][]string{
		"look in docs/a-b.md":          {"look in", "docs/a-b.md"},
		"docs/features/FEAT-1/US-1.md": {"docs/features/", "FEAT-1/US-1.md"},
	} {
		if got := Wrap(text, 16); !slices.Equal(got, want) {
			t.Errorf("Wrap(%q) = %q, want %q", text, got, want)
		}
	}
}
