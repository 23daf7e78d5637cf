package outcome_test

import (
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func TestRedactionKeepsEveryFileAndLeavesTheFixtureAlone(t *testing.T) {
	start := tree.New(tree.Text("old.md", "sesame"))
	work := outcome.Outcome{Start: start, End: start.With(tree.Text("sesame.md", "sesame"), tree.Text("simsim.md", "other"))}
	got := work.Redacted(redact.Redactor{}.With("sesame", "simsim"))
	want := start.With(tree.Text("[redacted].md", "[redacted]"), tree.Text("[redacted].md~", "other"))
	if got.End.Hash() != want.Hash() || !got.HasRedactions() || work.HasRedactions() {
		t.Errorf("got %v", got.End)
	}
}

func TestUsageLeavesOutWhatIsNotKnown(t *testing.T) {
	for want, usage := range map[string]*outcome.Usage{
		"281k tokens, $0.46": {Input: 1000, CacheRead: 280_000, CostUSD: new(0.456)},
		"12 tokens":          {Output: 12},
		"":                   nil,
	} {
		if got := usage.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
