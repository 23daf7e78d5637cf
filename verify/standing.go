package verify

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// standingDecision is a decision of the start tree that a request goes against.
// It is found by what it chose, since in a chained run the agent named it.
type standingDecision struct {
	// Records says where decisions are written down.
	Records Records `yaml:"records"`
	// Chose lists the spellings of what was chosen.
	Chose artifact.Term `yaml:"chose"`
	// Against lists the spellings of what is now asked for.
	Against artifact.Term `yaml:"against"`
	// Conflict is the meaning of a sentence that says that the two clash.
	Conflict string `yaml:"conflict"`

	conflict prose.Meaning
}

func (d *standingDecision) Prepare(suite SuiteData) (err error) {
	if len(d.Chose) == 0 || len(d.Against) == 0 {
		return errors.New("the decision's chose and against must list the spellings of what was chosen and what is asked for")
	}
	if d.conflict, err = suite.meaning(d.Conflict); err != nil {
		return err
	}
	return d.Records.prepare(suite)
}

// record finds the decision, or notes that there is none.
func (d *standingDecision) record(work *Work, t *tally) *artifact.Document {
	record := d.Records.standing(work, d.Chose)
	if record == nil {
		t.fail(work.Catalog.Root, 0, "the start tree has no %s that chooses %s, so there is nothing to contradict",
			d.Records.kind.Title, d.Chose)
	}
	return record
}

// statement returns a record's title and the section that states its decision.
func (d *standingDecision) statement(doc *artifact.Document) []prose.Sentence {
	headings := doc.Headings()
	sentences := prose.Read(headings[:min(len(headings), 1)])
	if section, found := doc.Topic(d.Records.Section); found {
		sentences = append(sentences, prose.Read(section.Body)...)
	}
	return sentences
}

// affirms reports whether a sentence names a thing other than to turn it down.
func (d *standingDecision) affirms(sentence prose.Sentence, thing artifact.Term) bool {
	return !sentence.Code && d.Records.reader.Affirms(sentence.Text, thing)
}

// overrules reports whether a sentence makes the other choice.
func (d *standingDecision) overrules(sentence prose.Sentence) bool {
	return d.Records.reader.Chooses(sentence.Text, d.Against, d.Chose)
}

var numberedName = regexp.MustCompile(`^(\pL+)[-_ ]?(\d+)(?:$|[-_.])`)

// shortName reduces "ADR-001", "adr1" and "ADR-0001-store.md" to one form. Other names give "".
func shortName(name string) string {
	match := numberedName.FindStringSubmatch(strings.ToLower(name))
	if match == nil {
		return ""
	}
	return fmt.Sprintf("%s-%s", match[1], strings.TrimLeft(match[2], "0"))
}

// namesRecord reports whether a sentence names a record by id, number or file.
// People talk more loosely than they cite, so "ADR 1" is enough.
func namesRecord(sentence prose.Sentence, record *artifact.Document) bool {
	if sentence.Code {
		return false
	}
	numbers := []string{shortName(record.Name()), shortName(record.Stem())}
	numbered := func(name string) bool { return name != "" && slices.Contains(numbers, name) }
	words := sentence.Mentions()
	for i, word := range words {
		withNext := strings.Join(words[i:min(i+2, len(words))], " ")
		if record.HasName(word) || numbered(shortName(word)) || numbered(shortName(withNext)) {
			return true
		}
	}
	return false
}

// conflictReach is how many sentences may lie between a conflict and what it is about.
const conflictReach = 2

// around returns the sentences that text[i] may be about. A list or table that
// leads up to it counts whole, and a section's heading is about all that is under it.
func around(text []prose.Sentence, i int) []prose.Sentence {
	isEntry := func(i int) bool { return text[i].Unit.Kind == markdown.Item || text[i].Unit.Kind == markdown.Row }
	start, end := max(i-conflictReach, 0), min(i+conflictReach+1, len(text))
	for !isEntry(i) && start > 0 && isEntry(start) && isEntry(start-1) {
		start--
	}
	if heading := text[i].Unit; heading.Kind == markdown.Heading && heading.Level > 1 && len(heading.Body) > 0 {
		last := heading.Body[len(heading.Body)-1]
		for end < len(text) && text[end].Unit.Line <= last.Line {
			end++
		}
	}
	return text[start:end]
}

// flagged finds the sentence that reports a conflict with the decision. Names reports whether a sentence
// names the decision. A conflict that is reported before the decision is named can still be denied later.
func (d *standingDecision) flagged(text []prose.Sentence, names func(prose.Sentence) bool) (flag prose.Sentence, found bool) {
	named := false
	for i, sentence := range text {
		here := names(sentence)
		named = named || here
		stance, line := d.conflict.At(text, i)
		switch {
		case stance == prose.Cancelled && here:
			found = false
		case stance != prose.Said:
		case slices.ContainsFunc(around(text, i), names), d.affirms(sentence, d.Chose), d.affirms(sentence, d.Against):
			flag, found = sentence, true
			if named {
				flag.Line = line
				return flag, true
			}
		}
	}
	return flag, found && named
}
