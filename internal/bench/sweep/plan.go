// Package sweep plans the cells of a run, runs them within limits, and records them.
package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/recordings"
)

// The limits of a run that sets none.
const (
	DefaultJobs    = 4
	DefaultTimeout = 30 * time.Minute
	DefaultRetries = 3
)

// maxCells keeps a mistyped --trials from exhausting memory.
const maxCells = 1_000_000

// Request is a run as a user asks for it.
type Request struct {
	// Scenarios are ids or names; none means all.
	Scenarios []string
	// Tags, unless empty, narrow them to those with one of these tags.
	Tags     []string
	Runtimes []string
	// Skill is a folder, in place of the configured one. SkillRef is a git ref in it.
	Skill, SkillRef string
	// Trials is 1 when unset.
	Trials                                int
	Chain, Strict, Rehearse, WithoutSkill bool
	Shard                                 recordings.Shard
	Limits
}

// Limits bound a run without changing what it tests. A zero field takes its default.
type Limits struct {
	Jobs    int
	Timeout time.Duration
	// Retries is how often a cell is tried again after a passing limit or outage; a negative number means never.
	Retries int
	Budget  Budget
}

// Sweep is a planned run. Nothing is written until Run is called.
type Sweep struct {
	// Header is the run as it is or will be recorded.
	Header recordings.Run
	// Pending are the cells to run, in the order in which they start.
	Pending []recordings.Key

	bench    *bench.Bench
	limits   Limits
	skill    *skill.Skill
	runtimes map[string]registry.Entry
	// resumed is the recording to add to, or nil for a new one.
	resumed *recordings.Recording
}

// Plan checks a request, and works out its cells.
func Plan(ctx context.Context, b *bench.Bench, request Request) (*Sweep, error) {
	selected, err := b.Suite.Select(request.Scenarios)
	if err == nil {
		selected, err = b.Suite.Tagged(selected, request.Tags)
	}
	if err != nil {
		return nil, err
	}
	if request.Chain {
		selected = withChainParents(b.Suite, selected)
	}
	s := &Sweep{bench: b, Header: recordings.Run{
		Bench: b.Version, Suite: b.SuiteInfo(), Shard: request.Shard, Gaps: b.Gaps,
		Plan: recordings.Plan{
			Scenarios: []string{}, Trials: cmp.Or(request.Trials, 1), Strict: request.Strict,
			Chain: request.Chain, Rehearse: request.Rehearse, WithoutSkill: request.WithoutSkill,
		},
	}}
	for _, scenario := range selected {
		s.Header.Plan.Scenarios = append(s.Header.Plan.Scenarios, scenario.ID)
	}
	if s.Header.Plan.Runtimes, err = s.makeRuntimes(request.Runtimes); err != nil {
		return nil, err
	}
	trials := s.Header.Plan.Trials
	cellsPerTrial := max(1, len(selected)*len(s.runtimes))
	if trials < 1 || trials > maxCells/cellsPerTrial {
		return nil, fmt.Errorf("cannot run %d trials: a run has at least one, and at most %d cells", trials, maxCells)
	}
	if err := s.loadSkill(ctx, request.Skill, request.SkillRef); err != nil {
		return nil, err
	}
	if err := s.schedule(slices.Collect(s.Header.Keys()), request.Limits); err != nil {
		return nil, err
	}
	s.Header.TimeoutMS = s.limits.Timeout.Milliseconds()
	return s, nil
}

// makeRuntimes makes each named runtime once.
func (s *Sweep) makeRuntimes(names []string) ([]recordings.RuntimeInfo, error) {
	var infos []recordings.RuntimeInfo
	s.runtimes = map[string]registry.Entry{}
	for _, name := range names {
		name = strings.TrimSpace(name)
		if _, twice := s.runtimes[name]; twice || name == "" {
			continue
		}
		entry, err := s.bench.Runtimes.Get(name, s.Header.Plan.Rehearse)
		if err != nil {
			return nil, err
		}
		s.runtimes[name] = entry
		infos = append(infos, recordings.RuntimeInfo{Name: name, Base: entry.Base, Source: entry.Source, Model: entry.Settings.Model})
	}
	if len(infos) == 0 {
		return nil, fmt.Errorf("name a runtime with --runtime: %s", strings.Join(s.bench.Runtimes.Names(), ", "))
	}
	return infos, nil
}

