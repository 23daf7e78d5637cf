package record

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Evasions are the ways in which a field is filled in without naming anything.
type Evasions struct {
	// Whole are evasive when they are all that a value says.
	Whole artifact.Phrases `yaml:"whole"`
	// Opening are evasive when a short value begins with them.
	Opening artifact.Phrases `yaml:"opening"`
	// Hedges are evasive anywhere in a short value that holds no code and no number.
	Hedges artifact.Phrases `yaml:"hedges"`
	// Nothing void the clause that they open, whatever remark follows: "none (see a.go)".
	Nothing artifact.Phrases `yaml:"nothing"`
	// Pointers send the reader elsewhere. A few words that open with one are
	// evasive, and a document that follows one is not named.
	Pointers artifact.Phrases `yaml:"pointers"`
	// Exclusions rule out what follows them in a clause or bracket: "except a.go".
	Exclusions artifact.Phrases `yaml:"exclusions"`
}

// Evades reports whether a value names nothing. One line that does is enough.
func (e Evasions) Evades(value markdown.Words) bool {
	const short = 10
	if artifact.IsBlank(value.Text) {
		return true
	}
	code := slices.ContainsFunc(value.Literals(), func(literal string) bool { return !tree.IsMarkdown(literal) })
	for line := range strings.Lines(value.Text) {
		line = strings.TrimRight(strings.TrimSpace(line), ".;,")
		brief := len(strings.Fields(line)) <= short
		prompt := isEnclosed(line, "[", "]") || isEnclosed(line, "<", ">")
		exact := len(value.Literals()) > 0 || strings.ContainsAny(line, digits)
		switch {
		case artifact.IsBlank(line), prompt, e.Whole.Has(line), !code && e.onlyPoints(line):
		case brief && (e.Opening.Opens(line) || !exact && e.Hedges.In(line)):
		case brief && !code && !slices.ContainsFunc(clauses(markdown.Words{Text: line}), e.isSaid):
		default:
			return false
		}
	}
	return true
}

func isEnclosed(text, left, right string) bool {
	return strings.HasPrefix(text, left) && strings.HasSuffix(text, right)
}

const digits = "0123456789"

// onlyPoints reports whether a line is no more than "see WI-1".
func (e Evasions) onlyPoints(line string) bool {
	const few = 6
	return len(strings.Fields(line)) <= few && e.Pointers.Opens(line) && !strings.ContainsAny(WithoutKeys(line), digits+",;")
}
