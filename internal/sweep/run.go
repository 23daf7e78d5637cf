package sweep

import (
	"context"
	"os"
	"slices"
	"sync"

	"github.com/helix-bench/helix-bench/internal/redact"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

// runner is a sweep that is under way.
type runner struct {
	*Sweep
	options   RunOptions
	recording *recordings.Recording
	yard      *yard
	secrets   redact.Redactor
	telling   sync.Mutex
}

// Run runs the pending cells, and stores each as it ends. When ctx is
// cancelled, it ends the running cells, stores them as interrupted, and
// returns the recording with ctx's error. Nothing that it started outlives it.
func (s *Sweep) Run(ctx context.Context, options RunOptions) (*recordings.Recording, error) {
	if err := s.Ready(options.Consent); err != nil {
		return nil, err
	}
	parent, err := TempRoot()
	if err != nil {
		return nil, err
	}
	recording, release, err := s.hold()
	if err != nil {
		return nil, err
	}
	defer release()
	r := &runner{
		Sweep: s, options: options, recording: recording, secrets: s.bench.Secrets(),
		yard: newYard(parent, recording.ID, s.bench.Suite.Ignore),
	}
	defer r.yard.close()
	r.tell(Progress{Phase: Begun})
	unfit, err := r.preflights(ctx)
	if err == nil {
		err = newScheduler(r, unfit).run(ctx)
	}
	return recording, err
}

func (s *Sweep) hold() (recording *recordings.Recording, release func(), err error) {
	if s.resumed == nil {
		return s.bench.Store.Create(s.Header)
	}
	if release, err = s.resumed.Hold(); err == nil {
		// Another process may have finished some since they were planned.
		s.Pending = slices.DeleteFunc(s.Pending, func(key recordings.Key) bool { return !s.resumed.Cell(key).Resumable() })
	}
	return s.resumed, release, err
}

// Secrets knows the secrets that a runtime could see in its environment.
func (b *Bench) Secrets() redact.Redactor {
	var passed []string
	for _, settings := range b.Config.Runtimes {
		passed = append(passed, settings.Env...)
	}
	return redact.FromEnv(os.Environ(), passed)
}

func (r *runner) tell(progress Progress) {
	if r.options.Observe == nil {
		return
	}
	r.telling.Lock()
	defer r.telling.Unlock()
	progress.Recording = r.recording
	r.options.Observe(progress)
}

// blank is a cell with all that is known before it runs.
func (r *runner) blank(key recordings.Key) recordings.Cell {
	cell := recordings.Cell{Key: key, Source: r.runtimes[key.Runtime].Source}
	cell.Versions.Suite = r.Header.Suite.Hash
	if r.skillFor(key) != nil {
		cell.Versions.Skill = r.skill.Version.Hash
	}
	return cell
}

// scenario returns one that the plan names, which the suite is known to have.
func (s *Sweep) scenario(id string) *scenarios.Scenario {
	all := s.bench.Suite.Scenarios
	return all[slices.IndexFunc(all, func(scenario *scenarios.Scenario) bool { return scenario.ID == id })]
}
