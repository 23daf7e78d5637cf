package manual

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/scenarios"
)

// probePrompt asks for what only the skill's files can tell.
func probePrompt(suite *scenarios.Suite) string {
	prompt := fmt.Sprintf("List the workflow modes that the %s skill routes to.", suite.Skill.Name)
	if kind := probedType(suite); kind != nil {
		prompt += fmt.Sprintf(" Then read the skill's template for the artifact type %q, and quote its second-level headings.", kind.Template)
	}
	return prompt + " Write no file.\n"
}

// probedType is the one whose headings are hardest to guess: the one with the most.
func probedType(suite *scenarios.Suite) (probed *artifact.Type) {
	most := 0
	for _, kind := range suite.Terms.Catalog.Types {
		if kind.Template != "" && len(kind.Sections) > most {
			probed, most = kind, len(kind.Sections)
		}
	}
	return probed
}

// Coverage is how much of a list a reply gives.
type Coverage struct {
	// What names the list.
	What          string
	Given, Missed []string
}

// Enough allows for a faithful summary: two thirds are enough.
func (c Coverage) Enough() bool { return len(c.Given) >= 2*len(c.Missed) }

func (c Coverage) String() string {
	text := fmt.Sprintf("the reply gives %d of the %d %s", len(c.Given), len(c.Given)+len(c.Missed), c.What)
	if len(c.Missed) > 0 {
		text += " (not " + strings.Join(c.Missed, ", ") + ")"
	}
	return text
}

// Probe reads the reply to the preflight's prompt for the modes that the
// scenarios use, and for the headings of a template.
func Probe(suite *scenarios.Suite, reply string) (modes, headings Coverage) {
	var used, sections []string
	for _, scenario := range suite.Scenarios {
		used = append(used, scenario.Modes...)
	}
	slices.Sort(used)
	if kind := probedType(suite); kind != nil {
		sections = kind.Sections
	}
	return coverage("modes", slices.Compact(used), reply), coverage("headings of the template", sections, reply)
}

func coverage(what string, list []string, reply string) Coverage {
	c := Coverage{What: what}
	said := lowerWords(reply)
	for _, item := range list {
		if strings.Contains(said, lowerWords(item)) {
			c.Given = append(c.Given, item)
		} else {
			c.Missed = append(c.Missed, item)
		}
	}
	return c
}

// lowerWords is a text's words in lower case, with a space on each side of each.
func lowerWords(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return " " + strings.Join(words, " ") + " "
}
