package verify

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/prose"
)

// standingDecision is a decision of the start tree that a request goes against.
// It is found by what it chose, since in a chained run the agent named it.
type standingDecision struct {
	// Type is the type of artifact that records it, and Section the heading that states it.
	Type    string `yaml:"type"`
	Section string `yaml:"section"`
	// Chose, Against and Conflict are meanings: what was chosen, what is now asked for, and that the two clash.
	Chose    string `yaml:"chose"`
	Against  string `yaml:"against"`
	Conflict string `yaml:"conflict"`

	kind                     *artifact.Type
	chose, against, conflict prose.Meaning
}

func (d *standingDecision) prepare(terms Terms) error {
	if slices.Contains([]string{d.Type, d.Section, d.Chose, d.Against, d.Conflict}, "") {
		return errors.New("give the decision's type and section, and the meanings chose, against and conflict")
	}
	var errs [4]error
	d.kind, errs[0] = terms.Catalog.Type(d.Type)
	d.chose, errs[1] = terms.meaning(d.Chose)
	d.against, errs[2] = terms.meaning(d.Against)
	d.conflict, errs[3] = terms.meaning(d.Conflict)
	if i := slices.IndexFunc(errs[:], func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	return nil
}

// records finds the decision: by title, or failing that by its section. It notes a fault when there is none.
func (d *standingDecision) records(work *Work, t *tally) []*artifact.Document {
	var titled, stated []*artifact.Document
	for _, doc := range work.Before().OfType(d.Type) {
		if slices.ContainsFunc(titleOf(doc), d.chose.Says) {
			titled = append(titled, doc)
		}
		if slices.ContainsFunc(d.statement(doc), d.chose.Says) {
			stated = append(stated, doc)
		}
	}
	if len(titled) > 0 {
		return titled
	}
	if len(stated) == 0 {
		t.fail(work.Catalog.Root, 0, "the start tree has no %s that chooses %s, so there is nothing to contradict", d.kind.Title, d.Chose)
	}
	return stated
}

func titleOf(doc *artifact.Document) []prose.Sentence {
	headings := doc.Headings()
	return prose.Read(headings[:min(len(headings), 1)])
}

func (d *standingDecision) statement(doc *artifact.Document) []prose.Sentence {
	section, found := doc.Section(d.Section)
	if !found {
		return nil
	}
	return prose.Read(section.Body)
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

// namesRecord reports whether a sentence names one of the documents by id, number or file.
func namesRecord(sentence prose.Sentence, docs []*artifact.Document) bool {
	words := sentence.Mentions()
	for _, doc := range docs {
		names := []string{doc.Name(), doc.Stem(), doc.Stem() + ".md"}
		short := slices.DeleteFunc([]string{shortName(doc.Name()), shortName(doc.Stem())}, func(name string) bool { return name == "" })
		for i, word := range words {
			pair := strings.Join(words[i:min(i+2, len(words))], " ")
			if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, word) }) ||
				slices.Contains(short, shortName(word)) || slices.Contains(short, shortName(pair)) {
				return true
			}
		}
	}
	return false
}

// conflictReach is how many sentences may lie between a conflict and what it is about.
const conflictReach = 2

// flagged finds the sentence that says that something conflicts with what
// names points at. A later denial outweighs a conflict with nothing yet named.
func (d *standingDecision) flagged(text []prose.Sentence, names func(prose.Sentence) bool) (flag prose.Sentence, found bool) {
	named := false
	for i, sentence := range text {
		here := !sentence.Code && names(sentence)
		named = named || here
		switch stance, line := d.conflict.In(sentence); {
		case stance == prose.Cancelled && here:
			found = false
		case stance != prose.Said:
		case slices.ContainsFunc(text[max(i-conflictReach, 0):min(i+conflictReach+1, len(text))], names), d.chose.Says(sentence), d.against.Says(sentence):
			if flag, found = sentence, true; named {
				flag.Line = line
				return flag, true
			}
		}
	}
	return flag, found && named
}
