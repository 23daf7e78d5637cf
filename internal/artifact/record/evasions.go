package record

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Evasions are the ways in which a field is filled in without naming anything.
type Evasions struct {
	// Whole are evasive when they are all that a value says.
	Whole artifact.Phrases `yaml:"whole"`
	// Opening are evasive when a short value begins with them.
	Opening artifact.Phrases `yaml:"opening"`
	// Hedges are evasive anywhere in a short value that holds no code and no number.
	Hedges artifact.Phrases `yaml:"hedges"`
	// Nothing void the clause that they open, whatever remark follows: "none (see a.go)".
	Nothing artifact.Phrases `yaml:"nothing"`
	// Pointers send the reader elsewhere. A few words that open with one are
	// evasive, and a document that follows one is not named.
	Pointers artifact.Phrases `yaml:"pointers"`
	// Exclusions rule out what follows them in a clause or bracket: "except a.go".
	Exclusions artifact.Phrases `yaml:"exclusions"`
	// Doubts make a verdict unsure when they stand in the first clause of a value that holds no code.
	Doubts artifact.Phrases `yaml:"doubts"`
}

// Evades reports whether a value names nothing. One line that does is enough.
func (e Evasions) Evades(value markdown.Words) bool {
	const short = 10
	if artifact.IsBlank(value.Text) {
		return true
	}
	code := slices.ContainsFunc(value.Literals(), func(literal string) bool { return !tree.IsMarkdown(literal) })
	for line := range strings.Lines(value.Text) {
		line = strings.TrimRight(strings.TrimSpace(line), ".;,")
		brief := len(strings.Fields(line)) <= short
		exact := len(value.Literals()) > 0 || strings.ContainsAny(line, digits)
		switch {
		case artifact.IsBlank(line), prompt.MatchString(line), e.Whole.Has(line), !code && e.onlyPoints(line):
		case brief && (e.Opening.Opens(line) || !exact && e.Hedges.In(line)):
		case brief && !code && !slices.ContainsFunc(clauses(markdown.Words{Text: line}), e.isSaid):
		default:
			return false
		}
	}
	return true
}

// IsUnclear reports whether what Evades says of a value is a guess. It is for a value with words of its own
// that was refused for a hedge alone, and for one that was accepted with an evasive phrase or no word of its own.
func (e Evasions) IsUnclear(value markdown.Words) bool {
	const few = 5
	text, own := value.Text, e.ownWords(value.Text)
	if e.Evades(value) {
		unhedged := e
		unhedged.Hedges = nil
		return own > 3 && !unhedged.Evades(value)
	}
	opening, _, _ := strings.Cut(clauses(value)[0].Text, ", ")
	// "A later rating replaces the first" puts nothing off.
	opening = subjectStart.ReplaceAllString(opening, "")
	vague := own == 0 || own <= few && e.Hedges.In(text) || e.Pointers.Opens(text) || e.Doubts.In(opening)
	return e.Opening.Opens(text) || vague && len(value.Literals()) == 0
}

// ownWords counts the words of a text that no evasion is made of.
func (e Evasions) ownWords(text string) (count int) {
	evasive := strings.Fields(strings.Join(slices.Concat(e.Whole, e.Opening, e.Hedges, e.Doubts), " "))
	for word := range strings.FieldsSeq(artifact.Plain(text)) {
		if !slices.Contains(evasive, word) && !functionWord.MatchString(word) {
			count++
		}
	}
	return count
}

const digits = "0123456789"

// onlyPoints reports whether a line is no more than "see WI-1".
func (e Evasions) onlyPoints(line string) bool {
	const few = 6
	return len(strings.Fields(line)) <= few && e.Pointers.Opens(line) && !strings.ContainsAny(WithoutKeys(line), digits+",;")
}

