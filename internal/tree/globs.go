package tree

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Globs is a list of path patterns, in which ** crosses folders. A pattern
// that starts with ! takes back what earlier ones matched.
type Globs []string

// Match reports whether the last pattern that fits path is a positive one.
func (g Globs) Match(path string) bool {
	for _, glob := range slices.Backward(g) {
		if pattern, negated := strings.CutPrefix(glob, "!"); doublestar.MatchUnvalidated(pattern, path) {
			return !negated
		}
	}
	return false
}

// Validate refuses a malformed pattern.
func (g Globs) Validate() error {
	for _, glob := range g {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a valid path pattern", glob)
		}
	}
	return nil
}
