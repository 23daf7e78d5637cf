// Package handin gives a person the scenarios of a manual runtime, and grades what they hand in.
package handin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Assign gives a person a scenario, which may be the preflight, on a manual runtime.
func Assign(b *bench.Bench, scenario *scenarios.Scenario, runtime string) (manual.Assignment, error) {
	if runtime == "" {
		return manual.Assignment{}, manual.Unknown("")
	}
	entry, err := b.Runtimes.Get(runtime, false)
	if err != nil {
		return manual.Assignment{}, err
	}
	manualRuntime, ok := manual.Find(entry.Base)
	if !ok {
		return manual.Assignment{}, manual.Unknown(runtime)
	}
	return manual.Assignment{Suite: b.Suite, Scenario: scenario, Runtime: manualRuntime, Name: runtime}, nil
}

// Equipment returns the files that put the skill into a workspace, where the named runtime finds it.
// A manual runtime also gets the stamp by which its workspace is recognised.
func Equipment(ctx context.Context, b *bench.Bench, scenario *scenarios.Scenario, runtime, skillDir string) (tree.Tree, error) {
	entry, err := b.Runtimes.Get(runtime, false)
	if err != nil {
		return tree.Tree{}, err
	}
	installer, installs := entry.Runtime.(agent.Installer)
	assignment, notManual := Assign(b, scenario, runtime)
	if !installs && notManual != nil {
		return tree.Tree{}, fmt.Errorf("%s looks for no skill in a workspace; leave out --runtime", runtime)
	}
	loaded, err := b.LoadSkill(ctx, skillDir, "")
	switch {
	case errors.Is(err, bench.ErrNoSkill):
		return tree.Tree{}, fmt.Errorf("there is no skill to install for %s: %w", runtime, err)
	case err != nil:
		return tree.Tree{}, err
	case installs:
		return installer.Installation(loaded), nil
	}
	return assignment.Runtime.Equipment(assignment.Staged(), loaded), nil
}

// skillOf reads a run's skill again, from where it was or from the configured
// checkout. It is nil when neither has that version.
func skillOf(ctx context.Context, b *bench.Bench, run recordings.Run) *skill.Skill {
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
func Brief(ctx context.Context, b *bench.Bench, briefing Briefing) ([]manual.Assignment, error) {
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
			common.Version = was.String()
			if briefing.Skill == "" && tree.IsFolder(was.Dir) == nil {
				common.Checkout = was.Dir
			}
		}
	}
	if _, err := b.Suite.Select(briefing.Scenarios); err != nil {
		return nil, err
	}
	var assignments []manual.Assignment
	for _, scenario := range b.Suite.All() {
		named := func(name string) bool {
			found, _ := b.Suite.Find(name)
			return found == scenario
		}
		if len(briefing.Scenarios) > 0 && !slices.ContainsFunc(briefing.Scenarios, named) {
			continue
		}
		a, err := Assign(b, scenario, briefing.Runtime)
		if err != nil {
			return nil, err
		}
		a.Run, a.Checkout, a.Version, a.Flags = common.Run, common.Checkout, common.Version, briefing.Flags
		assignments = append(assignments, a)
	}
	return assignments, nil
}
