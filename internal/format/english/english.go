// Package english holds the one list of negations that the readers of English share.
package english

import (
	"slices"
	"strings"
)

// Negators returns the words that negate the words after them.
func Negators() []string { return []string{"no", "not", "never", "neither", "nor"} }

// IsNegation reports whether a word, in any case, is one of the Negators,
// a negative pronoun such as "nobody", or a contraction such as "isn't".
func IsNegation(word string) bool {
	word = strings.ToLower(word)
	switch word {
	case "none", "nothing", "nobody", "noone", "cannot", "cant", "dont", "doesnt", "shouldnt", "wont":
		return true
	}
	return slices.Contains(Negators(), word) || strings.HasSuffix(word, "n't") || strings.HasSuffix(word, "n’t")
}
