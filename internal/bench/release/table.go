package release

import (
	"hash/crc32"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
)

// Rows are the required scenarios, with one row for each table.
func (c Check) Rows() []score.Row {
	known := map[string]recordings.ScenarioInfo{}
	for _, info := range c.Run.Suite.Scenarios {
		known[info.ID] = info
	}
	infos := make([]recordings.ScenarioInfo, len(c.Scenarios))
	for i, id := range c.Scenarios {
		infos[i] = known[id]
		infos[i].ID = id
	}
	return score.Fold(infos)
}

// Place is the most pressing finding about a place in the grid.
type Place struct {
	Finding
	// Cases counts, in a table's row, the cases of which the same word is said.
	Cases int
}

// Places is Worst for every scenario and every table, by its id.
func (c Check) Places() map[recordings.Pair]Place {
	tables := map[string]string{}
	for _, info := range c.Run.Suite.Scenarios {
		tables[info.ID] = info.Table
	}
	places := map[recordings.Pair]Place{}
	for _, group := range c.Groups() {
		for _, finding := range group.Findings {
			pair := finding.Key().Pair()
			if _, found := places[pair]; found {
				continue
			}
			places[pair] = Place{Finding: finding}
			if pair.Scenario = tables[pair.Scenario]; pair.Scenario == "" {
				continue
			}
			whole, found := places[pair]
			if !found {
				whole.Finding = finding
			}
			if whole.Word() == finding.Word() {
				whole.Cases++
			}
			places[pair] = whole
		}
	}
	return places
}

// asks reports whether the release requires a scenario of a runtime. It lists those that it cannot take.
func (c *checker) asks(id string, runtime registry.Entry) bool {
	why := c.limits[runtime.Name].WhyNot(c.byID[id])
	if why != "" {
		c.NotAsked = append(c.NotAsked, Finding{Kind: NotAsked, Scenario: id, Runtime: runtime.Name, Text: why})
	}
	return why == ""
}

// judgeSample asks that one cell of a row is read. The sample takes the runtimes in turn, and one case of a table,
// from where the version decides. It is the oldest trial that passed, so that more trials do not move it.
func (c *candidateChecker) judgeSample(row int, readable []sorted) {
	if c.signsAll || len(readable) == 0 {
		return
	}
	first := int(crc32.ChecksumIEEE([]byte(c.Run.Skill.Hash)) % uint32(len(readable)))
	chosen := readable[(first+row)%len(readable)]
	isRead := func(t trial) bool {
		_, signed := c.decisions.signoffOf(t.Cell)
		return signed
	}
	if len(chosen.accepted) > 0 && !slices.ContainsFunc(chosen.accepted, isRead) {
		c.judgeSignoff(chosen.accepted[0], true)
	}
}
