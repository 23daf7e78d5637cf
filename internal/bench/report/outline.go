package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
)

// maxLines bounds each list of evidence or differences; JSON holds them all.
const maxLines = 8

// Outline is the content of a report for people, in no particular format.
type Outline struct {
	Title    string
	Facts    []string
	Tables   []grid
	Findings []entry
	Notes    []string
	// Hints follow the notes.
	Hints   []hint.Hint
	Verdict entry
	// command prints this report.
	command hint.Hint
}

// PublishedNotes are the notes and the hints, with no local path.
func (o Outline) PublishedNotes() []string { return o.withHints(hint.Flags{}).Notes }

// withHints is a copy in which each hint is text, with the given flags.
func (o Outline) withHints(flags hint.Flags) Outline {
	o.Notes = slices.Clone(o.Notes)
	for _, h := range o.Hints {
		o.Notes = append(o.Notes, flags.Show(h))
	}
	o.Hints, o.Findings = nil, withHints(o.Findings, flags)
	return o
}

func withHints(entries []entry, flags hint.Flags) []entry {
	entries = slices.Clone(entries)
	for i, e := range entries {
		entries[i] = entry{Status: e.Status, Indent: e.Indent, Text: e.Text + flags.Show(e.Hint), Below: withHints(e.Below, flags)}
	}
	return entries
}

// grid is a table whose first row is its header.
type grid [][]entry

func textRow(texts ...string) []entry {
	row := make([]entry, len(texts))
	for i, text := range texts {
		row[i].Text = text
	}
	return row
}

// entry is a line with the lines that belong under it. Its text is untrusted, and not yet escaped.
type entry struct {
	// Status is empty for a line that has no mark.
	Status recordings.Status
	// Indent is drawn before the text, such as the branch of a tree.
	Indent string
	Text   string
	// Hint ends the line of a finding.
	Hint  hint.Hint
	Below []entry
}

func (e *entry) add(lines ...string) { e.Below = append(e.Below, textRow(lines...)...) }

func runFacts(run recordings.Run) []string {
	facts := []string{fmt.Sprintf("suite %s %.7s", run.Suite.Name, run.Suite.Hash)}
	add := func(applies bool, fact string) {
		if applies {
			facts = append(facts, fact)
		}
	}
	if run.Skill != nil {
		facts = append(facts, "skill "+run.Skill.String())
	}
	add(run.Label != "", "“"+run.Label+"”")
	add(run.Plan.Trials > 1, figure.Count(run.Plan.Trials, "trial"))
	add(run.Plan.Strict, "strict")
	add(run.Plan.Chain, "chained")
	add(run.Shard.Of > 0, "shard "+run.Shard.String())
	add(run.Regrades != "", "regrades "+run.Regrades)
	add(len(run.Merges) > 0, "merged from "+figure.Count(len(run.Merges), "shard"))
	return facts
}

func joinFacts(facts []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(facts), func(fact string) bool { return fact == "" }), " · ")
}

func scenarioLabel(run recordings.Run, id string) string {
	info, _ := run.Suite.Scenario(id)
	return info.Label()
}

func prefixed(prefix string, texts []string) (lines []string) {
	for _, text := range texts {
		lines = append(lines, prefix+text)
	}
	return lines
}

func bounded(lines []string) []entry { return boundedTo(maxLines, lines) }

func boundedTo(most int, lines []string) []entry {
	if len(lines) <= most {
		return textRow(lines...)
	}
	return append(textRow(lines[:most]...), entry{Text: fmt.Sprintf("and %d more (--json lists them)", len(lines)-most)})
}

func verdictEntry(result verdict.Verdict, text string) entry {
	switch result {
	case verdict.Passed:
		return entry{Status: recordings.Pass, Text: "Passed: " + text}
	case verdict.Failed:
		return entry{Status: recordings.Fail, Text: "Failed: " + text}
	}
	return entry{Status: recordings.Error, Text: "Incomplete: " + text}
}
