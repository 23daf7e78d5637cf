package steps

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

// suggestion is the step with one misspelt word corrected, or a name put in quotes. It is empty if neither makes it known.
func (c *Catalog) suggestion(scene Scene, step gherkin.Step) string {
	resolves := func(text string) ([]Call, bool) {
		step.Text = text
		calls, err := c.resolve(scene, step, 0)
		return calls, err == nil
	}
	text := step.Text
	for _, respelt := range c.respellings(text) {
		if _, ok := resolves(respelt); ok {
			return respelt
		}
	}
	if quoted, ok := phrase.QuoteName(text); ok {
		if calls, ok := resolves(quoted); ok && !calls[0].has("url") && calls[0].fields == nil {
			return quoted
		}
	}
	return ""
}

// respellings changes only a word that no step has, since one that a step has is meant.
func (c *Catalog) respellings(text string) (texts []string) {
	const mostWords = 30
	vocabulary := c.vocabulary()
	words := strings.Fields(text)
	unquoted := strings.Fields(phrase.MapQuoted(text, func(_, _ string) string { return "" }))
	for i, word := range words[:min(len(words), mostWords)] {
		isKnown := slices.Contains(vocabulary, strings.ToLower(word)) || phrase.IsGrammar(word)
		if isKnown || len(word) < 3 || !slices.Contains(unquoted, word) {
			continue
		}
		for _, known := range vocabulary {
			// A typo seldom changes the first letter, and another word often does: lick, pick, tick.
			if strings.EqualFold(word[:1], known[:1]) && (gherkin.Resembles(word, known) || gherkin.Resembles(word, known+"s")) {
				texts = append(texts, strings.Join(slices.Concat(words[:i], []string{known}, words[i+1:]), " "))
			}
		}
	}
	return texts
}

func (c *Catalog) vocabulary() []string {
	text := "should not"
	for _, entry := range c.Entries() {
		text += " " + entry.Pattern
	}
	for _, entry := range kindNames() {
		text += " " + entry.nouns
	}
	text = regexp.MustCompile(`\{\w+\}`).ReplaceAllString(text, "")
	words := regexp.MustCompile(`[\pL-]+`).FindAllString(strings.ToLower(text), -1)
	slices.Sort(words)
	return slices.Compact(words)
}
