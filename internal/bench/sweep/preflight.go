package sweep

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// probeTimeout is separate from a cell's timeout, which may be too short to start a program.
const probeTimeout = 2 * time.Minute

// preflights probes each runtime that has work to do, all at once, and returns their results by name.
func (r *runner) preflights(ctx context.Context) (map[string]recordings.Cell, error) {
	s := r.sweep
	onlyPreflight := len(s.Header.Plan.Scenarios) == 0
	names := s.names(func(e registry.Entry) bool {
		damaged := r.recording.Cell(s.Header.PreflightKey(e.Name)).Status == recordings.Error
		return onlyPreflight || damaged || s.hasPending(e.Name)
	})
	cells := make([]recordings.Cell, len(names))
	errs := make([]error, len(names))
	var all sync.WaitGroup
	for i, name := range names {
		all.Go(func() { cells[i], errs[i] = r.preflight(ctx, s.runtimes[name]) })
	}
	all.Wait()
	results := map[string]recordings.Cell{}
	for _, cell := range cells {
		results[cell.Runtime] = cell
	}
	return results, cmp.Or(errs...)
}

func (r *runner) preflight(ctx context.Context, entry registry.Entry) (recordings.Cell, error) {
	s := r.sweep
	cell := s.newCell(s.Header.PreflightKey(entry.Name))
	// A preflight that a person has handed in is kept, and so is a damaged one that may have been.
	held := r.recording.Cell(cell.Key)
	if held.Submission != nil || entry.Source == agent.FromPerson && held.Status == recordings.Error {
		return held, nil
	}
	r.tell(Progress{Phase: Probing, Key: cell.Key})
	cell.Started = time.Now().UTC()
	install := s.probe(ctx, entry, cell.Key)
	if ctx.Err() != nil {
		return cell, ctx.Err()
	}
	cell.DurationMS = time.Since(cell.Started).Milliseconds()
	cell.Versions.Runtime = install.Version
	cell.Image, cell.Warnings = install.Image, install.Warnings
	cell.Endpoint, cell.Login = install.Endpoint, install.Login.Seen
	if suite := s.bench.Suite; suite.Preflight != nil {
		cell.Checks, _ = suite.Grade(suite.Preflight, verify.Input{Install: install}, false)
	}
	cell.Status = recordings.StatusOf(cell.Checks.Status())
	failure := cmp.Or(install.Program.Failure, install.Login.Failure, install.Reach.Failure, bench.SkillFailure(cell.Checks))
	switch {
	case failure != nil:
		cell.Status, cell.Cause, cell.Detail = recordings.Fail, failure.Cause, failure.Detail
	case entry.Source == agent.FromPerson && len(s.Header.Plan.Scenarios) == 0:
		// The run is only this preflight, which a person has yet to do.
		cell.Status, cell.Detail = recordings.Awaiting, awaitsPerson
	case cell.Status == recordings.Skipped:
		cell.Reason = recordings.NothingApplies
	}
	cell, err := r.recording.Add(cell, nil)
	if err == nil {
		r.tell(Progress{Phase: Probed, Key: cell.Key, Cell: cell})
	}
	return cell, err
}

func (s *Sweep) probe(ctx context.Context, entry registry.Entry, key recordings.Key) (install outcome.Install) {
	given := s.skillFor(key)
	if entry.Runtime != nil {
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		install = entry.Runtime.Probe(ctx, given)
	}
	if given != nil {
		install.Skill = given.Tree
		install.Warnings = append(install.Warnings, s.shadowWarnings(entry.SkillFolders)...)
	}
	for i, warning := range install.Warnings {
		install.Warnings[i] = s.bench.Secrets.Text(warning)
	}
	install.Endpoint = s.bench.Secrets.Text(install.Endpoint)
	for _, fact := range []*outcome.Fact{&install.Program, &install.Login, &install.Reach} {
		fact.Seen = s.bench.Secrets.Text(fact.Seen)
		fact.Failure = fact.Failure.Redacted(s.bench.Secrets)
	}
	install.Version = s.bench.Secrets.Text(install.Version)
	return install
}
