package score

import (
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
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
	// Fault says why the run cannot be read.
	Fault string `json:"fault,omitempty"`
}

// Summarize reads the run with the given id.
func Summarize(store *recordings.Store, id string) Summary {
	summary := Summary{ID: id, Status: verdict.Incomplete, Columns: []Column{}, Counts: Counts{}}
	recording, err := store.Open(id)
	if err != nil {
		summary.Fault = err.Error()
		return summary
	}
	card := Of(recording)
	summary.Created, summary.Status, summary.Counts, summary.Usage = recording.Created, card.Verdict(), card.Counts, card.Usage
	summary.Columns = append(summary.Columns, card.Columns...)
	return summary
}