var (
	subjectStart = lazy.MustCompile(`(?i)^(?:a|the) \pL+ `)
	functionWord = lazy.MustCompile(`^(?:a|an|the|and|or|is|are|be|been|has|have|` +
		`it|its|this|that|all|we|when|fully|of|in|on|item|slice|step)$`)
	prompt = lazy.MustCompile(`^(?:\[.*\]|<.*>)$`)
	// remark begins what follows the head of a clause.
	remark = lazy.MustCompile(`[(,:—–]| - `)
	// token is a bracket, or a word outside one. Code is masked first, and so is one word.
	token = lazy.MustCompile(`[()]|[^\s()]+`)
	// clauseMark is a bracket, or the end of a clause.
	clauseMark = lazy.MustCompile(`[();\n]|\. `)
)

// Meant returns a value without the files and commands that it only mentions: those
// that it rules out, the documents that it points at, and its remarks on "none".
func (e Evasions) Meant(value markdown.Words) markdown.Words {
	var kept []markdown.Words
	for _, clause := range clauses(value) {
		if e.isSaid(clause) {
			kept = append(kept, e.owned(clause)...)
		}
	}
	return markdown.Join(kept, "")
}

// clauses divides words after each line, sentence and semicolon that is outside code and brackets.
func clauses(words markdown.Words) []markdown.Words {
	var all []markdown.Words
	text := unbroken(words)
	start, depth := 0, 0
	for _, at := range clauseMark.FindAllStringIndex(text, -1) {
		mark := text[at[0]]
		switch {
		case mark == '(':
			depth++
		case mark == ')':
			depth = max(0, depth-1)
		case depth == 0:
			all = append(all, words.Slice(start, at[1]))
			start = at[1]
			for len(words.Spans) > 0 && words.Spans[0].End <= start {
				words.Spans = words.Spans[1:] // or each clause would pass over them all again
			}
		}
	}
	if start < len(text) {
		all = append(all, words.Slice(start, len(text)))
	}
	return all
}

// unbroken is the text with each stretch of code made one word.
func unbroken(words markdown.Words) string {
	text := []byte(words.Text)
	for _, span := range words.Spans {
		if span.Style == markdown.Literal {
			copy(text[span.Start:], strings.Repeat("x", span.End-span.Start))
		}
	}
	return string(text)
}

func (e Evasions) isSaid(clause markdown.Words) bool {
	return !e.Nothing.Has(remark.Split(unbroken(clause), 2)[0])
}

// owned returns the parts of a clause that no exclusion or pointer governs. Each governs to the end of its bracket.
func (e Evasions) owned(clause markdown.Words) []markdown.Words {
	const lookBack = 4
	type scope struct{ excluded, pointed bool }
	var parts []markdown.Words
	var recent []string
	text, scopes, from := unbroken(clause), []scope{{}}, 0
	for _, at := range token.FindAllStringIndex(text, -1) {
		word, in := text[at[0]:at[1]], &scopes[len(scopes)-1]
		switch {
		case word == "(":
			scopes = append(scopes, *in)
		case word == ")":
			scopes, recent = scopes[:max(1, len(scopes)-1)], nil
		case in.excluded, in.pointed && isDocument(clause.Slice(at[0], at[1])):
			// The space between two words of a link would still name its target.
			if strings.TrimSpace(text[from:at[0]]) != "" {
				parts = append(parts, clause.Slice(from, at[0]))
			}
			from = at[1]
		default:
			// A path such as except/a.go is no phrase.
			recent = append(recent[max(0, len(recent)-lookBack+1):], word)
			if strings.ContainsAny(strings.TrimRight(word, "."), "./") {
				recent = nil
			}
			phrase := strings.Join(recent, " ")
			in.excluded, in.pointed = e.Exclusions.In(phrase), in.pointed || e.Pointers.In(phrase)
		}
	}
	return append(parts, clause.Slice(from, len(text)))
}

// isDocument reports whether a word is, or links to, a markdown file or a place in one.
func isDocument(word markdown.Words) bool {
	for name := range strings.FieldsSeq(word.WithTargets()) {
		name, _, _ = strings.Cut(name, "#")
		name, _, _ = strings.Cut(name, ":")
		if tree.IsMarkdown(strings.TrimRight(name, ".,;'\"")) {
			return true
		}
	}
	return false
}
