package markdown

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// namedAnchor finds {#name} after a heading, and the id or name of an HTML tag.
var namedAnchor = regexp.MustCompile(`\{#([^\s{}]+)\}$|<\w+\s+(?:id|name)=["']([^"']+)["']`)

// Anchors maps each fragment that a link may name, in lower case, to its line.
func (b Body) Anchors() map[string]int {
	anchors := map[string]int{}
	repeats := map[string]int{}
	for _, unit := range b.Units {
		if unit.Kind == Heading {
			slug := Slug(unit.Text())
			repeats[slug]++
			if repeats[slug] > 1 {
				slug = fmt.Sprintf("%s-%d", slug, repeats[slug]-1)
			}
			anchors[slug] = unit.Line
		}
		if unit.Kind != Code && strings.ContainsAny(unit.Source, "<{") {
			for _, match := range namedAnchor.FindAllStringSubmatch(unit.Source, -1) {
				anchors[strings.ToLower(match[1]+match[2])] = unit.Line
			}
		}
	}
	return anchors
}

// Slug is the anchor that GitHub gives a heading.
func Slug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-', r == '_', unicode.In(r, unicode.L, unicode.N, unicode.M):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(heading))
}
