package sweep

import (
	"context"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench/judge"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// CheckJudge refuses a judge that lacks consent, or whose spending a budget could not count. The judge may be nil.
func CheckJudge(j *judge.Judge, consent bool, budget Budget) error {
	switch {
	case j == nil:
		return nil
	case !consent && !j.Rehearsed():
		return fmt.Errorf("the judge %s would spend tokens on each unsure check; add --functional (or TEST_FUNCTIONAL=1) to agree", j.Name)
	case budget.isSet() && j.Base == registry.Command:
		return fmt.Errorf("a budget cannot be kept for the judge %s: a command reports no tokens and no cost", j.Name)
	case budget.USD > 0 && !j.ReportsCost && j.Settings.Price == nil:
		return fmt.Errorf("--budget-usd cannot be kept for the judge %s: it reports no cost; give it a price, or use --budget-tokens", j.Name)
	}
	return nil
}

// Judge puts a recorded run's unsure checks to options.Judge, within a budget.
func Judge(ctx context.Context, recording *recordings.Recording, budget Budget, options RunOptions) error {
	if err := CheckJudge(options.Judge, options.Consent, budget); err != nil {
		return err
	}
	release, err := recording.Hold()
	if err != nil {
		return err
	}
	defer release()
	r := &runner{options: options, recording: recording, budget: newBudgetTracker(budget)}
	return r.judgeCells(ctx)
}

// judgeCells asks about one check at a time, and stores each answer. Work that is
// the same as in an earlier cell is settled by that cell's answer, and costs nothing.
func (r *runner) judgeCells(ctx context.Context) error {
	j := r.options.Judge
	if j == nil {
		return nil
	}
	asked := map[[2]string]bool{}
	for cell := range r.recording.Cells() {
		for _, check := range cell.Checks {
			if !cell.HasWork() || !j.Wants(check) {
				continue
			}
			subject := [2]string{r.recording.SubjectOf(cell, check).Content, check.ID}
			if asked[subject] {
				continue
			}
			asked[subject] = true
			if r.budget.isSpent() {
				r.tell(Progress{Phase: Judged, Key: cell.Key, Note: "the judge stops, since " + r.budget.String()})
				return nil
			}
			goOn, err := r.judgeCheck(ctx, cell, check)
			if !goOn {
				return err
			}
		}
	}
	return nil
}

func (r *runner) judgeCheck(ctx context.Context, cell recordings.Cell, check verify.Result) (goOn bool, err error) {
	j := r.options.Judge
	r.tell(Progress{Phase: Judging, Key: cell.Key, Note: check.ID + " goes to " + j.Name})
	judgement, failure := j.Ask(ctx, r.recording, cell, check)
	judgement.Usage = priced(judgement.Usage, j.Settings.Price)
	if mayHaveCost(outcome.Outcome{Usage: judgement.Usage, Failure: failure}) {
		r.budget.pay(judgement.Usage)
	}
	if err := r.recording.AddJudgement(judgement); err != nil {
		return false, err
	}
	note := fmt.Sprintf("%s is judged a %s", check.ID, judgement.Status)
	if judgement.Refused != "" {
		note = fmt.Sprintf("%s stays unsure: %s", check.ID, judgement.Refused)
	}
	r.tell(Progress{Phase: Judged, Key: cell.Key, Note: note})
	return ctx.Err() == nil && !stopsRuntime(failure), ctx.Err()
}
