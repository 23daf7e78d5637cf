package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/manual"
	"github.com/helix-bench/helix-bench/internal/skill"
	"github.com/helix-bench/helix-bench/internal/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Assign gives a person a scenario, which may be the preflight, on a manual runtime.
func (b *Bench) Assign(scenario *scenarios.Scenario, runtime string) (manual.Assignment, error) {
	if runtime == "" {
		return manual.Assignment{}, manual.Unknown("")
	}
	entry, err := b.Roster.Get(runtime, false)
	if err != nil {
		return manual.Assignment{}, err
	}
	driven, ok := manual.Find(entry.Base)
	if !ok {
		return manual.Assignment{}, manual.Unknown(runtime)
	}
	return manual.Assignment{Suite: b.Suite, Scenario: scenario, Runtime: driven, Name: runtime}, nil
}

// Equipment is Installation for any runtime. A manual one also gets the stamp by which its workspace is known again.
func (b *Bench) Equipment(ctx context.Context, scenario *scenarios.Scenario, runtime, skillDir string) (tree.Tree, error) {
	assignment, err := b.Assign(scenario, runtime)
	if err != nil {
		return b.Installation(ctx, runtime, skillDir)
	}
	loaded, err := b.LoadSkill(ctx, skillDir, "")
	if errors.Is(err, ErrNoSkill) {
		err = fmt.Errorf("there is no skill to install for %s: %w", runtime, err)
	}
	if err != nil {
		return tree.Tree{}, err
	}
	return assignment.Runtime.Equipment(assignment.Staged(), loaded), nil
}

// skillOf reads a run's skill again, from where it was or from the configured
// checkout. It is nil when neither has that version.
func (b *Bench) skillOf(ctx context.Context, run recordings.Run) *skill.Skill {
	if run.Skill == nil {
		return nil
	}
	for _, dir := range []string{run.Skill.Dir, b.Config.Skill} {
		for _, ref := range []string{"", run.Skill.Commit} {
			if loaded, err := b.LoadSkill(ctx, dir, ref); err == nil && loaded.Version.Hash == run.Skill.Hash {
				return loaded
			}
		}
	}
	return nil
}

// manualRuntimeOf is the runtime that is meant when none is named: the run's only manual one, or "".
func manualRuntimeOf(run recordings.Run, named string) string {
	var only string
	for _, runtime := range run.Plan.Runtimes {
		if runtime.Source == agent.FromPerson {
			if only != "" {
				return named
			}
			only = runtime.Name
		}
	}
	return cmp.Or(named, only)
}

// Briefing asks for procedures.
type Briefing struct {
	// Scenarios are ids or names; none means all, the preflight too.
	Scenarios []string
	// Runtime may be empty where Run has one manual runtime.
	Runtime string
	// Run, unless empty, takes the results.
	Run string
	// Skill is a checkout, in place of the run's or the configured one.
	Skill string
	// Flags are for each helix-bench command of a procedure.
	Flags []string
}

// Brief makes the assignments that a briefing asks for.
func (b *Bench) Brief(ctx context.Context, briefing Briefing) ([]manual.Assignment, error) {
	common := manual.Assignment{Checkout: cmp.Or(briefing.Skill, b.Config.Skill)}
	if briefing.Skill != "" {
		if _, err := b.LoadSkill(ctx, briefing.Skill, ""); err != nil {
			return nil, err
		}
	}
	if briefing.Run != "" {
		recording, err := b.Store.Find(briefing.Run)
		if err != nil {
			return nil, err
		}
		common.Run, briefing.Runtime = recording.ID, manualRuntimeOf(recording.Run, briefing.Runtime)
		if was := recording.Skill; was != nil {
			if common.Version = was.String(); briefing.Skill == "" && tree.IsFolder(was.Dir) == nil {
				common.Checkout = was.Dir
			}
		}
	}
	if _, err := b.Suite.Select(briefing.Scenarios); err != nil {
		return nil, err
	}
	var assignments []manual.Assignment
	for _, scenario := range b.Suite.All() {
		named := func(name string) bool { found, _ := b.Suite.Find(name); return found == scenario }
		if len(briefing.Scenarios) > 0 && !slices.ContainsFunc(briefing.Scenarios, named) {
			continue
		}
		a, err := b.Assign(scenario, briefing.Runtime)
		if err != nil {
			return nil, err
		}
		a.Run, a.Checkout, a.Version, a.Flags = common.Run, common.Checkout, common.Version, briefing.Flags
		assignments = append(assignments, a)
	}
	return assignments, nil
}
