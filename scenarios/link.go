package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// link checks the edges between scenarios, and puts each after its parents.
func (s *Suite) link(nodes []node) error {
	// The cases of a table stay in the order of its rows.
	slices.SortStableFunc(nodes, func(a, b node) int { return compareIDs(a.spec.ID, b.spec.ID) })
	owners := map[string]node{}
	for _, n := range nodes {
		if err := s.add(n, owners); err != nil {
			return err
		}
	}
	for _, n := range nodes {
		if err := s.resolveEdge(n, "after", &n.After); err != nil {
			return err
		}
		if err := s.resolveEdge(n, "chain", &n.Chain); err != nil {
			return err
		}
	}
	s.Scenarios = nil
	placed := map[string]bool{"": true}
	for len(nodes) > 0 {
		i := slices.IndexFunc(nodes, func(n node) bool { return placed[n.After] && placed[n.Chain] })
		if i < 0 {
			return cycle(nodes, placed)
		}
		placed[nodes[i].ID] = true
		if !nodes[i].spec.Preflight {
			s.Scenarios = append(s.Scenarios, nodes[i].Scenario)
		}
		nodes = slices.Delete(nodes, i, i+1)
	}
	return nil
}

// compareIDs orders by the leading number first, so that 10 follows 7c.
func compareIDs(a, b string) int {
	digits := func(id string) int {
		if n := len(id) - len(strings.TrimLeft(id, "0123456789")); n > 0 {
			return n
		}
		return len(a) + len(b)
	}
	return cmp.Or(cmp.Compare(digits(a), digits(b)), strings.Compare(a, b))
}

// add takes a scenario whose names no other has. The owners are those of the names so far, in lower case.
func (s *Suite) add(n node, owners map[string]node) error {
	for _, name := range []struct{ key, value string }{{"id", n.ID}, {"name", n.Name}, {"id", n.Table.ID}, {"name", n.Table.Name}} {
		if other, taken := owners[strings.ToLower(name.value)]; taken && other.file.Path != n.file.Path {
			return n.file.At(fmt.Errorf("%q already names the scenario %s", name.value, other.Label()), name.key)
		}
		if name.value != "" {
			owners[strings.ToLower(name.value)] = n
		}
	}
	switch {
	case !n.spec.Preflight:
		s.Scenarios = append(s.Scenarios, n.Scenario)
	case s.Preflight != nil || n.After != "":
		return n.file.At(errors.New("a suite has one preflight, and it comes after nothing"), "preflight")
	default:
		s.Preflight = n.Scenario
	}
	return nil
}

// resolveEdge lets a parent be given by name, and leaves its id in its place. A table stands for its first case.
func (s *Suite) resolveEdge(n node, key string, target *string) error {
	if *target == "" {
		return nil
	}
	found, err := s.named(*target)
	if err == nil && key == "chain" {
		_, err = s.Find(*target)
	}
	if err != nil {
		return n.file.At(err, key)
	}
	parent := found[0]
	if key == "chain" && parent == s.Preflight {
		return n.file.At(errors.New("the preflight leaves no output to start from"), key)
	}
	*target = parent.ID
	return nil
}

// cycle names a loop among the nodes that could not be placed.
func cycle(nodes []node, placed map[string]bool) error {
	var path []string
	for n := nodes[0]; ; {
		key, parent := "after", n.After
		if placed[parent] {
			key, parent = "chain", n.Chain
		}
		if i := slices.Index(path, n.ID); i >= 0 {
			return n.file.At(fmt.Errorf("the scenarios form a cycle: %s", strings.Join(append(path[i:], n.ID), " after ")), key)
		}
		path = append(path, n.ID)
		n = nodes[slices.IndexFunc(nodes, func(other node) bool { return other.ID == parent })]
	}
}
