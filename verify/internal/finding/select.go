package finding

import (
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/outline"
	"github.com/helix-bench/helix-bench/verify/internal/reference"
)

// form is how the models of a review are set out.
type form struct {
	outline.Form
	// start is the line of the first model, and 0 without one. What comes before it is preamble.
	start int
}

// formOf takes as models the entries with a severity, and a reference or an id. A summary has them only if nothing else does.
func formOf(candidates []candidate) form {
	for _, aside := range []bool{false, true} {
		var models []*outline.Entry
		for _, c := range candidates {
			hasID := c.expected && c.Series != "" || c.aside && c.Kind == markdown.Row && !c.Key.IsZero()
			if c.aside == aside && c.severity > 0 && (hasID || reference.IsIn(c.Units)) {
				models = append(models, c.Entry)
			}
		}
		if len(models) > 0 {
			return form{outline.FormOf(models), models[0].Line}
		}
	}
	return form{}
}

// place names the rule that makes an entry a finding, if one does, and reports whether it is a guess.
func (f form) place(c candidate) (rule string, guessed bool) {
	beside, alike := f.Beside(c.Entry)
	rated, keyed, late := c.severity > 0, !c.Key.IsZero(), c.Line > f.start
	switch {
	case f.IsModel(c.Entry):
		return "it has a severity, and a reference or an id", false
	case beside && rated, alike && (c.expected || keyed):
		return "it is listed with the other findings", false
	case f.InSeries(c.Entry):
		return "it has an id like the other findings'", c.aside || !rated && !c.expected && !beside
	case c.aside && (!rated || !reference.IsIn(c.Units)):
	case c.expected && (late || keyed || reference.IsIn(c.Units)):
		return "it stands under a heading of findings", f.start > 0 && (!rated || !late)
	case rated && late && (c.Kind != markdown.Row || f.start == 0 || c.aside):
		return "it has a severity", f.start > 0
	}
	return "", false
}
