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
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Assign gives a person a scenario, which may be the preflight, on a manual runtime.
func Assign(b *bench.Bench, scenario *scenarios.Scenario, runtime string) (manual.Assignment, error) {
	entry, err := b.Runtimes.Get(runtime, false)
	if err != nil && runtime != "" {
		return manual.Assignment{}, err
	}
	found, err := manual.Find(runtime, entry.Base)
	return manual.Assignment{Suite: b.Suite, Scenario: scenario, Runtime: found, Name: runtime, Flags: b.Options.Flags()}, err
}

// Stage writes a scenario's workspace into a new or empty folder, with the skill where the named runtime finds it.
// It returns the zip that it made beside the folder, if the runtime needs one uploaded.
func Stage(ctx context.Context, b *bench.Bench, scenario *scenarios.Scenario, dir, runtime, skillDir string) (upload string, err error) {
	entry, err := b.Runtimes.Get(runtime, false)
	if err != nil {
		return "", err
	}
	installer, installs := entry.Runtime.(agent.Installer)
	assignment, notManual := Assign(b, scenario, runtime)
	if !installs && notManual != nil {
		return "", fmt.Errorf("%s looks for no skill in a workspace; leave out --runtime", runtime)
	}
	if err := assignment.Refusal(); err != nil && notManual == nil {
		return "", err
	}
	loaded, err := b.LoadSkill(ctx, skillDir, "")
	switch {
	case errors.Is(err, bench.ErrNoSkill):
		return "", fmt.Errorf("there is no skill to install for %s: %w", runtime, err)
	case err != nil:
		return "", err
	case installs:
		return "", b.Stage(ctx, dir, scenario.Start.Tree, tree.Diff(tree.Tree{}, installer.Installation(loaded)))
	}
	assignment.Dir = dir
	return stageByHand(ctx, b, assignment, loaded)
}

// stageByHand also writes the stamp, by which the workspace is recognised when it comes back.
func stageByHand(ctx context.Context, b *bench.Bench, assignment manual.Assignment, of *skill.Skill) (upload string, err error) {
	scenario := assignment.Staged()
	equipment := assignment.Runtime.Equipment(scenario, of)
	err = b.Stage(ctx, assignment.Dir, scenario.Start.Tree, tree.Diff(tree.Tree{}, equipment))
	if err != nil || !assignment.Runtime.Uploads {
		return "", err
	}
	upload = manual.UploadOf(assignment.Dir)
	return upload, manual.WriteUpload(upload, scenario, of)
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

// manualRuntimeOf returns the named runtime, or else the run's only manual one, or else "".
func manualRuntimeOf(run recordings.Run, named string) string {
	isProgram := func(runtime recordings.RuntimeInfo) bool { return runtime.Source != agent.FromPerson }
	if byHand := slices.DeleteFunc(slices.Clone(run.Plan.Runtimes), isProgram); named == "" && len(byHand) == 1 {
		return byHand[0].Name
	}
	return named
}

// Briefing is a request for procedures.
type Briefing struct {
	// Scenarios are ids or names; none means all that the runtime can take, the preflight too.
	Scenarios []string
	// Runtime may be empty where Run has one manual runtime.
	Runtime string
	// Run, unless empty, receives the results.
	Run string
	// Skill is a checkout, in place of the run's or the configured one.
	Skill string
}

// Brief makes the assignments that a briefing asks for.
func Brief(ctx context.Context, b *bench.Bench, briefing Briefing) (assignments []manual.Assignment, err error) {
	if briefing.Skill != "" {
		if _, err := b.LoadSkill(ctx, briefing.Skill, ""); err != nil {
			return nil, err
		}
	}
	recording := &recordings.Recording{}
	if briefing.Run != "" {
		if recording, err = b.Store.Find(briefing.Run); err != nil {
			return nil, err
		}
	}
	named := map[*scenarios.Scenario]bool{}
	for _, name := range briefing.Scenarios {
		cases, err := b.Suite.Select([]string{name})
		if err != nil {
			return nil, err
		}
		if len(cases) == 0 {
			named[b.Suite.Preflight] = true
		}
		for _, scenario := range cases {
			named[scenario] = true
		}
	}
	common, err := Assign(b, nil, manualRuntimeOf(recording.Run, briefing.Runtime))
	if err != nil {
		return nil, err
	}
	common.Run, common.Checkout = recording.ID, cmp.Or(briefing.Skill, b.Config.Skill)
	if was := recording.Skill; was != nil {
		common.Version = was.String()
		if briefing.Skill == "" && tree.IsFolder(was.Dir) == nil {
			common.Checkout = was.Dir
		}
	}
	for _, scenario := range b.Suite.All() {
		common.Scenario = scenario
		switch refusal := common.Refusal(); {
		case named[scenario] && refusal != nil:
			return nil, refusal
		case named[scenario], len(named) == 0 && refusal == nil:
			assignments = append(assignments, common)
		}
	}
	if len(assignments) == 0 {
		return nil, fmt.Errorf("no scenario of the suite is for %s: %s", common.Name, common.Runtime.WhyNot(common.Scenario))
	}
	return assignments, nil
}

// requireSameSuite refuses a run whose cells would not be comparable with one that is graded today.
func requireSameSuite(b *bench.Bench, run recordings.Run) error {
	if err := b.SameSuite(run); err != nil || run.Suite.Hash == b.Suite.Hash {
		return err
	}
	regrade := hint.New("hand in to the new run that this makes", "regrade %s", run.ID)
	return regrade.After(fmt.Errorf("another version of the suite graded run %s", run.ID))
}
