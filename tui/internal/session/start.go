package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/bench/try"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
)

// work is a planned sweep or try.
type work struct {
	// sweep is what runs first, and outlook says what may follow it.
	sweep   *sweep.Sweep
	outlook string
	// isEmpty is set for work that will run nothing, and so needs no consent.
	isEmpty bool
	start   func(consent bool)
}

// Start plans a sweep, asks for the skill and for consent where they are
// needed, and runs it. It calls started once the run is on disk.
func (s *Session) Start(request sweep.Request, started func(*recordings.Recording)) {
	needsSkill := slices.ContainsFunc(request.Runtimes, func(name string) bool { return s.Runtime(name).Source != agent.FromControl })
	s.Plan(started, func(ctx context.Context, skillDir string) (*sweep.Sweep, error) {
		if len(request.Runtimes) == 1 {
			if err := s.locate(request.Runtimes[0]); err != nil {
				return nil, err
			}
		}
		if needsSkill {
			request.Skill = skillDir
		}
		return sweep.Plan(ctx, s.Bench, request)
	})
}

// locate spares the user the questions about a run that could only be blocked.
func (s *Session) locate(runtime string) error {
	if err := s.Bench.Runtimes.Locate(runtime); err != nil {
		return fmt.Errorf("%s cannot run here: %w\n\nFix that and try again, or choose another runtime", runtime, err)
	}
	return nil
}

// Resume is Start for what a run has left to do.
func (s *Session) Resume(id string, started func(*recordings.Recording)) {
	s.Plan(started, func(ctx context.Context, skillDir string) (*sweep.Sweep, error) {
		planned, err := sweep.Resume(ctx, s.Bench, id, "", sweep.Limits{})
		if err != nil && skillDir != "" {
			if moved, err := sweep.Resume(ctx, s.Bench, id, skillDir, sweep.Limits{}); err == nil {
				return moved, nil
			}
		}
		return planned, err
	})
}

// Plan is Start for a sweep that the caller plans, off the loop.
func (s *Session) Plan(started func(*recordings.Recording), plan func(ctx context.Context, skillDir string) (*sweep.Sweep, error)) {
	s.prepare(func(ctx context.Context, skillDir string) (work, error) {
		planned, err := plan(ctx, skillDir)
		return work{sweep: planned, start: func(consent bool) { s.runSweep(planned, consent, started) }}, err
	})
}

// StartTry is Start for a try. It calls begun just before the try runs, and ended with its result.
func (s *Session) StartTry(request try.Request, begun func(*try.Try), ended func(try.Result, error)) {
	s.prepare(func(ctx context.Context, skillDir string) (work, error) {
		request.Skill = skillDir
		planned, err := try.Plan(ctx, s.Bench, request)
		if err == nil {
			err = s.locate(request.Runtime)
		}
		if err != nil {
			return work{}, err
		}
		w := work{sweep: planned.Screening, isEmpty: planned.Unchanged()}
		if len(w.sweep.Paid()) > 0 && !w.isEmpty {
			w.outlook = planned.Outlook(ctx) + "."
		}
		w.start = func(consent bool) {
			begun(planned)
			s.runTry(planned, consent, ended)
		}
		return w, nil
	})
}

func (s *Session) prepare(plan func(ctx context.Context, skillDir string) (work, error)) {
	if why := s.Busy(); why != "" {
		s.Say(why)
		return
	}
	s.planning = true
	skillDir := s.SkillDir
	s.Tasks().Go(func(ctx context.Context) func() {
		w, err := plan(ctx, skillDir)
		var estimate sweep.Estimate
		if err == nil {
			estimate = w.sweep.Estimate()
		}
		return func() {
			s.planning = false
			switch {
			case errors.Is(err, bench.ErrNoSkill), err == nil && len(w.sweep.LacksSkill()) > 0:
				s.AskForSkill(func() { s.prepare(plan) })
			case err != nil:
				s.Ask(dialog.Failure("The run cannot start", err))
			case len(w.sweep.Paid()) > 0 && !w.isEmpty:
				s.askConsent(w, estimate)
			default:
				s.begin(w, false)
			}
		}
	})
}

func (s *Session) begin(w work, consent bool) {
	if why := s.Busy(); why != "" {
		s.Say(why)
		return
	}
	w.start(consent)
}

func (s *Session) askConsent(w work, estimate sweep.Estimate) {
	box := &dialog.Confirm{Title: "Spend tokens?", Text: consentText(w, estimate), Verb: "spend them", Yes: func() { s.begin(w, true) }}
	input := &dialog.Input{Title: "Cap the run", Prompt: "Cap ", Text: "No cell starts once this is spent. Give dollars as $5, or tokens as 200000."}
	input.Submit = func(typed string) {
		budget, err := sweep.ParseBudget(typed)
		if err == nil {
			err = w.sweep.Cap(budget)
		}
		if err != nil {
			s.Ask(input.Again(err))
		}
		box.Text = consentText(w, estimate)
	}
	askCap := func() { s.Ask(input.Again(nil)) }
	box.Extra = []keys.Binding{{Keys: "c", Footer: "set a cap", Do: askCap}}
	s.Ask(box)
}

func consentText(w work, estimate sweep.Estimate) string {
	planned := w.sweep
	var models []string
	for _, runtime := range planned.Paid() {
		models = append(models, cmp.Or(estimate.Models[runtime], "the default of "+runtime))
	}
	limits := planned.Limits()
	facts := []string{
		"Model  " + strings.Join(models, ", "),
		"Money  " + cmp.Or(estimate.Money(), "not known"),
		"Time   " + cmp.Or(estimate.Time(), "not known") + "; a cell may take " + figure.Duration(limits.Timeout),
		"Cap    " + limits.Budget.String() + "; c sets one",
	}
	spend := fmt.Sprintf("%s would spend %s. %s", strings.Join(planned.Paid(), " and "), estimate, w.outlook)
	paragraphs := append([]string{spend, strings.Join(facts, "\n")}, planned.Warnings()...)
	if planned.CanRehearse() {
		paragraphs = append(paragraphs, "A rehearsal tries the same program for free.")
	}
	return strings.Join(paragraphs, "\n\n")
}
