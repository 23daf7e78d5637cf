package sweep

import (
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

// withChainParents adds the scenarios whose output the selected ones start from.
func withChainParents(suite *scenarios.Suite, selected []*scenarios.Scenario) []*scenarios.Scenario {
	needed := map[string]bool{}
	for _, scenario := range slices.Backward(suite.Scenarios) {
		if needed[scenario.ID] || slices.Contains(selected, scenario) {
			needed[scenario.ID], needed[scenario.Chain] = true, true
		}
	}
	return slices.DeleteFunc(slices.Clone(suite.Scenarios), func(s *scenarios.Scenario) bool { return !needed[s.ID] })
}

// parentOf names the cell whose output a chained cell starts from.
func (s *Sweep) parentOf(key recordings.Key) (parent recordings.Key, chained bool) {
	key.Scenario = s.scenario(key.Scenario).Chain
	return key, s.Header.Plan.Chain && key.Scenario != ""
}

// keepOutput holds a chained cell's files in memory where redaction changed them,
// so that the next cell starts from what was really written.
func (r *runner) keepOutput(key recordings.Key, exact, stored tree.Tree) {
	if r.sweep.Header.Plan.Chain && r.sweep.hasRedactions(key, stored) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.outputs[key] = exact
	}
}

func (r *runner) outputOf(key recordings.Key) (tree.Tree, error) {
	r.mu.Lock()
	exact, kept := r.outputs[key]
	r.mu.Unlock()
	if kept {
		return exact, nil
	}
	work, err := r.recording.Store().WorkWithoutTranscript(r.recording.Cell(key))
	if err == nil && r.sweep.hasRedactions(key, work.End) {
		err = fmt.Errorf("it starts from the files of scenario %s, which were stored without their secrets; start a new run", key.Scenario)
	}
	return work.End, err
}

// hasRedactions reports whether a cell's stored files hold the mark of a secret, apart from the fixture's own.
func (s *Sweep) hasRedactions(key recordings.Key, stored tree.Tree) bool {
	return outcome.Outcome{Start: s.scenario(key.Scenario).Start.Tree, End: stored}.HasRedactions()
}
