// Package recordings keeps runs on disk as plain files. A file is written
// once, atomically, and never altered; docs/formats.md describes them.
package recordings

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/verify"
)

// Run is what was decided before any cell ran.
type Run struct {
	ID      string    `json:"id"`
	Created time.Time `json:"created"`
	// Label is a person's name for the run, or is empty.
	Label string `json:"label,omitempty"`
	// Bench is the version of helix-bench.
	Bench string    `json:"bench"`
	Suite SuiteInfo `json:"suite"`
	// Skill is nil when the run had none.
	Skill *SkillInfo `json:"skill"`
	Plan  Plan       `json:"plan"`
	Shard Shard      `json:"shard,omitzero"`
	// Gaps are the known gaps that were in force.
	Gaps      []agent.Gap `json:"known_gaps,omitempty"`
	TimeoutMS int64       `json:"timeout_ms"`
	// Regrades is the run whose outcomes this one grades again.
	Regrades string `json:"regrades,omitempty"`
	// Merges are the shards that this run was put together from.
	Merges []string `json:"merges,omitempty"`
}

// SuiteInfo is enough of a suite to report on a run without it.
type SuiteInfo struct {
	Name      string         `json:"name"`
	Hash      string         `json:"hash"`
	Scenarios []ScenarioInfo `json:"scenarios"`
}

// ScenarioInfo describes one scenario of the suite.
type ScenarioInfo struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Title     string `json:"title"`
	Preflight bool   `json:"preflight,omitempty"`
	// Overlap is the Jaccard index that parity requires.
	Overlap float64 `json:"overlap,omitempty"`
	// Table and TableTitle name the table of which it is a case, or are empty.
	Table      string `json:"table,omitempty"`
	TableTitle string `json:"table_title,omitempty"`
	// NeedsSkill makes a pass without the skill fail the run.
	NeedsSkill bool `json:"needs_skill,omitempty"`
	// Trigger is the zero value unless it is a trigger case.
	Trigger verify.Trigger `json:"trigger,omitzero"`
}

// Scenario finds a scenario by id or name.
func (s SuiteInfo) Scenario(name string) (ScenarioInfo, bool) {
	for _, info := range s.Scenarios {
		if strings.EqualFold(name, info.ID) || strings.EqualFold(name, info.Name) {
			return info, true
		}
	}
	return ScenarioInfo{ID: name}, false
}

// Label is the id with the title, such as "3 Evolve".
func (s ScenarioInfo) Label() string { return strings.TrimSpace(s.ID + " " + s.Title) }

// SkillInfo is the skill under test, and where it was read from.
type SkillInfo struct {
	skill.Version
	Dir string `json:"dir"`
	Ref string `json:"ref,omitempty"`
}

// Plan says which cells make up a run, and how they are graded.
type Plan struct {
	Scenarios    []string      `json:"scenarios"`
	Runtimes     []RuntimeInfo `json:"runtimes"`
	Trials       int           `json:"trials"`
	Strict       bool          `json:"strict"`
	Chain        bool          `json:"chain"`
	Rehearse     bool          `json:"rehearse"`
	WithoutSkill bool          `json:"without_skill"`
	// Only, unless empty, narrows the plan to these scenarios on these runtimes.
	Only []Pair `json:"only,omitempty"`
}

// Pair is a scenario on a runtime.
type Pair struct {
	Scenario string `json:"scenario"`
	Runtime  string `json:"runtime"`
}

// RuntimeInfo describes one runtime of a plan.
type RuntimeInfo struct {
	Name string `json:"name"`
	// Base is the built-in runtime that it is or varies, or "command".
	Base   string       `json:"base"`
	Source agent.Source `json:"source"`
	Model  string       `json:"model,omitempty"`
}

// Runtime finds a runtime of the plan.
func (p Plan) Runtime(name string) (RuntimeInfo, bool) {
	if i := slices.IndexFunc(p.Runtimes, func(r RuntimeInfo) bool { return r.Name == name }); i >= 0 {
		return p.Runtimes[i], true
	}
	return RuntimeInfo{Name: name}, false
}

// RuntimeNames lists the plan's runtimes.
func (p Plan) RuntimeNames() []string {
	names := make([]string, len(p.Runtimes))
	for i, runtime := range p.Runtimes {
		names[i] = runtime.Name
	}
	return names
}

func (p Plan) arms() []Arm {
	if p.WithoutSkill {
		return []Arm{WithSkill, WithoutSkill}
	}
	return []Arm{WithSkill}
}

// Shard is one part of a plan, counted from 1. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Of    int `json:"of"`
}

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, _ := strconv.Atoi(first)
	of, _ := strconv.Atoi(second)
	if index < 1 || index > of {
		return Shard{}, fmt.Errorf("the shard %q is not I/N with I from 1 to N, such as 2/3", text)
	}
	return Shard{Index: index, Of: of}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Of) }

// GapFor finds the known gap that applies to a cell.
func (r Run) GapFor(key Key) (agent.Gap, bool) {
	runtime, _ := r.Plan.Runtime(key.Runtime)
	for _, gap := range r.Gaps {
		if gap.Covers(key.Scenario, key.Runtime, runtime.Base) {
			return gap, true
		}
	}
	return agent.Gap{}, false
}

// GapOf is GapFor for a cell whose runtime may have been added to the plan.
func (r Run) GapOf(cell Cell) (agent.Gap, bool) {
	if cell.Submission != nil {
		r.Plan.Runtimes = []RuntimeInfo{{Name: cell.Runtime, Base: cell.Submission.Base}}
	}
	return r.GapFor(cell.Key)
}

// Keys yields the run's own cells by scenario, runtime, arm and trial.
func (r Run) Keys() iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for _, scenario := range r.Plan.Scenarios {
			for _, runtime := range r.Plan.Runtimes {
				for _, arm := range r.Plan.arms() {
					for trial := 1; trial <= r.Plan.Trials; trial++ {
						key := Key{scenario, runtime.Name, trial, arm}
						if r.Has(key) && !yield(key) {
							return
						}
					}
				}
			}
		}
	}
}

// Has reports whether a cell is in the plan, and in this shard of it. Cells
// go to the shards round-robin, and a chain stays in one shard.
func (r Run) Has(key Key) bool {
	plan := r.Plan
	scenario := slices.Index(plan.Scenarios, key.Scenario)
	arm := slices.Index(plan.arms(), key.Arm)
	runtime := slices.IndexFunc(plan.Runtimes, func(info RuntimeInfo) bool { return info.Name == key.Runtime })
	if min(scenario, runtime, arm) < 0 || key.Trial < 1 || key.Trial > plan.Trials {
		return false
	}
	if len(plan.Only) > 0 && !slices.Contains(plan.Only, key.Pair()) {
		return false
	}
	position := (runtime*len(plan.arms())+arm)*plan.Trials + key.Trial - 1
	if !plan.Chain {
		position = position*len(plan.Scenarios) + scenario
	}
	return r.Shard.Of == 0 || position%r.Shard.Of == r.Shard.Index-1
}
