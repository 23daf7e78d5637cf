package sweep

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

// runner is a sweep that is under way.
type runner struct {
	sweep      *Sweep
	options    RunOptions
	recording  *recordings.Recording
	workspaces *workspaces
	budget     *budgetTracker

	mu sync.Mutex
	// outputs are the unredacted files of chained cells.
	outputs map[recordings.Key]tree.Tree
}

// Run runs the pending cells, and stores each as it ends. When ctx is
// cancelled, it ends the running cells, stores them as interrupted, and
// returns the recording with ctx's error. Nothing that it started outlives it.
func (s *Sweep) Run(ctx context.Context, options RunOptions) (*recordings.Recording, error) {
	if err := s.Ready(options.Consent); err != nil {
		return nil, err
	}
	if err := CheckJudge(options.Judge, options.Consent, s.limits.Budget); err != nil {
		return nil, err
	}
	parent, err := bench.TempRoot()
	if err != nil {
		return nil, err
	}
	recording, release, err := s.hold()
	if err != nil {
		return nil, err
	}
	defer release()
	if s.skill != nil && s.resumed == nil {
		if err := recording.KeepSkill(s.SkillFiles()); err != nil {
			return recording, err
		}
	}
	r := &runner{
		sweep: s, options: options, recording: recording, outputs: map[recordings.Key]tree.Tree{},
		workspaces: newWorkspaces(parent, recording.ID, s.bench.Suite.Ignore),
		budget:     cmp.Or(options.budget, newBudgetTracker(s.limits.Budget)),
	}
	defer r.workspaces.removeAll()
	r.tell(Progress{Phase: Begun})
	preflights, err := r.preflights(ctx)
	if err == nil {
		err = newScheduler(r, preflights).run(ctx)
	}
	if err == nil {
		err = r.judgeCells(ctx)
	}
	return recording, err
}

func (s *Sweep) hold() (recording *recordings.Recording, release func(), err error) {
	if s.resumed == nil {
		return s.bench.Store.Create(s.Header)
	}
	release, err = s.resumed.Hold()
	if err == nil {
		// Another process may have finished some since they were planned.
		s.Pending = resumable(s.resumed, s.Pending)
	}
	return s.resumed, release, err
}

func (r *runner) tell(progress Progress) {
	if r.options.Observe == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	progress.Recording = r.recording
	r.options.Observe(progress)
}

// newCell returns a cell with all that is known before it runs.
func (s *Sweep) newCell(key recordings.Key) recordings.Cell {
	cell := recordings.Cell{Key: key, Source: s.runtimes[key.Runtime].Source}
	cell.Versions.Suite = s.Header.Suite.Hash
	if s.skillFor(key) != nil {
		cell.Versions.Skill = s.skill.Version.Hash
	}
	if key != s.Header.PreflightKey(key.Runtime) {
		cell.Versions.Inputs = s.scenario(key.Scenario).Inputs()
		cell.Versions.Settings = s.runtimes[key.Runtime].Fingerprint()
	}
	return cell
}

// skillFor returns the skill that a cell's runtime is given, or nil.
func (s *Sweep) skillFor(key recordings.Key) *skill.Skill {
	if key.Arm == recordings.WithoutSkill || s.runtimes[key.Runtime].Source == agent.FromControl {
		return nil
	}
	return s.skill
}

// scenario returns one that the plan names, which the suite is known to have.
func (s *Sweep) scenario(id string) *scenarios.Scenario {
	all := s.bench.Suite.Scenarios
	return all[slices.IndexFunc(all, func(scenario *scenarios.Scenario) bool { return scenario.ID == id })]
}
