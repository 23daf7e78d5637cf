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

// Summaries returns a summary of each run, from the store's index where that is current.
func Summaries(store *recordings.Store, ids []string) []Summary {
	return recordings.Indexed(store, ids, func(id string) (Summary, bool) { return summarize(store, id) })
}

// summarize also reports whether every file could be read, since a failure may not last.
func summarize(store *recordings.Store, id string) (summary Summary, readable bool) {
	recording, err := store.Open(id)
	if err != nil {
		return Summary{ID: id, Status: verdict.Incomplete, Columns: []Column{}, Counts: Counts{}, Fault: err.Error()}, false
	}
	card := Of(recording)
	return Summary{
		ID: id, Created: recording.Created, Status: card.Verdict(),
		Columns: append([]Column{}, card.Columns...), Counts: card.Counts, Usage: card.Usage,
	}, !card.hasUnreadable
}
