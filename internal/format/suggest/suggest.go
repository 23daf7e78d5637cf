// Package suggest finds what a mistyped name was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest bounds the names that are compared, since comparing is quadratic.
const longest = 200

// Nearest returns the known name most like name, and whether it is near
// enough to be a typo. It returns "" when nothing is known.
func Nearest(name string, known []string) (nearest string, near bool) {
	name = fold(name)
	least := -1
	for _, candidate := range known {
		if d := levenshtein.ComputeDistance(name, fold(candidate)); least < 0 || d < least {
			nearest, least = candidate, d
		}
	}
	if least >= 0 && least <= len(name)/3 {
		return nearest, true
	}
	for _, candidate := range known {
		if c := fold(candidate); min(len(name), len(c)) >= 3 && (strings.HasPrefix(c, name) || strings.HasPrefix(name, c)) {
			return candidate, true
		}
	}
	return nearest, least >= 0 && least <= (len(name)+1)/2 && len(name) > 2
}

func fold(name string) string {
	return strings.ToLower(name[:min(len(name), longest)])
}

// Unknown is the error for a name that is not among the known ones of its
// kind. It offers the nearest, or all of them when none is near.
func Unknown(kind, name string, known []string) error {
	nearest, near := Nearest(name, known)
	switch {
	case near:
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, nearest)
	case len(known) == 0:
		return fmt.Errorf("unknown %s %q; none is expected here", kind, name)
	}
	return fmt.Errorf("unknown %s %q; known: %s", kind, name, strings.Join(known, ", "))
}
