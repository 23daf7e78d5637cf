// Package coverage says which parts of a skill a suite aims at, and which of its files a run opened.
package coverage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Coverage holds a suite against a version of its skill.
type Coverage struct {
	Suite    string        `json:"suite"`
	Skill    skill.Version `json:"skill"`
	Modes    Parts         `json:"modes"`
	Sections Parts         `json:"sections"`
	// Stale are the aims at something that the skill does not have.
	Stale []StaleAim `json:"stale"`
	// Opened is nil unless a run was given.
	Opened *Opened `json:"opened,omitempty"`
}

// Part is a mode of the skill, or a heading of its SKILL.md.
type Part struct {
	Name string `json:"name"`
	// Line is that of a heading.
	Line int `json:"line,omitempty"`
	// Scenarios are the ids of those that aim at it. A table stands for its cases.
	Scenarios []string `json:"scenarios"`
}

// Parts are in the skill's own order.
type Parts []Part

// Lacking names the parts that no scenario aims at.
func (parts Parts) Lacking() (names []string) {
	for _, part := range parts {
		if len(part.Scenarios) == 0 {
			names = append(names, part.Name)
		}
	}
	return names
}

// StaleAim is an entry of a scenario's `sections` or `modes`, which Key names.
type StaleAim struct {
	Scenario string `json:"scenario"`
	Key      string `json:"key"`
	Name     string `json:"name"`
	// Nearest is a heading much like it, or is empty.
	Nearest string `json:"nearest,omitempty"`
}

func (a StaleAim) String() string {
	text := "scenario " + a.Scenario + " has “" + a.Name + "” among its " + a.Key + ", which the skill does not have"
	if a.Nearest != "" {
		text += "; did you mean “" + a.Nearest + "”?"
	}
	return text
}

// Of finds what each scenario aims at.
func Of(suite *scenarios.Suite, of *skill.Skill) Coverage {
	doc := artifact.Parse(of.Entry(), of.Text())
	c := Coverage{Suite: suite.Name, Skill: of.Version, Modes: Parts{}, Sections: Parts{}, Stale: []StaleAim{}}
	for _, mode := range modesOf(suite, of, doc) {
		c.Modes = append(c.Modes, Part{Name: mode, Scenarios: []string{}})
	}
	for _, heading := range doc.Headings() {
		if isSection(doc, heading) {
			c.Sections = append(c.Sections, Part{Name: printable.Squeeze(heading.Text()), Line: heading.Line, Scenarios: []string{}})
		}
	}
	for _, scenario := range suite.Scenarios {
		c.aim(scenario, doc)
	}
	return c
}

// isSection leaves out the title, and a heading that has nothing of its own above its subheadings.
func isSection(doc *artifact.Document, heading *markdown.Unit) bool {
	isTop := func(other *markdown.Unit) bool { return other.Level == 1 }
	headings := doc.Headings()
	isTitle := len(headings) > 1 && heading == headings[0] && isTop(heading) && !slices.ContainsFunc(headings[1:], isTop)
	return !isTitle && len(heading.Body) > 0 && heading.Body[0].Kind != markdown.Heading
}

func (c *Coverage) aim(scenario *scenarios.Scenario, doc *artifact.Document) {
	id := cmp.Or(scenario.Table.ID, scenario.ID)
	for _, mode := range scenario.Modes {
		// Where no list of modes was found, none can be said to be gone.
		if !c.aimAt(id, mode) && len(c.Modes) > 0 {
			c.addStale(StaleAim{Scenario: id, Key: "modes", Name: mode})
		}
	}
	for _, name := range scenario.Sections {
		isNamed := func(heading *markdown.Unit) bool {
			return artifact.HeadingKey(heading.Text()) == artifact.HeadingKey(name)
		}
		if c.aimAt(id, name) || slices.ContainsFunc(doc.Headings(), isNamed) {
			continue
		}
		stale := StaleAim{Scenario: id, Key: "sections", Name: name}
		if nearest := doc.NearestHeading(name); nearest != nil {
			stale.Nearest = printable.Squeeze(nearest.Text())
		}
		c.addStale(stale)
	}
}

// aimAt marks the mode and the sections with a name, and reports whether there is any.
// A mode also stands for a heading that it shares with others, such as "Check And Next".
func (c *Coverage) aimAt(scenario, name string) (found bool) {
	key := artifact.HeadingKey(name)
	isMode := c.Modes.mark(scenario, func(mode string) bool { return mode == key })
	isHeading := c.Sections.mark(scenario, func(heading string) bool {
		names := strings.Split(strings.TrimSuffix(heading, " mode"), " and ")
		return heading == key || isMode && slices.Contains(names, key)
	})
	return isMode || isHeading
}

func (parts Parts) mark(scenario string, matches func(key string) bool) (found bool) {
	for i, part := range parts {
		if !matches(artifact.HeadingKey(part.Name)) {
			continue
		}
		found = true
		if !slices.Contains(part.Scenarios, scenario) {
			parts[i].Scenarios = append(parts[i].Scenarios, scenario)
		}
	}
	return found
}

func (c *Coverage) addStale(aim StaleAim) {
	if !slices.Contains(c.Stale, aim) {
		c.Stale = append(c.Stale, aim)
	}
}
