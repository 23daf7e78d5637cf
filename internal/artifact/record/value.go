package record

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/markdown"
)

// Evasions are the ways in which a field is filled in without naming anything.
type Evasions struct {
	// Whole are evasive when they are all that a value says.
	Whole artifact.Phrases `yaml:"whole"`
	// Opening are evasive when a short value begins with them.
	Opening artifact.Phrases `yaml:"opening"`
	// Hedges are evasive anywhere in a short value that holds no code and no number.
	Hedges artifact.Phrases `yaml:"hedges"`
}

// Evades reports whether a value names nothing. One line that does is enough.
func (e Evasions) Evades(value markdown.Words) bool {
	const short = 10
	if artifact.IsBlank(value.Text) {
		return true
	}
	for line := range strings.Lines(value.Text) {
		line = strings.TrimRight(strings.TrimSpace(line), ".;,")
		brief := len(strings.Fields(line)) <= short
		prompt := strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") || strings.HasPrefix(line, "<") && strings.HasSuffix(line, ">")
		exact := len(value.Literals()) > 0 || strings.ContainsAny(line, "0123456789")
		if !artifact.IsBlank(line) && !prompt && !e.Whole.Has(line) && (!brief || !e.Opening.Opens(line) && (exact || !e.Hedges.In(line))) {
			return false
		}
	}
	return true
}
