// Package handin gives a person the scenarios of a manual runtime, and grades what they hand in.
package handin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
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
	entry, err := b.Runtimes.Get(runtime, false)
	if err != nil && runtime != "" {
		return manual.Assignment{}, err
	}
	found, err := manual.Find(runtime, entry.Base)
	return manual.Assignment{Suite: b.Suite, Scenario: scenario, Runtime: found, Name: runtime}, err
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
	// Scenarios are ids or names; none means all, the preflight too.
	Scenarios []string
	// Runtime may be empty where Run has one manual runtime.
	Runtime string
	// Run, unless empty, receives the results.
	Run string
	// Skill is a checkout, in place of the run's or the configured one.
	Skill string
	// Flags are for each helix-bench command of a procedure.
	Flags []string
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
		scenario, err := b.Suite.Find(name)
		if err != nil {
			return nil, err
		}
		named[scenario] = true
	}
	common, err := Assign(b, nil, manualRuntimeOf(recording.Run, briefing.Runtime))
	if err != nil {
		return nil, err
	}
	common.Run, common.Checkout, common.Flags = recording.ID, cmp.Or(briefing.Skill, b.Config.Skill), briefing.Flags
	if was := recording.Skill; was != nil {
		common.Version = was.String()
		if briefing.Skill == "" && tree.IsFolder(was.Dir) == nil {
			common.Checkout = was.Dir
		}
	}
	for _, scenario := range b.Suite.All() {
		if len(named) == 0 || named[scenario] {
			common.Scenario = scenario
			assignments = append(assignments, common)
		}
	}
	return assignments, nil
}

// ProgressFile is where a person's progress with a cell is kept.
func ProgressFile(b *bench.Bench, run string, key recordings.Key) string {
	name := fmt.Sprintf("%s+%s+%s+%d.json", run, url.PathEscape(key.Scenario), url.PathEscape(key.Runtime), key.Trial)
	return filepath.Join(b.Store.Dir(), "checklists", name)
}

// StageFor stages an assignment in its Dir, with the run's version of the
// skill. If that cannot be found, skillDir says where to look.
func StageFor(ctx context.Context, b *bench.Bench, run recordings.Run, assignment manual.Assignment, skillDir string) (err error) {
	if err := requireSameSuite(b, run); err != nil {
		return err
	}
	loaded := skillOf(ctx, b, run)
	if loaded == nil {
		if loaded, err = b.LoadSkill(ctx, skillDir, ""); err != nil {
			return err
		}
	}
	if run.Skill != nil && run.Skill.Hash != loaded.Version.Hash {
		return fmt.Errorf("run %s tests %s, and %s now holds other files; check that version out, or start a new run",
			run.ID, run.Skill, loaded.Dir)
	}
	staged := assignment.Staged()
	return b.Stage(ctx, assignment.Dir, staged.Start.Tree, tree.Diff(tree.Tree{}, assignment.Runtime.Equipment(staged, loaded)))
}

// requireSameSuite refuses a run whose cells would not be comparable with one that is graded today.
func requireSameSuite(b *bench.Bench, run recordings.Run) error {
	if err := b.SameSuite(run); err != nil || run.Suite.Hash == b.Suite.Hash {
		return err
	}
	return fmt.Errorf("another version of the suite graded run %s; use `helix-bench regrade %[1]s`, and hand in to the new run", run.ID)
}
