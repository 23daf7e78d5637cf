package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"charm.land/huh/v2"

	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// The switches of a sweep.
const (
	rehearse     = "Rehearse: agents talk to a scripted model, for free"
	strict       = "Strict: any deviation from a criterion fails it"
	chain        = "Chain: each scenario starts from its parent's output"
	withoutSkill = "Also run without the skill, to see what it contributes"
)

type answers struct {
	runtimes, scenarios, options            []string
	trials, jobs, timeout, budget, skillRef string
}

func (s *Screen) defaultAnswers() *answers {
	a := &answers{runtimes: []string{s.session.Choice.Runtime}, trials: "1", jobs: strconv.Itoa(sweep.DefaultJobs)}
	folded, _ := s.session.Bench.Suite.Folded()
	for _, scenario := range folded.Scenarios {
		a.scenarios = append(a.scenarios, scenario.ID)
	}
	if s.session.Choice.Rehearse {
		a.options = append(a.options, rehearse)
	}
	if s.session.Choice.Strict {
		a.options = append(a.options, strict)
	}
	return a
}

func (s *Screen) askSweep() {
	a := *cmp.Or(s.lastAnswers, s.defaultAnswers())
	s.session.Ask(&dialog.Form{Title: "Start a sweep", Verb: "start", Groups: s.pages(&a), Submit: func() error {
		request, err := a.request()
		if err == nil {
			s.lastAnswers = &a
			s.session.Start(request, func(*recordings.Recording) { s.id = "" })
		}
		return err
	}})
}

func (s *Screen) pages(a *answers) []*huh.Group {
	var runtimes, scenarios []huh.Option[string]
	for _, r := range s.session.Runtimes {
		runtimes = append(runtimes, huh.NewOption(pane.Fit(pane.Safe(r.Name), 24)+"  "+r.State(), r.Name))
	}
	folded, tables := s.session.Bench.Suite.Folded()
	for _, scenario := range folded.Scenarios {
		cases := len(tables[scenario.ID])
		label := pane.Safe(scenario.Label()) + wording.If(cases > 0, " ("+figure.Count(cases, "case")+")")
		scenarios = append(scenarios, huh.NewOption(label, scenario.ID))
	}
	requireOne := func(ticked []string) error {
		if len(ticked) == 0 {
			return errors.New("tick at least one, with space")
		}
		return nil
	}
	list := func(title string, options []huh.Option[string], value *[]string) *huh.Group {
		return huh.NewGroup(huh.NewMultiSelect[string]().Title(title).Description("ctrl+a ticks all or none").
			Filterable(false).Value(value).Options(options...).Height(dialog.FormHeight).Validate(requireOne))
	}
	line := func(title, hint string, value *string) huh.Field {
		return dialog.LineField(pane.Fit(title, 12), value).Placeholder(hint).Inline(true)
	}
	return []*huh.Group{
		list("Runtimes (1 of 3)", runtimes, &a.runtimes),
		list("Scenarios (2 of 3)", scenarios, &a.scenarios),
		huh.NewGroup(
			huh.NewMultiSelect[string]().Title("Options (3 of 3)").Filterable(false).Value(&a.options).
				Options(huh.NewOptions(rehearse, strict, chain, withoutSkill)...).Height(6),
			line("Trials", "1", &a.trials),
			line("Jobs", "cells at once", &a.jobs),
			line("Timeout", "for each cell, such as 10m", &a.timeout),
			line("Budget", "none; dollars as $5, or tokens as 200000", &a.budget),
			line("Skill ref", "the files as they are; or a git ref", &a.skillRef),
		),
	}
}

func (a *answers) request() (request sweep.Request, err error) {
	if len(a.runtimes) == 0 || len(a.scenarios) == 0 {
		return request, errors.New("tick at least one runtime and one scenario")
	}
	has := func(option string) bool { return slices.Contains(a.options, option) }
	request = sweep.Request{
		Runtimes: a.runtimes, Scenarios: a.scenarios, SkillRef: strings.TrimSpace(a.skillRef),
		Rehearse: has(rehearse), Strict: has(strict), Chain: has(chain), WithoutSkill: has(withoutSkill),
	}
	var errs [4]error
	request.Trials, errs[0] = positive("Trials", "a whole number", a.trials, strconv.Atoi)
	request.Jobs, errs[1] = positive("Jobs", "a whole number", a.jobs, strconv.Atoi)
	request.Timeout, errs[2] = positive("Timeout", "a time, such as 90s or 10m,", a.timeout, time.ParseDuration)
	request.Budget, errs[3] = sweep.ParseBudget(a.budget)
	return request, cmp.Or(errs[:]...)
}

// positive reads a field, and returns 0 for one that is left empty.
func positive[N ~int | ~int64](name, form, text string, parse func(string) (N, error)) (N, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return 0, nil
	}
	if n, err := parse(text); err == nil && n > 0 {
		return n, nil
	}
	return 0, fmt.Errorf("%s must be %s above 0, not %q", name, form, text)
}
