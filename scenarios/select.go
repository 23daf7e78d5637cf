package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// named returns the scenario with an id or name, or the cases of the table that has it.
func (s *Suite) named(name string) ([]*Scenario, error) {
	is := func(id, other string) bool {
		return name != "" && (strings.EqualFold(name, id) || strings.EqualFold(name, other))
	}
	var cases []*Scenario
	var known []string
	for _, scenario := range s.All() {
		switch {
		case is(scenario.ID, scenario.Name):
			return []*Scenario{scenario}, nil
		case is(scenario.Table.ID, scenario.Table.Name):
			cases = append(cases, scenario)
		}
		for _, other := range []string{cmp.Or(scenario.Table.ID, scenario.ID), cmp.Or(scenario.Table.Name, scenario.Name)} {
			if !slices.Contains(known, other) {
				known = append(known, other)
			}
		}
	}
	if len(cases) == 0 {
		return nil, suggest.Unknown("scenario", name, known)
	}
	return cases, nil
}

// Find returns the scenario with the given id or name.
func (s *Suite) Find(name string) (*Scenario, error) {
	found, err := s.named(name)
	switch {
	case err != nil:
		return nil, err
	case len(found) > 1:
		return nil, fmt.Errorf("%s is a table of %d cases; name one, such as %s", name, len(found), found[0].ID)
	}
	return found[0], nil
}

// Select returns the named scenarios and the cases of the named tables, once each and in the suite's order.
// No names select all. The preflight may be named, and is never among the result.
func (s *Suite) Select(names []string) ([]*Scenario, error) {
	if len(names) == 0 {
		return s.Scenarios, nil
	}
	named := map[*Scenario]bool{}
	for _, name := range names {
		found, err := s.named(name)
		if err != nil {
			return nil, err
		}
		for _, scenario := range found {
			named[scenario] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Scenarios), func(scenario *Scenario) bool { return !named[scenario] }), nil
}

// Tagged narrows some scenarios to those with one of the tags. No tags leave them all.
func (s *Suite) Tagged(selected []*Scenario, tags []string) ([]*Scenario, error) {
	if len(tags) == 0 {
		return selected, nil
	}
	var known []string
	for _, scenario := range s.Scenarios {
		known = append(known, scenario.Tags...)
	}
	slices.Sort(known)
	has := func(list []string, tag string) bool {
		return slices.ContainsFunc(list, func(other string) bool { return strings.EqualFold(other, strings.TrimSpace(tag)) })
	}
	for _, tag := range tags {
		if !has(known, tag) {
			return nil, suggest.Unknown("tag", tag, slices.Compact(known))
		}
	}
	tagged := slices.DeleteFunc(slices.Clone(selected), func(scenario *Scenario) bool {
		return !slices.ContainsFunc(tags, func(tag string) bool { return has(scenario.Tags, tag) })
	})
	if len(tagged) == 0 {
		return nil, fmt.Errorf("none of the named scenarios has the tag %s", strings.Join(tags, " or "))
	}
	return tagged, nil
}
