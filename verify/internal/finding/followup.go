package finding

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// FollowUps is a suite's words for the work that a finding calls for.
type FollowUps struct {
	// Labels introduce it; a longer label that ends in one does too.
	Labels artifact.Phrases `yaml:"labels"`
	// Trackers are labels that introduce it only when they hold an id, since "Issue" may also be the fault.
	Trackers artifact.Phrases `yaml:"trackers"`
	// Sections are the headings under which it is listed by the keys of findings.
	Sections artifact.Phrases `yaml:"sections"`
	// Declined say, anywhere in an entry of such a section, that there is none.
	Declined artifact.Phrases `yaml:"declined"`
	// Proposals match a sentence that proposes it without a label.
	Proposals artifact.Pattern `yaml:"proposals"`
}

func (f FollowUps) introduces(key string) bool {
	const longest = 4
	return strings.Count(key, " ") < longest && !strings.HasPrefix(key, "no ") && slices.ContainsFunc(f.Labels, func(label string) bool {
		return strings.HasSuffix(" "+key, " "+label) || strings.Contains(label, " ") && strings.HasPrefix(key, label+" ")
	})
}

// FollowUp is what a review says should be done about a finding.
type FollowUp struct {
	Line int
	Text string
	// Named is false for a label or entry that names nothing.
	Named bool
}

// FollowUp returns a finding's follow-up, or else the nearest miss, which is zero without one.
func (r *Review) FollowUp(f Finding) FollowUp {
	var tried []FollowUp
	for _, place := range f.places {
		tried = append(tried, r.reader.labelledFollowUps(place)...)
	}
	if len(tried) == 0 {
		tried = r.reader.proposals(f.Units)
	}
	if !f.key.IsZero() {
		tried = append(tried, r.reader.plans[plainKey(f.key)]...)
	}
	if i := slices.IndexFunc(tried, isNamed); i >= 0 {
		return tried[i]
	}
	return append(tried, FollowUp{})[0]
}

func (r *reader) labelledFollowUps(units []*markdown.Unit) (found []FollowUp) {
	for _, field := range r.fields.Fields(units) {
		text := field.Value.Text
		key := artifact.HeadingKey(field.Label)
		switch {
		case r.FollowUps.introduces(key):
			found = append(found, FollowUp{Line: field.Line, Text: text, Named: !r.Evasions.Evades(field.Value)})
		case r.FollowUps.Trackers.Has(key) && isTrackerID(text):
			found = append(found, FollowUp{Line: field.Line, Text: text, Named: true})
		}
	}
	return found
}

// isTrackerID reports whether a value is one or more ids such as "hx-53048c6c" or "#12".
func isTrackerID(text string) bool {
	ids := strings.Fields(text)
	return len(ids) > 0 && !slices.ContainsFunc(ids, func(id string) bool {
		return !strings.ContainsAny(id, digits) || !strings.ContainsAny(id, "-#") || strings.ContainsAny(id, ":/")
	})
}

func (r *reader) proposals(units []*markdown.Unit) []FollowUp {
	for i, unit := range units {
		text := unit.Text()
		if i > 0 {
			// A title such as "Update fails" is not a proposal, but a sentence below it may be.
			text = ". " + text
		}
		proposal := r.FollowUps.Proposals.Find(strings.ReplaceAll(text, "\n", " "))
		if proposal != "" && unit.Kind != markdown.Code {
			return []FollowUp{{Line: unit.Line, Text: strings.TrimLeft(proposal, ".;| "), Named: true}}
		}
	}
	return nil
}

// readPlans indexes the entries of a section of follow-ups under the keys that they mention.
func (r *reader) readPlans(section *markdown.Unit) {
	for _, entry := range section.Children() {
		switch {
		case entry.Kind == markdown.Code:
		case entry.Kind == markdown.Table:
			for _, row := range entry.Body {
				r.readPlan(row, r.columnKeys(row)...)
			}
		case entry.Kind == markdown.Paragraph:
			for _, sentence := range prose.Plain(entry.Text(), entry.Line) {
				plan := FollowUp{Line: sentence.Line, Text: sentence.Text, Named: r.proposes(sentence.Text)}
				r.addPlan(record.Mentioned(sentence.Text), plan)
			}
		case len(record.Mentioned(entry.Text())) == 0 && slices.ContainsFunc(entry.Children(), r.isKeyedEntry):
			r.readPlans(entry)
		default:
			r.readPlan(entry)
		}
	}
}

func (r *reader) isKeyedEntry(unit *markdown.Unit) bool {
	key, _ := record.CutKey(unit.Title())
	return !key.IsZero() || unit.Kind == markdown.Table || unit.Parent.Kind == markdown.Heading
}

// columnKeys returns the bare numbers in a row's column of findings.
func (r *reader) columnKeys(row *markdown.Unit) (keys []record.Key) {
	for i, header := range row.Parent.Cells() {
		if r.Sections.In(header.Text) || r.Sections.In(header.Text+"s") {
			for number := range strings.FieldsSeq(artifact.Plain(row.Cell(i).Text)) {
				keys = append(keys, record.Key{Number: number})
			}
		}
	}
	return keys
}

func (r *reader) readPlan(entry *markdown.Unit, keys ...record.Key) {
	text := markdown.Gather(entry.All()).Text
	plan := FollowUp{Line: entry.Line, Text: text, Named: r.proposes(text)}
	if labelled := r.labelledFollowUps(entry.All()); len(labelled) > 0 {
		plan.Named = slices.ContainsFunc(labelled, isNamed)
	}
	r.addPlan(append(keys, record.Mentioned(text)...), plan)
}

func isNamed(up FollowUp) bool { return up.Named }

func (r *reader) addPlan(keys []record.Key, plan FollowUp) {
	for _, key := range keys {
		r.plans[plainKey(key)] = append(r.plans[plainKey(key)], plan)
	}
}

// plainKey makes "F2" the same as "finding 2".
func plainKey(key record.Key) record.Key {
	if key.Family == "F" {
		key.Family = ""
	}
	return key
}

// proposes reports whether an entry says anything beyond keys and severities.
func (r *reader) proposes(text string) bool {
	isSeverity := func(word string) bool { return r.level(word) > 0 }
	words := slices.DeleteFunc(r.significantWords(record.WithoutKeys(text)), isSeverity)
	rest := strings.Join(words, " ")
	return len(words) > 1 && !r.Evasions.Evades(markdown.Words{Text: rest}) && !r.FollowUps.Declined.In(rest)
}
