package readiness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/parity"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/sitting"
	"github.com/helix-bench/helix-bench/tui/internal/spotcheck"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// goToNext opens the first thing that waits for a person. Where none does, it moves to the next square that blocks.
func (s *Screen) goToNext() {
	st := s.standing()
	finding := pane.At(st.forPerson(), 0)
	s.moveTo(finding)
	switch finding.Kind {
	case "":
		s.moveToNextBlocker()
	case release.Unsure:
		s.openCell(finding)
	case release.Unsigned:
		s.spotCheck(finding.Key())
	default:
		s.sit(finding.Key())
	}
}

func (s *Screen) moveToNextBlocker() {
	st, isHere := s.standing(), about(s.pair())
	blockers := st.blockers(st.isInGrid)
	next := pane.NextIndex(blockers, slices.IndexFunc(blockers, isHere), func(f release.Finding) bool { return !isHere(f) })
	s.moveTo(pane.At(blockers, next))
	s.session.Say("Nothing waits to be ruled on, read or handed in; Next says what still blocks")
}

// runOf gives the run that a finding is about, or nil.
func (s *Screen) runOf(finding release.Finding) *recordings.Recording {
	return cmp.Or(s.run, s.standing().Recording(finding.Run))
}

func (s *Screen) openCell(finding release.Finding) {
	s.session.Push(scenario.Recorded(s.session, s.runOf(finding), finding.Key()))
}

func (s *Screen) spotCheck(first recordings.Key) {
	if s.run != nil {
		s.session.Push(spotcheck.New(s.session, s.run, first))
		return
	}
	version, ctx := *s.standing().Run.Skill, s.session.Tasks().Context()
	s.session.Push(spotcheck.Of(s.session, func(_ context.Context, b *bench.Bench) ([]release.Reading, error) {
		candidate, err := release.CandidateOf(ctx, b, version)
		return candidate.Readings, err
	}, first))
}

func (s *Screen) sit(key recordings.Key) {
	if s.run == nil {
		key.Trial = 1 // the number is one within the finding's run
	}
	s.session.Push(sitting.New(s.session, s.run, key))
}

// beginSitting opens on a runtime's first scenario that is left. It asks which runtime, if there are several.
func (s *Screen) beginSitting() {
	st := s.standing()
	begin := func(runtime string) {
		key := pane.At(st.leftFor(runtime), 0).Key()
		key.Runtime = runtime
		s.sit(key)
	}
	if len(st.byHand) == 1 {
		begin(st.byHand[0])
		return
	}
	picker := &dialog.Picker{Title: "A sitting with", Options: func(t *theme.Theme) (options []dialog.Option) {
		for _, runtime := range st.byHand {
			left := t.Muted.Render(cmp.Or(st.describeLeft(runtime), "nothing left"))
			options = append(options, dialog.Option{Label: pane.Safe(runtime), Note: left, Pick: func() { begin(runtime) }})
		}
		return options
	}}
	picker.List.Index = slices.Index(st.byHand, s.pair().Runtime)
	s.session.Ask(picker)
}

func (s *Screen) runMissing() {
	b, candidate := s.session.Bench, s.standing().Candidate
	s.session.Plan(func(*recordings.Recording) {}, func(ctx context.Context, _ string) (*sweep.Sweep, error) {
		return candidate.PlanMissing(ctx, b, sweep.Request{})
	})
}

func (s *Screen) retry() {
	pair := s.pair()
	if slices.Contains(s.standing().byHand, pair.Runtime) {
		s.sit(recordings.Key{Scenario: s.row().Scenarios()[0].ID, Runtime: pair.Runtime})
		return
	}
	s.session.Start(sweep.Request{Scenarios: []string{pair.Scenario}, Runtimes: []string{pair.Runtime}}, func(*recordings.Recording) {})
}

func (s *Screen) open() {
	if open, _ := s.opener(); open != nil {
		open()
	}
}

