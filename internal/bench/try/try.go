// Package try asks whether an edit made the skill worse, with as few turns as it can. It reuses the
// baseline's stored cells, screens each scenario once, and goes on only where something looks changed.
package try

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
)

// Request is a try as a user asks for it.
type Request struct {
	// Scenarios are ids or names; none means all.
	Scenarios []string
	Runtime   string
	// Skill is a folder, in place of the configured one. Against is the baseline's git ref; by default HEAD.
	Skill, Against string
	Rehearse       bool
	// MaxCells bounds the cells of both sides; 0 takes a default. The budget in Limits covers both too.
	MaxCells int
	sweep.Limits
}

// Try is planned. Nothing is written until Run is called.
type Try struct {
	// Screening runs each scenario once, on the edited skill.
	Screening *sweep.Sweep
	// MaxCells is the most that will be run.
	MaxCells int
	// Interim, unless nil, is given the comparison so far: at the start, and after each cell. It is never called twice at once.
	Interim func(Result)

	bench    *bench.Bench
	request  Request
	baseline *sweep.Sweep
}

// Plan checks a request, and reads both versions of the skill.
func Plan(ctx context.Context, b *bench.Bench, request Request) (*Try, error) {
	request.Against = cmp.Or(request.Against, "HEAD")
	entry, err := b.Runtimes.Get(request.Runtime, request.Rehearse)
	switch {
	case request.Runtime == "":
		return nil, errors.New("name the agent to try it on with --runtime, such as claude-code")
	case err != nil:
		return nil, err
	case entry.Source == agent.FromControl || entry.Source == agent.FromPerson:
		return nil, fmt.Errorf("%s is a %s runtime, and a try needs an agent that reads the skill", entry.Name, entry.Source)
	case cmp.Or(request.Skill, b.Config.Skill) == "":
		return nil, bench.ErrNoSkill
	}
	t := &Try{bench: b, request: request}
	asked := sweep.Request{
		Scenarios: request.Scenarios, Runtimes: []string{request.Runtime}, Skill: request.Skill,
		Rehearse: request.Rehearse, Limits: request.Limits,
	}
	if t.Screening, err = sweep.Plan(ctx, b, asked); err != nil {
		return nil, err
	}
	asked.SkillRef = request.Against
	if t.baseline, err = sweep.Plan(ctx, b, asked); err != nil {
		return nil, err
	}
	scenarios := len(t.scenarios())
	if scenarios == 0 {
		return nil, errors.New("a try needs a scenario beside the preflight")
	}
	// Enough for three trials a side everywhere, and for one scenario to go to its limit.
	t.MaxCells = cmp.Or(request.MaxCells, 6*scenarios+2*maxTrials-6)
	t.Screening.Header.Label = "try against " + request.Against
	t.baseline.Header.Label = "baseline of a try"
	return t, nil
}

func (t *Try) scenarios() []string { return t.Screening.Header.Plan.Scenarios }

// Unchanged reports whether the two versions are the same, so that there is nothing to try.
func (t *Try) Unchanged() bool { return t.Screening.Header.Skill.Hash == t.baseline.Header.Skill.Hash }

// Baseline is the version that the edit is held against.
func (t *Try) Baseline() recordings.SkillInfo { return *t.baseline.Header.Skill }

// Outlook says what follows the screening, for a person who is asked to pay.
func (t *Try) Outlook(ctx context.Context) string {
	stored := t.stored(ctx, t.baseline)
	lacking := slices.DeleteFunc(slices.Clone(t.scenarios()), func(id string) bool { return graded(stored, id) > 0 })
	baseline := "The baseline's stored cells are reused"
	if len(lacking) > 0 {
		baseline = "The baseline needs " + figure.Count(len(lacking), "more cell") + ", at a like cost each"
	}
	return fmt.Sprintf("That is for the edit alone. %s. Further cells run only where something looks changed, up to %d in all",
		baseline, t.MaxCells)
}

// Run screens the edit, and follows up on what looks changed. An interrupted try returns ctx's error.
func (t *Try) Run(ctx context.Context, options sweep.RunOptions) (Result, error) {
	options = options.SharingBudget(t.Screening.Limits().Budget)
	r := &rounds{Try: t, options: options, after: newSide(t.Screening), before: newSide(t.baseline)}
	if t.Unchanged() {
		return r.unchanged(), nil
	}
	if err := t.Screening.Ready(options.Consent); err != nil {
		if len(t.Screening.Paid()) > 0 && !options.Consent {
			err = fmt.Errorf("%w. %s", err, t.Outlook(ctx))
		}
		return Result{}, err
	}
	if err := r.run(ctx); err != nil {
		return Result{}, err
	}
	return r.result(), nil
}