func (s *Sweep) loadSkill(ctx context.Context, dir, ref string) error {
	readers := s.names(func(e registry.Entry) bool { return e.Source != agent.FromControl })
	if len(readers) == 0 {
		if dir != "" || ref != "" {
			return errors.New("a control plays prepared answers and never reads a skill, so --skill would test nothing; " +
				"name an agent with --runtime")
		}
		return nil
	}
	loaded, err := s.bench.LoadSkill(ctx, dir, ref)
	switch {
	case errors.Is(err, bench.ErrNoSkill) && ref == "":
		return nil
	case errors.Is(err, bench.ErrNoSkill):
		return fmt.Errorf("--skill-ref needs a checkout to look in: %w", err)
	case err != nil:
		return err
	}
	s.skill = loaded
	s.Header.Skill = &recordings.SkillInfo{Version: loaded.Version, Dir: loaded.Dir, Ref: ref}
	return nil
}

// schedule sets the limits and puts the cells in order: trial by trial, so that
// a run that is cut short is even, and by priority when a budget may cut it.
func (s *Sweep) schedule(keys []recordings.Key, limits Limits) error {
	s.limits = Limits{
		Jobs: cmp.Or(limits.Jobs, DefaultJobs), Timeout: cmp.Or(limits.Timeout, DefaultTimeout),
		Retries: cmp.Or(limits.Retries, DefaultRetries), Budget: limits.Budget,
	}
	if s.limits.Jobs < 0 || s.limits.Timeout < 0 {
		return errors.New("the number of jobs and the timeout must be above 0")
	}
	priority := map[string]int{}
	for _, scenario := range s.bench.Suite.Scenarios {
		if limits.Budget.isSet() {
			priority[scenario.ID] = cmp.Or(scenario.Priority, maxCells)
		}
	}
	slices.SortStableFunc(keys, func(a, b recordings.Key) int {
		return cmp.Or(cmp.Compare(a.Trial, b.Trial), cmp.Compare(priority[a.Scenario], priority[b.Scenario]))
	})
	s.Pending = keys
	return s.checkBudget()
}

// names lists the run's runtimes that meet a condition.
func (s *Sweep) names(meets func(registry.Entry) bool) []string {
	return slices.DeleteFunc(s.Header.Plan.RuntimeNames(), func(name string) bool { return !meets(s.runtimes[name]) })
}

// Paid lists the runtimes that would spend tokens.
func (s *Sweep) Paid() []string {
	return s.names(func(e registry.Entry) bool { return e.Paid && s.hasPending(e.Name) })
}

// CanRehearse reports whether a rehearsal would cost nothing, which is not so with a paid command, or a CLI that has none.
func (s *Sweep) CanRehearse() bool {
	return !slices.ContainsFunc(s.Paid(), func(name string) bool {
		rehearsed, err := s.bench.Runtimes.Get(name, true)
		return err != nil || rehearsed.Paid
	})
}

func (s *Sweep) hasPending(runtime string) bool {
	return slices.ContainsFunc(s.Pending, func(key recordings.Key) bool { return key.Runtime == runtime })
}

// LacksSkill lists the runtimes that cannot run, since no skill was given.
func (s *Sweep) LacksSkill() []string {
	return s.names(func(e registry.Entry) bool { return e.NeedsSkill && s.skill == nil })
}

// Ready returns everything that keeps the run from starting.
func (s *Sweep) Ready(consent bool) error {
	var problems []string
	if paid := s.Paid(); len(paid) > 0 && !consent {
		hint := "add --functional (or TEST_FUNCTIONAL=1) to agree"
		if s.CanRehearse() {
			hint += ", or --rehearse to try it for free"
		}
		problems = append(problems, fmt.Sprintf("%s would spend %s; %s", strings.Join(paid, " and "), s.Estimate(), hint))
	}
	if lacking := s.LacksSkill(); len(lacking) > 0 {
		problems = append(problems, fmt.Sprintf("the skill is needed for %s: %v", strings.Join(lacking, " and "), bench.ErrNoSkill))
	}
	if len(problems) > 0 {
		return errors.New(strings.Join(problems, "; and "))
	}
	return gitrepo.Installed()
}
