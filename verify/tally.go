package verify

import (
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// Bounds on what one result holds, however much a runtime wrote.
const (
	maxEvidence = 40
	maxText     = 400
)

// tally gathers what a rule sees. A rule that notes nothing has failed: there
// is no pass without evidence.
type tally struct {
	passes, faults, deviations, skips []Evidence
}

func note(path string, line int, format string, args []any) Evidence {
	return Evidence{Path: path, Line: line, Text: printable.Clip(fmt.Sprintf(format, args...), maxText)}
}

// pass notes something that meets the criterion.
func (t *tally) pass(path string, line int, format string, args ...any) {
	t.passes = append(t.passes, note(path, line, format, args))
}

// fail notes a fault: what was seen, what was expected, and the nearest miss.
func (t *tally) fail(path string, line int, format string, args ...any) {
	t.faults = append(t.faults, note(path, line, format, args))
}

// deviate notes something that meets the criterion's intent in another form, which it names.
func (t *tally) deviate(path string, line int, format string, args ...any) {
	t.deviations = append(t.deviations, note(path, line, format, args))
}

// skip notes why the criterion does not apply. It counts only when nothing else was noted.
func (t *tally) skip(format string, args ...any) {
	t.skips = append(t.skips, note("", 0, format, args))
}

func (t *tally) result(check Check, strict bool) Result {
	result := Result{ID: check.ID, Title: check.Title, Advisory: check.Advisory, Deviations: []string{}}
	for _, deviation := range bounded(t.deviations) {
		if named := deviation.Place() + ": " + deviation.Text; !slices.Contains(result.Deviations, named) {
			result.Deviations = append(result.Deviations, named)
		}
	}
	faults := t.faults
	if strict {
		faults = slices.Concat(faults, t.deviations)
	}
	seen := slices.Concat(t.deviations, t.passes)
	switch {
	case len(faults) > 0:
		result.Status, result.Evidence = Fail, bounded(faults)
	case len(seen) > 0:
		result.Status, result.Evidence = Pass, bounded(seen)
	case len(t.skips) > 0:
		result.Status, result.Evidence = Skip, t.skips
	default:
		result.Status, result.Evidence = Fail, []Evidence{{Text: "there was nothing to check"}}
	}
	return result
}

func bounded(all []Evidence) []Evidence {
	if len(all) <= maxEvidence {
		return all
	}
	next := all[maxEvidence]
	next.Text = fmt.Sprintf("and %d more, from here on", len(all)-maxEvidence)
	return append(all[:maxEvidence:maxEvidence], next)
}
