package finding

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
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
	// Doubt says why Named is a guess, if it is one.
	Doubt string
}

// FollowUp returns a finding's surest follow-up, or else the nearest miss, which is zero without one.
func (r *Review) FollowUp(f Finding) FollowUp {
	var tried []FollowUp
	for _, place := range f.places {
		tried = append(tried, r.reader.labelledFollowUps(slices.DeleteFunc(slices.Clone(place.Units), r.reader.isListedPlan))...)
	}
	if len(tried) == 0 {
		tried = r.reader.proposals(f.Units)
	}
	for i, up := range tried {
		// "See FU-2" is as good as what stands under FU-2.
		keys := record.Mentioned(up.Text)
		rest := artifact.Plain(record.WithoutKeys(up.Text))
		if len(keys) == 1 && (rest == "" || rest == "see") && r.reader.plans[plainKey(keys[0])] == nil {
			tried[i].Doubt = "a follow-up is only an id, under which the review lists nothing"
		}
	}
	tried = append(tried, r.reader.plans[f.key]...)
	for _, fits := range []func(FollowUp) bool{func(up FollowUp) bool { return up.Named && up.Doubt == "" }, isNamed} {
		if i := slices.IndexFunc(tried, fits); i >= 0 {
			return tried[i]
		}
	}
	return append(tried, FollowUp{})[0]
}

const mayEvade = "a follow-up may or may not be an evasion"

func isNamed(up FollowUp) bool { return up.Named }

func (r *reader) labelledFollowUps(units []*markdown.Unit) (found []FollowUp) {
	for _, field := range r.fields.Fields(units) {
		key := artifact.HeadingKey(field.Label)
		up := FollowUp{Line: field.Line, Text: field.Value.Text, Named: !r.Evasions.Evades(field.Value)}
		if r.Evasions.IsUnclear(field.Value) {
			up.Doubt = mayEvade
		}
		if r.FollowUps.introduces(key) || r.FollowUps.Trackers.Has(key) && trackerID.MatchString(up.Text) {
			found = append(found, up)
		}
	}
	return found
}

var (
	// trackerID is such as "hx-53048c6c" or "#12".
	trackerID  = lazy.MustCompile(`^(?:\w*[-#]\w*\d\w*[, ]*)+$`)
	bareNumber = lazy.MustCompile(`(^|[ ,])(\d)`)
	clauseEnd  = lazy.MustCompile(`[;:()|—\n]|\. `)
)

func (r *reader) proposals(units []*markdown.Unit) []FollowUp {
	for _, unit := range units {
		text := strings.ReplaceAll(unit.Text(), "\n", " ")
		// A heading such as "Update fails" is no proposal, but an item or a sentence may be.
		if unit.Kind != markdown.Heading {
			text = ". " + text
		}
		proposal := strings.TrimLeft(r.FollowUps.Proposals.Find(text), ".;|— ")
		if proposal != "" && unit.Kind != markdown.Code {
			return []FollowUp{{Line: unit.Line, Text: proposal, Named: true, Doubt: "a follow-up has no label"}}
		}
	}
	return nil
}

// isListedPlan reports whether an item opens with a finding's key, under a label such as "Follow-up:".
func (r *reader) isListedPlan(unit *markdown.Unit) bool {
	if unit.Lead == nil || !r.FollowUps.introduces(artifact.HeadingKey(unit.Lead.Text())) {
		return false
	}
	key, _ := record.CutKey(unit.Title())
	return unit.Kind == markdown.Table || r.families[key.Family] && key.Family != ""
}

// readPlans indexes the entries of a section of follow-ups under the keys that they mention.
func (r *reader) readPlans(entries []*markdown.Unit) {
	for _, entry := range entries {
		gathers := len(record.Mentioned(entry.Text())) == 0 && entry.Kind == markdown.Heading
		switch {
		case entry.Kind == markdown.Code:
		case entry.Kind == markdown.Table, gathers:
			r.readPlans(entry.Children())
		default:
			r.readPlan(entry)
		}
	}
}

// readPlan gives an entry to the first findings that it names. That it also serves those which it names later is a guess.
func (r *reader) readPlan(entry *markdown.Unit) {
	text := markdown.Gather(entry.All()).Text
	plan := FollowUp{Line: entry.Line, Text: text, Named: r.proposes(text)}
	labelled := r.labelledFollowUps(entry.All())
	switch {
	case len(labelled) > 0:
		plan.Named, plan.Doubt = slices.ContainsFunc(labelled, isNamed), labelled[0].Doubt
	case entry.Kind == markdown.Paragraph && !record.HasKey(entry):
		plan.Doubt = "a finding's follow-up is read from prose"
	case plan.Named && r.Evasions.IsUnclear(markdown.Words{Text: text[strings.Index(text, ":")+1:]}):
		plan.Doubt = mayEvade
	}
	if entry.Kind == markdown.Row {
		column := entry.Parent.Column(func(header string) bool { return r.Sections.In(header) || r.Sections.In(header+"s") })
		text = bareNumber.ReplaceAllString(entry.Cell(column).Text, "$1#$2") + " | " + text
	}
	named := map[string]bool{}
	for _, clause := range clauseEnd.Split(text, -1) {
		keys := record.Mentioned(clause)
		for _, key := range keys {
			own := plan
			if named[key.Family] {
				own.Doubt = "a finding is only mentioned in another's follow-up"
			}
			r.plans[plainKey(key)] = append(r.plans[plainKey(key)], own)
		}
		for _, key := range keys {
			named[key.Family] = true
		}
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
