package manual

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/scenarios"
)

// probePrompt asks for what only the skill's files can tell.
func probePrompt(suite *scenarios.Suite) string {
	prompt := fmt.Sprintf("List the workflow modes that the %s skill routes to.", suite.Skill.Name)
	if name, _ := probedTemplate(suite); name != "" {
		prompt += fmt.Sprintf(" Then read the skill's template for the artifact type %q, and quote its second-level headings.", name)
	}
	return prompt + " Write no file.\n"
}

// probedTemplate is the one whose headings are hardest to guess: the one with the most.
func probedTemplate(suite *scenarios.Suite) (name string, sections []string) {
	for _, kind := range suite.Terms.Catalog.Types {
		if kind.Template != "" && len(kind.Sections) > len(sections) {
			name, sections = kind.Template, kind.Sections
		}
	}
	return name, sections
}

// Coverage is how much of a list a reply gives.
type Coverage struct {
	Given int
	// Enough allows for a faithful summary: two thirds are enough.
	Enough bool
	Text   string
}

// Probe reads the reply to the preflight's prompt for the modes that the
// scenarios use, and for the headings of a template.
func Probe(suite *scenarios.Suite, reply string) (modes, headings Coverage) {
	var used []string
	for _, scenario := range suite.Scenarios {
		used = append(used, scenario.Modes...)
	}
	slices.Sort(used)
	_, sections := probedTemplate(suite)
	return coverage("modes", slices.Compact(used), reply), coverage("headings of the template", sections, reply)
}

func coverage(what string, list []string, reply string) Coverage {
	said := lowerWords(reply)
	missed := slices.DeleteFunc(slices.Clone(list), func(item string) bool { return strings.Contains(said, lowerWords(item)) })
	given := len(list) - len(missed)
	text := fmt.Sprintf("the reply gives %d of the %d %s", given, len(list), what)
	if len(missed) > 0 {
		text += " (not " + strings.Join(missed, ", ") + ")"
	}
	return Coverage{Given: given, Enough: given >= 2*len(missed), Text: text}
}

// lowerWords is a text's words in lower case, with a space on each side of each.
func lowerWords(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return " " + strings.Join(words, " ") + " "
}
