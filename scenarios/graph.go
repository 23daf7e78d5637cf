package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// node is a scenario that is not yet linked into the graph.
type node struct {
	*Scenario
	file      yamlfile.File
	preflight bool
}

// link checks the edges between scenarios, and puts each after its parents.
func (s *Suite) link(nodes []node) error {
	slices.SortStableFunc(nodes, func(a, b node) int { return compareIDs(a.ID, b.ID) })
	for _, n := range nodes {
		if err := s.add(n); err != nil {
			return err
		}
	}
	for _, n := range nodes {
		if err := s.resolveEdges(n); err != nil {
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
		if !nodes[i].preflight {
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

func (s *Suite) add(n node) error {
	for _, name := range []struct{ key, value string }{{"id", n.ID}, {"name", n.Name}} {
		if other, err := s.Find(name.value); err == nil {
			return n.file.At(fmt.Errorf("%q already names the scenario %s", name.value, other.Label()), name.key)
		}
	}
	switch {
	case !n.preflight:
		s.Scenarios = append(s.Scenarios, n.Scenario)
	case s.Preflight != nil || n.After != "":
		return n.file.At(errors.New("a suite has one preflight, and it comes after nothing"), "preflight")
	default:
		s.Preflight = n.Scenario
	}
	return nil
}

// resolveEdges lets a parent be given by name, and leaves its id in its place.
func (s *Suite) resolveEdges(n node) error {
	for _, edge := range []struct {
		key    string
		target *string
	}{{"after", &n.After}, {"chain", &n.Chain}} {
		if *edge.target == "" {
			continue
		}
		parent, err := s.Find(*edge.target)
		if err == nil && edge.key == "chain" && parent == s.Preflight {
			err = errors.New("the preflight leaves no output to start from")
		}
		if err != nil {
			return n.file.At(err, edge.key)
		}
		*edge.target = parent.ID
	}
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

// Children returns the scenarios that come directly after the one with the
// given id. The empty id gives the roots of the graph.
func (s *Suite) Children(id string) []*Scenario {
	return slices.DeleteFunc(slices.Clone(s.All()), func(child *Scenario) bool { return child.After != id })
}
