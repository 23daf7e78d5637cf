package score

import (
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
)

// Summary is a run as one line of the history.
type Summary struct {
	ID      string          `json:"id"`
	Created time.Time       `json:"created,omitzero"`
	Status  verdict.Verdict `json:"status"`
	Columns []Column        `json:"runtimes"`
	Counts  Counts          `json:"counts"`
	Usage   *outcome.Usage  `json:"usage"`
	Unsure  int             `json:"unsure_cells,omitempty"`
	Label   string          `json:"label,omitempty"`
	// Triggers is empty for a run without trigger cases.
	Triggers []Triggering `json:"triggers,omitempty"`
	// Skill is nil for a run that had none.
	Skill *skill.Version `json:"skill,omitempty"`
	// Fault says why the run cannot be read.
	Fault string `json:"fault,omitempty"`
}

// Summaries returns a summary of each run, from the store's index where that is current.
func Summaries(store *recordings.Store, ids []string) []Summary {
	// A run with a file that cannot be read is not cached, since the failure may not last.
	return recordings.Indexed(store, ids, func(id string) (Summary, bool) {
		recording, err := store.Open(id)
		if err != nil {
			return Summary{ID: id, Status: verdict.Incomplete, Columns: []Column{}, Counts: Counts{}, Fault: err.Error()}, false
		}
		card := Of(recording)
		summary := Summary{
			ID: id, Created: recording.Created, Status: card.Verdict(), Columns: card.Columns, Counts: card.Counts,
			Usage: card.Usage, Unsure: card.Unsure, Label: recording.Label, Triggers: card.Triggers,
		}
		if recording.Skill != nil {
			summary.Skill = &recording.Skill.Version
		}
		return summary, !card.hasUnreadable
	})
}

// Filter chooses runs. The zero value chooses all.
type Filter struct {
	// Text must stand, in any case, in the run's id, its label, its skill's name or hash, or a runtime's name.
	Text string
	// Label must stand in the label alone, and Runtime must be one of the run's.
	Label, Runtime string
	// Real hides the runs that have only controls and rehearsals.
	Real bool
}

// Takes reports whether the filter chooses a run. One that cannot be read is never hidden.
func (f Filter) Takes(s Summary) bool {
	holds := func(text, part string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(part)) }
	words := []string{s.ID, s.Label}
	if s.Skill != nil {
		words = append(words, s.Skill.String(), s.Skill.Hash)
	}
	hasRuntime, isReal := f.Runtime == "", !f.Real
	for _, column := range s.Columns {
		words = append(words, column.Label())
		hasRuntime = hasRuntime || column.Runtime == f.Runtime
		isReal = isReal || column.Source == agent.FromAgent || column.Source == agent.FromPerson
	}
	return s.Fault != "" || hasRuntime && isReal && holds(s.Label, f.Label) && holds(strings.Join(words, "\n"), f.Text)
}
