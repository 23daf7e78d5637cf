package tapes

import (
	"os"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// workspacePath matches where a sweep keeps a cell's workspace and its scratch folder.
var workspacePath = lazy.MustCompile(`(?:/[^\s/"'` + "`" + `]+)*/helix-bench-\d{8}-\d{6}-[\w-]+/(project|scratch)\b`)

// Exported returns a recorded cell that is safe to publish. It has no secrets, no paths of
// this machine in its messages, and no tool results, which may quote the skill.
func Exported(b *bench.Bench, recording *recordings.Recording, cell recordings.Cell) (recordings.Export, error) {
	exported, err := recording.Export(cell)
	home, _ := os.UserHomeDir()
	hidePaths := func(text string) string {
		text = workspacePath.ReplaceAllString(text, "/$1")
		if len(home) > 1 {
			text = strings.ReplaceAll(text, home+"/", "~/")
		}
		return text
	}
	exported.Work = exported.Redacted(b.Secrets)
	exported.Reply = hidePaths(exported.Reply)
	for i := range exported.Earlier {
		exported.Earlier[i].Reply = hidePaths(exported.Earlier[i].Reply)
	}
	if exported.Grading != nil {
		for i, check := range exported.Grading.Checks {
			exported.Grading.Checks[i] = withText(check, func(text string) string { return hidePaths(b.Secrets.Text(text)) })
		}
	}
	keepsEvents := showsEvents(exported)
	exported.Events = slices.DeleteFunc(exported.Events, func(event outcome.Event) bool { return event.Kind == outcome.Note || !keepsEvents })
	for i := range exported.Events {
		event := &exported.Events[i]
		if event.Kind == outcome.Result && !event.Failed {
			event.Text = ""
		}
		event.Text, event.Target = hidePaths(event.Text), hidePaths(event.Target)
		event.Tokens = 0
	}
	return exported, err
}

// withText returns a copy of a check with all of its free text passed through clean.
func withText(check verify.Result, clean func(string) string) verify.Result {
	check.Doubt = clean(check.Doubt)
	check.Evidence, check.Deviations = slices.Clone(check.Evidence), slices.Clone(check.Deviations)
	for i, evidence := range check.Evidence {
		check.Evidence[i] = verify.Evidence{Path: clean(evidence.Path), Line: evidence.Line, Text: clean(evidence.Text)}
	}
	for i, deviation := range check.Deviations {
		check.Deviations[i] = clean(deviation)
	}
	if check.Ruling != nil {
		check.Ruling = new(*check.Ruling)
		check.Ruling.Note = clean(check.Ruling.Note)
	}
	if check.Judgement != nil {
		check.Judgement = new(*check.Judgement)
		check.Judgement.Reason, check.Judgement.Quotation = clean(check.Judgement.Reason), clean(check.Judgement.Quotation)
	}
	return check
}
