package tree

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Globs is a list of path patterns, in which ** crosses folders. A pattern
// that starts with ! takes back what earlier ones matched.
type Globs []string

var special = regexp.MustCompile(`[*?[\]{}\\]`)

// EscapeGlob makes a path stand for itself within a pattern.
func EscapeGlob(path string) string { return special.ReplaceAllString(path, `\$0`) }

// Match reports whether the last pattern that fits path is a positive one.
func (g Globs) Match(path string) bool {
	for _, glob := range slices.Backward(g) {
		if pattern, negated := strings.CutPrefix(glob, "!"); doublestar.MatchUnvalidated(pattern, path) {
			return !negated
		}
	}
	return false
}

// Covers reports whether a path, or a folder that holds it, matches.
func (g Globs) Covers(name string) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if g.Match(name) {
			return true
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

// ValidateRelative also refuses a pattern that no path of a tree could match,
// such as "./a" or "a/", since a prohibition on it could never fail.
func (g Globs) ValidateRelative() error {
	for _, glob := range g {
		if !fs.ValidPath(glob) || glob == "." || strings.HasPrefix(glob, "!") {
			return fmt.Errorf("%q must be a path within the workspace, such as docs/a.md or docs/**", glob)
		}
	}
	return g.Validate()
}
