package outcome_test

import (
	"fmt"
	"strings"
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

func TestRedactionCoversEveryField(t *testing.T) {
	const secret = "hunter2-9f8e7d"
	work := outcome.Outcome{
		Start: tree.New(tree.Text("start-"+secret, secret)),
		End: tree.New(
			tree.Text(secret, secret), tree.Text("[redacted]", "not replaced"), tree.File{Path: "link", Kind: tree.Link, Data: secret},
		),
		Events:   []outcome.Event{{ID: secret, Text: secret, Tool: secret, Target: secret}},
		Commands: []outcome.CommandResult{{Output: secret}},
		Reply:    secret, Transcript: secret, Setup: outcome.Setup{Model: secret}, Failure: outcome.Fail(outcome.Crash, secret),
	}
	got := work.RedactedExcept(redact.Redactor{}.With(secret), tree.Tree{})
	if text := fmt.Sprintf("%+v", got); strings.Contains(text, secret) || got.End.Len() != 3 {
		t.Errorf("got %s", text)
	}
	if work.Events[0].Text != secret || work.Commands[0].Output != secret || work.Failure.Detail != secret {
		t.Errorf("the original was changed: %+v", work)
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