// opener returns what enter does on the square under the cursor, or says why it does nothing.
func (s *Screen) opener() (open func(), why string) {
	st, pair, run := s.standing(), s.pair(), s.session.Run
	if s.row().IsTable() {
		return s.toggleTable, ""
	}
	if pair.Runtime == "" {
		if _, compared := st.parityOf(pair.Scenario); !compared {
			return nil, "parity needs two runtimes whose cells count"
		}
		return func() { s.session.Push(parity.OfRelease(s.session, st.Check, st.scenario(pair.Scenario))) }, ""
	}
	trials := st.Square(pair).Trials
	finding := st.places[pair].Finding
	live := s.live(pair)
	switch {
	case live != nil:
		return func() { s.session.Push(scenario.Recorded(s.session, run.Recording, live.Key)) }, ""
	case len(trials) > 1:
		return func() { s.pickTrial(trials) }, ""
	case len(trials) == 1:
		return s.trialOpener(trials[0]), ""
	case st.needsHandIn(finding):
		return func() { s.sit(finding.Key()) }, ""
	case finding.Trial > 0 && s.runOf(finding) != nil:
		return func() { s.openCell(finding) }, ""
	}
	return nil, "this cell has no trial yet"
}

// trialOpener lists the failed checks of a hand-in that was replaced, since its cell holds the later one.
func (s *Screen) trialOpener(trial recordings.Entry) func() {
	if !trial.Cell.Replaced() {
		return func() { s.session.Push(scenario.Recorded(s.session, trial.Recording, trial.Cell.Key)) }
	}
	lines := []string{"A later hand-in replaced it, but its failure still counts. It failed:", ""}
	for _, check := range trial.Cell.Checks {
		if check.Blocks() {
			lines = append(lines, check.ID+" "+check.Title)
		}
	}
	return func() { s.session.Ask(&dialog.Notice{Title: s.title(), Text: strings.Join(lines, "\n")}) }
}

// pickTrial puts the cursor on the first that did not pass.
func (s *Screen) pickTrial(trials []recordings.Entry) {
	picker := &dialog.Picker{Title: "Trials of " + s.title() + ", the oldest first"}
	picker.List.Index = slices.IndexFunc(trials, func(t recordings.Entry) bool { return t.Cell.Status != recordings.Pass })
	picker.Options = func(t *theme.Theme) (options []dialog.Option) {
		for _, trial := range trials {
			result := wording.Result(t, trial.Cell)
			options = append(options, dialog.Option{Label: trialName(trial), Note: result, Pick: s.trialOpener(trial)})
		}
		return options
	}
	s.session.Ask(picker)
}

func trialName(trial recordings.Entry) string {
	number := wording.If(trial.Recording.Plan.Trials > 1, fmt.Sprintf("trial %d", trial.Cell.Trial))
	return wording.List(pane.Safe(trial.Recording.ID), number, wording.If(trial.Cell.Replaced(), "replaced"))
}

// waivable is the square's blocker that a waiver would excuse, or the zero value.
func (s *Screen) waivable() release.Finding {
	isHere := about(s.pair())
	return pane.At(s.standing().blockers(func(f release.Finding) bool { return isHere(f) && f.Waivable() }), 0)
}

func (s *Screen) askReason() {
	b, st, finding := s.session.Bench, s.standing(), s.waivable()
	waive := func(request release.WaiverRequest) (err error) {
		if s.run != nil {
			_, err = release.Waive(b, s.run, request)
		} else {
			_, err = st.Waive(b, request)
		}
		return err
	}
	s.session.Ask(&dialog.Input{
		Title: "Waive " + s.title(), Prompt: "Reason ", Required: "A waiver needs a reason.",
		Text: "Say why this need not hold up the release. The waiver covers only what fails now.",
		Submit: func(reason string) {
			request := release.WaiverRequest{Scenario: finding.Scenario, Runtime: finding.Runtime, Reason: reason}
			s.session.Write("waiving", "Cannot waive", func(context.Context) (func(), error) { return nil, waive(request) })
		},
	})
}
