package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
)

// Busy is the Why of an action that starts a run. One runs at a time.
func (d *Desk) Busy() string {
	return keys.Unless(!d.planning && !d.Run.Active(), "a run is under way; x cancels it")
}

// CancelKey is the action that stops the run.
func (d *Desk) CancelKey() keys.Binding {
	return keys.Binding{
		Keys: "x", Help: "Cancel the run; finished cells are kept", Footer: "cancel",
		Why: keys.Unless(d.Run.Active(), "nothing is running"), Do: func() { d.Run.cancel() },
	}
}

// Request asks for some scenarios, or for all.
func (c Choice) Request(scenarios ...string) sweep.Request {
	return sweep.Request{Scenarios: scenarios, Runtimes: []string{c.Runtime}, Rehearse: c.Rehearse, Strict: c.Strict}
}

// Start plans a sweep, asks for the skill and for consent where they are
// needed, and runs it. If it gets that far, it calls started, which may be nil.
func (d *Desk) Start(request sweep.Request, started func(*Run)) {
	if slices.ContainsFunc(d.Runtimes, func(r Runtime) bool {
		return r.Source != agent.FromControl && slices.Contains(request.Runtimes, r.Name)
	}) {
		request.Skill = d.skillDir
	}
	d.plan(func(ctx context.Context) (*sweep.Sweep, error) {
		// This spares the user the questions for a run that could only be blocked.
		if len(request.Runtimes) == 1 {
			if err := d.Bench.Runtimes.Locate(request.Runtimes[0]); err != nil {
				return nil, fmt.Errorf("%s cannot run here: %w\n\nMend that and try again, or choose another runtime", request.Runtimes[0], err)
			}
		}
		return sweep.Plan(ctx, d.Bench, request)
	}, func() { d.Start(request, started) }, started)
}

// Resume is Start for what a run has left to do.
func (d *Desk) Resume(id string, started func(*Run)) {
	given := d.skillDir
	d.plan(func(ctx context.Context) (*sweep.Sweep, error) {
		planned, err := sweep.Resume(ctx, d.Bench, id, "", sweep.Limits{})
		if err != nil && given != "" {
			if moved, failure := sweep.Resume(ctx, d.Bench, id, given, sweep.Limits{}); failure == nil {
				return moved, nil
			}
		}
		return planned, err
	}, func() { d.Resume(id, started) }, started)
}

func (d *Desk) plan(plan func(context.Context) (*sweep.Sweep, error), again func(), started func(*Run)) {
	if why := d.Busy(); why != "" {
		d.Say(why)
		return
	}
	d.planning = true
	d.Tasks().Go(func(ctx context.Context) func() {
		planned, err := plan(ctx)
		var estimate sweep.Estimate
		if err == nil {
			estimate = planned.Estimate()
		}
		return func() {
			switch d.planning = false; {
			case err != nil:
				d.Ask(dialog.Failure("The run cannot start", err))
			case len(planned.LacksSkill()) > 0:
				d.AskForSkill(again)
			case len(planned.Paid()) > 0:
				d.Ask(consent(planned, estimate, func() { d.run(planned, true, started) }))
			default:
				d.run(planned, false, started)
			}
		}
	})
}

func consent(planned *sweep.Sweep, estimate sweep.Estimate, yes func()) *dialog.Confirm {
	parts := []string{fmt.Sprintf("%s would spend %s.", strings.Join(planned.Paid(), " and "), estimate)}
	parts = append(append(parts, planned.Warnings()...), "A rehearsal tries the same program for nothing.")
	return &dialog.Confirm{Title: "Spend tokens?", Text: strings.Join(parts, "\n\n"), Verb: "spend them", Yes: yes}
}
