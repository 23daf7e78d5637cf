package tapes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tapes/replay"
	"github.com/helix-bench/helix-bench/verify"
)

const reference = "reference"

// recordedCell is the work that a tape films for one scenario.
type recordedCell struct {
	scenario *scenarios.Scenario
	// work holds only the prompt and the start tree when the cell is live.
	work recordings.Export
	live bool
	// note says on the screen whose work it is.
	note string
	// fails is true when one of its checks blocks.
	fails bool
	// played is true once the tape has come to its turn.
	played bool
}

func (s *Set) openSource(ctx context.Context) (err error) {
	request, name := s.request, s.request.Cell.Runtime
	if request.Run != "" {
		if s.run, err = s.bench.Store.Find(request.Run); err != nil {
			return err
		}
		return s.bench.SameSuite(s.run.Run)
	}
	if request.Live && name == "" {
		return fmt.Errorf("--live needs a runtime to run; name one with --runtime: %s", strings.Join(s.bench.Runtimes.Names(), ", "))
	}
	s.runtime, err = s.bench.Runtimes.Get(cmp.Or(name, reference), request.Rehearse)
	switch {
	case err != nil:
	case s.runtime.Source == agent.FromPerson:
		err = fmt.Errorf("%s has no terminal to film, so give --run for a cell that was handed in", name)
		err = hint.New("or film its steps", "procedure --runtime %s --out DIR", name).After(err)
	case request.Live:
		// Only the scenarios that were asked for are planned, since each may cost tokens.
		wanted := sweep.Request{Scenarios: s.named, Runtimes: []string{s.runtime.Name}, Skill: request.Skill, Rehearse: request.Rehearse}
		s.Live, err = sweep.Plan(ctx, s.bench, wanted)
	case s.runtime.Source != agent.FromControl:
		s.warn("this replays the reference answer, and not %s: add --run RUN for its recorded work, or --live to run it", name)
		s.runtime.Base = reference
	}
	return err
}

// cellFor returns nil to leave a scenario out without a warning.
func (s *Set) cellFor(ctx context.Context, scenario *scenarios.Scenario) (*recordedCell, error) {
	switch {
	case s.run != nil:
		return s.fromRun(scenario)
	case s.Live != nil:
		return s.liveCell(scenario), nil
	}
	// A control's answer comes straight from the suite, so that its tape is the same everywhere.
	control := s.runtime.Base
	answer := map[string]agent.Answer{reference: scenario.Answers.Reference, "flawed": scenario.Answers.Flawed}[control]
	if control == reference && len(answer.Changes) == 0 && answer.Reply == "" {
		s.warn("%s has no reference answer, so its reel shows an empty turn; add one, or use --run or --live", scenario.Label())
	}
	cell := startOf(scenario, control, agent.FromControl)
	cell.Work = scenario.Played(answer)
	if !showsEvents(cell) {
		cell.Events = nil
	}
	graded, err := s.bench.Grade(ctx, scenario, cell.Work, false)
	return replayed(scenario, cell, graded.Checks), err
}

// showsEvents is false for a control whose events only repeat its files and its reply.
func showsEvents(cell recordings.Export) bool {
	return cell.Source != agent.FromControl || cell.ReportsTools || len(cell.Earlier) > 0
}

func replayed(scenario *scenarios.Scenario, cell recordings.Export, checks verify.Results) *recordedCell {
	return &recordedCell{scenario: scenario, work: cell, note: replay.Describe(cell.Origin), fails: checks.Status() == verify.Fail}
}

func startOf(scenario *scenarios.Scenario, runtime string, source agent.Source) recordings.Export {
	return recordings.Export{
		Origin: recordings.Origin{Scenario: scenario.ID, Runtime: runtime, Source: source, Arm: recordings.WithSkill},
		Work:   recordings.Work{Prompt: scenario.Prompt(), Start: scenario.Start.Tree, End: scenario.Start.Tree},
	}
}

func (s *Set) fromRun(scenario *scenarios.Scenario) (*recordedCell, error) {
	if !slices.Contains(s.run.Plan.Scenarios, scenario.ID) && !s.isNamed(scenario.ID) {
		return nil, nil
	}
	key := s.request.Cell
	key.Scenario = scenario.ID
	cell, err := s.run.Pick(key)
	if err != nil {
		return nil, err
	}
	exported, err := Exported(s.bench, s.run, cell)
	return replayed(scenario, exported, cell.Checks), err
}

func (s *Set) liveCell(scenario *scenarios.Scenario) *recordedCell {
	if !slices.Contains(s.Live.Header.Plan.Scenarios, scenario.ID) {
		return nil
	}
	name := s.runtime.Name
	note := "Filming runs " + name + ", and replays that run."
	switch s.runtime.Source {
	case agent.FromControl:
		note = "Filming plays the " + name + " answer, prepared in advance. No agent runs."
	case agent.FromRehearsal:
		note = "Filming rehearses " + name + " on a script, with no model. Not an agent's work."
	}
	return &recordedCell{scenario: scenario, work: startOf(scenario, name, s.runtime.Source), live: true, note: note}
}
