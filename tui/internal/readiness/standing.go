package readiness

import (
	"context"
	"errors"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/recordings"
)

// standing is all that the screen shows. For one run, the candidate has only its Check and Squares.
type standing struct {
	release.Candidate
	groups []release.Group
	// folded are the rows with every table closed, and places the worst finding of each row on each runtime.
	folded []score.Row
	places map[recordings.Pair]release.Place
	// isRequired has the ids of the scenarios in the grid.
	isRequired map[string]bool
	// byHand are the required runtimes that a person drives.
	byHand    []string
	isMissing map[recordings.Pair]bool
	// estimate is for the missing cells, unless planErr says why they cannot be planned.
	estimate sweep.Estimate
	planErr  error
}

func readCandidate(ctx context.Context, b *bench.Bench, version recordings.SkillInfo) (standing, error) {
	candidate, err := release.CandidateOf(ctx, b, version)
	if err != nil {
		return standing{}, err
	}
	s := newStanding(b, candidate)
	planned, err := candidate.PlanMissing(ctx, b, sweep.Request{})
	if err == nil {
		s.estimate = planned.Estimate()
	} else if !errors.Is(err, release.ErrNothingMissing) {
		s.planErr = err
	}
	return s, nil
}

func readRun(ctx context.Context, b *bench.Bench, recording *recordings.Recording) (standing, error) {
	check, err := release.Of(b, recording)
	if err != nil {
		return standing{}, err
	}
	check.NoteNewerSkill(ctx, b)
	return newStanding(b, release.Candidate{Check: check, Squares: squaresOf(check.Readings)}), nil
}

// squaresOf gathers a run's trials. There, a square is read when all of them are.
func squaresOf(readings []release.Reading) (squares []release.Square) {
	for _, r := range readings {
		i := slices.IndexFunc(squares, func(s release.Square) bool { return s.Pair == r.Cell.Pair() })
		if i < 0 {
			i, squares = len(squares), append(squares, release.Square{Pair: r.Cell.Pair(), Read: true})
		}
		square := &squares[i]
		square.Trials = append(square.Trials, r.Entry)
		square.Read = square.Read && r.Signoff != nil && r.Signoff.Accepted
		square.Of++
		if r.Cell.Status == recordings.Pass {
			square.Passed++
		}
	}
	return squares
}

func newStanding(b *bench.Bench, candidate release.Candidate) standing {
	s := standing{Candidate: candidate, groups: candidate.Groups(), folded: candidate.Rows(), places: candidate.Places()}
	s.isRequired = map[string]bool{}
	for _, id := range candidate.Scenarios {
		s.isRequired[id] = true
	}
	s.isMissing = map[recordings.Pair]bool{}
	for _, pair := range candidate.Missing {
		s.isMissing[pair] = true
	}
	for _, name := range candidate.Runtimes {
		if entry, err := b.Runtimes.Get(name, false); err == nil && entry.Source == agent.FromPerson {
			s.byHand = append(s.byHand, name)
		}
	}
	return s
}

func (s standing) scenario(id string) recordings.ScenarioInfo {
	info, _ := s.Run.Suite.Scenario(id)
	return info
}

// blockers lists those that meet a condition, the most pressing first.
func (s standing) blockers(meets func(release.Finding) bool) (found []release.Finding) {
	for _, group := range s.groups {
		for _, finding := range group.Findings {
			if group.Blocks && meets(finding) {
				found = append(found, finding)
			}
		}
	}
	return found
}

func ofKind(kinds ...release.Kind) func(release.Finding) bool {
	return func(f release.Finding) bool { return slices.Contains(kinds, f.Kind) }
}

func about(pair recordings.Pair) func(release.Finding) bool {
	return func(f release.Finding) bool { return f.Key().Pair() == pair }
}

// needsHandIn reports whether a sitting is what the finding calls for. Only a manual cell lacks a video.
func (s standing) needsHandIn(f release.Finding) bool {
	lacksWork := ofKind(release.NotRun, release.Awaiting, release.Stale, release.Unjudged, release.OtherSkill)
	return f.Kind == release.NoVideo || slices.Contains(s.byHand, f.Runtime) && lacksWork(f)
}

// forPerson lists what there is to rule on, to read and to hand in, in that order.
func (s standing) forPerson() []release.Finding {
	return slices.Concat(s.blockers(ofKind(release.Unsure)), s.blockers(ofKind(release.Unsigned)), s.blockers(s.needsHandIn))
}

// isInGrid is false for a finding about a whole run, a preflight, or a stand-in that is not required itself.
func (s standing) isInGrid(f release.Finding) bool {
	return s.isRequired[f.Scenario] && (f.Runtime == "" || slices.Contains(s.Runtimes, f.Runtime))
}
