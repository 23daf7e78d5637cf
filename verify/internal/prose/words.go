// Package prose reads English closely enough to tell whether a text says a
// given thing. It knows grammar; the things to look for are a suite's data.
package prose

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/english"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// word is a word or a mark of punctuation, in lower case.
type word struct {
	text string
	// marked is set for a word that stands alone in code or emphasis.
	marked bool
	// link is where the link that opens with the word leads.
	link string
	// from and to are its bytes in the passage.
	from, to int
}

// split cuts text into words. Contractions are spelt out, a path is its last
// element, and brackets and quotation marks are dropped.
func split(text string) (words []word) {
	for at := 0; at < len(text); {
		end := at + wordLength(text[at:])
		var parts []string
		if end > at && (text[at] != '.' || !strings.HasSuffix(text[:at], ".")) {
			parts = spell(strings.ToLower(text[at:end]))
		} else {
			r, size := utf8.DecodeRuneInString(text[at:])
			if r == '\n' && len(words) > 0 && !words[len(words)-1].isMark() && labelledLine.MatchString(text[at:]) {
				r = '.'
			}
			end, parts = at+size, strings.Fields(punctuation(r))
		}
		for _, part := range parts {
			words = append(words, word{text: part, from: at, to: end})
		}
		at = end
	}
	return words
}

// labelledLine matches a line such as "Next step: frame", which starts a sentence.
var labelledLine = lazy.MustCompile(`^\n\p{Lu}[\pL_ ]{1,30}:\s`)

// wordLength measures the word that text opens with: letters and digits, and
// the single marks that join them. A file's name may open with a dot.
func wordLength(text string) int {
	end := 0
	for i, r := range text {
		joins := i == end && i > 0 && strings.ContainsRune("-‐‑_./'’", r)
		leadingDot := i == 0 && r == '.'
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			end = i + utf8.RuneLen(r)
		} else if !joins && !leadingDot {
			break
		}
	}
	// A slash closes a folder's name.
	if end > 0 && strings.HasPrefix(text[end:], "/") {
		return end + 1
	}
	return end
}

func spell(text string) []string {
	for _, twin := range [][2]string{{"’", "'"}, {"‑", "-"}, {"‐", "-"}} {
		text = strings.ReplaceAll(text, twin[0], twin[1])
	}
	switch {
	case strings.HasSuffix(text, "/"):
		return []string{path.Base(text) + "/"}
	case strings.Contains(text, "/") && (path.Ext(text) != "" || strings.HasPrefix(text, ".")):
		return []string{path.Base(text)}
	case strings.Contains(text, "/"):
		return strings.Fields(strings.ReplaceAll(text, "/", " or "))
	}
	return expand(text)
}

func expand(text string) []string {
	switch text {
	case "can't", "cannot", "cant":
		return []string{"can", "not"}
	case "won't":
		return []string{"will", "not"}
	case "let's":
		return []string{"let", "us"}
	case "it's", "that's", "there's", "here's", "what's", "who's", "where's", "how's", "which's":
		return []string{strings.TrimSuffix(text, "'s"), "is"}
	case "dont", "doesnt", "didnt", "isnt", "havent":
		return []string{strings.TrimSuffix(text, "nt"), "not"}
	}
	if !strings.Contains(text, "'") {
		return []string{text}
	}
	for _, short := range [][2]string{{"n't", "not"}, {"'ll", "will"}, {"'ve", "have"}, {"'re", "are"}, {"'d", "would"}, {"'m", "am"}} {
		if stem, ok := strings.CutSuffix(text, short[0]); ok {
			return []string{stem, short[1]}
		}
	}
	return []string{strings.TrimSuffix(text, "'s")}
}

// punctuation gives the word that a mark stands for, or nothing.
func punctuation(r rune) string {
	switch r {
	case '.', '!', '…', '。':
		return "."
	case '?', '？':
		return "?"
	case ',', ';', ':':
		return string(r)
	case '—', '–', '-', '|', '=':
		return "-"
	case '→', '⇒', '➜':
		return "then"
	case '&', '+':
		return "and"
	case '❌', '✗', '✘':
		return "missing"
	case '≠':
		return "contradicts"
	}
	return ""
}

func (w word) endsSentence() bool { return w.text == "." || w.text == "?" }

func (w word) isMark() bool { return len(w.text) == 1 && strings.ContainsAny(w.text, ".?,;:-") }

// endsClause reports whether a clause ends at the word, or its sense is reversed.
func (w word) endsClause() bool {
	switch w.text {
	case "nothing", "without", "but", "because", "although", "though", "so", "since", "until", "unless", "whereas", "given":
		return true
	}
	return w.isMark() || slices.Contains(english.Negators(), w.text)
}

// isHedge reports whether the word denies what follows, or makes it a mere possibility.
func (w word) isHedge() bool {
	switch w.text {
	case "if", "whether", "once", "when", "until", "unless", "may", "might", "perhaps", "maybe", "hardly", "normally", "usually", "thought":
		return true
	}
	return english.IsNegation(w.text)
}
