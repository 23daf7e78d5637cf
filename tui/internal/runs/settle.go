package runs

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/bench/judge"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
)

func (s *Screen) showRulings() {
	flags := s.session.Hints()
	s.session.Tasks().Go(func(context.Context) func() {
		rulings, err := s.session.Bench.Store.Rulings()
		notice := &dialog.Notice{Title: "Rulings", Text: ansi.Strip(report.Rulings(rulings).Text(flags))}
		if err != nil {
			notice = dialog.Failure("Cannot read the rulings", err)
		}
		return func() { s.session.Ask(notice) }
	})
}

// askJudge offers to put a run's unsure checks to the chosen runtime.
func (s *Screen) askJudge(sum summary) {
	choice := s.session.Choice
	s.session.Tasks().Go(func(context.Context) func() {
		j, err := judge.New(s.session.Bench, choice.Runtime, choice.Rehearse)
		if err != nil {
			return func() { s.session.Ask(dialog.Failure("Choose the judge with t on the Graph tab", err)) }
		}
		text := "%s has %s. %s would read each unsure check with its work, which spends tokens. " +
			"An answer counts only if it quotes the work."
		if j.Rehearsed() {
			text = "%s has %s. %s is rehearsed, so a scripted model would answer. That is free, and settles nothing for a release."
		}
		return func() {
			s.session.Ask(&dialog.Confirm{
				Title: "Ask a model?", Verb: "ask it", Yes: func() { s.judge(sum.recording, j) },
				Text: fmt.Sprintf(text, sum.recording.ID, figure.Count(sum.card.Unsure, "unsure cell"), j.Name),
			})
		}
	})
}

func (s *Screen) judge(recording *recordings.Recording, j *judge.Judge) {
	s.session.Write("judging", "The judge stopped", func(ctx context.Context) (func(), error) {
		var notes []string
		options := sweep.RunOptions{Consent: true, Judge: j, Observe: func(progress sweep.Progress) {
			if progress.Phase == sweep.Judged {
				notes = append(notes, progress.Key.String()+": "+progress.Note)
			}
		}}
		err := sweep.Judge(ctx, recording, sweep.Budget{}, options)
		text := cmp.Or(strings.Join(notes, "\n"), "No check was left to ask about.")
		return func() { s.session.Ask(&dialog.Notice{Title: "The judge is done", Text: text}) }, err
	})
}
