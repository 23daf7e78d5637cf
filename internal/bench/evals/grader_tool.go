package evals

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func (im *importer) toolUsed(g *grader, start tree.Tree) (check, error) {
	tool, where, err := g.text("tool", false)
	input, most := g.options.take("input_match"), g.options.take("max")
	spec := callSpec{place: cmp.Or(input.place, where), tool: tool, isLimited: most.isSet()}
	least, limit := 1, 0
	if err := cmp.Or(err, decode(input, &spec.input), decode(g.options.take("min"), &least), decode(most, &limit)); err != nil {
		return check{}, err
	}
	isNever := most.isSet() && limit == 0
	isOnce := !most.isSet() && least == 1
	often := "at least " + figure.Count(least, "call")
	switch {
	case least < 0 || most.isSet() && limit < least:
		return check{}, cmp.Or(most.place, where).errorf("no number of calls passes the grader; min is 1 unless it is set")
	case least == 0 && !most.isSet():
		return check{}, where.errorf("any number of calls passes the grader; give it a max")
	case isNever:
		often = "no call"
	case most.isSet():
		often = fmt.Sprintf("from %d to %d calls", least, limit)
	}
	if tool == skillTool && (isNever || isOnce) && im.namesOnlyTheSkill(spec) {
		return skillUsed(strconv.FormatBool(isOnce)), nil
	}
	var with arguments
	if with.Call, err = im.call(spec, start); err != nil {
		return check{}, &undecidable{spec.place, err, fmt.Sprintf("The transcript has %s of %s.", often, spec)}
	}
	with.ByShell = with.Call.Action == outcome.Read || with.Call.Action == outcome.Write
	switch {
	case isNever:
		with.Never, with.Call.Tried = true, false
	case most.isSet():
		with.Min, with.Max = &least, &limit
	case !isOnce:
		with.Min = &least
	}
	return check{Kind: "tool", With: with}, nil
}

// namesOnlyTheSkill reports whether the calls that count are those of the skill under test.
func (im *importer) namesOnlyTheSkill(spec callSpec) bool {
	if spec.input == "" {
		// A prohibition of all skills also covers those that a runtime comes with.
		return len(im.source.skills) <= 1 && !spec.isLimited
	}
	return slices.Equal(im.source.skillsMatching(spec.input), []string{im.skill})
}

func (im *importer) toolOrder(g *grader, start tree.Tree) (check, error) {
	var specs []callSpec
	for _, key := range []string{"before", "after"} {
		side := g.options.take(key)
		if !side.isSet() {
			return check{}, g.errorf("the grader has no %s", key)
		}
		var written struct {
			Tool  string `yaml:"tool"`
			Input string `yaml:"input_match"`
		}
		if side.value.Kind == yaml.ScalarNode {
			written.Tool = side.value.Value
		} else if decode(side, &written) != nil || written.Tool == "" {
			return check{}, &undecidable{place: side.place, cause: fmt.Errorf("%s must have a tool, and may have an input_match", key)}
		}
		specs = append(specs, callSpec{place: side.place, tool: written.Tool, input: written.Input, isLimited: key == "after"})
	}
	var calls []call
	for _, spec := range specs {
		translated, err := im.call(spec, start)
		if err != nil {
			statement := fmt.Sprintf("The transcript has a call of %s, and one of %s. The first of the former comes before the first of the latter.",
				specs[0], specs[1])
			return check{}, &undecidable{spec.place, err, statement}
		}
		calls = append(calls, translated)
	}
	return check{Kind: "order", With: arguments{First: calls[0], Then: calls[1]}}, nil
}
