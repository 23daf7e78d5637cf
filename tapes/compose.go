package tapes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Request is the tapes that a user asks for. The zero value replays every reference answer.
type Request struct {
	// Names are scenarios or storyboards; none means all.
	Names []string
	// Run is the run to replay, in which Cell chooses the runtime, trial and arm.
	// Without a run, Cell.Runtime is the control to play or the runtime to run live.
	Run  string
	Cell recordings.Key
	// Live has the tape run the runtime, with Skill in place of the configured skill.
	Live, Rehearse bool
	Skill          string
	// Format is GIF when unset.
	Format Format
	Style  Style
}

// Set is the tapes of one request.
type Set struct {
	Tapes    []Tape
	Warnings []string
	// Live is the plan of what filming would run, or nil for replays.
	Live *sweep.Sweep

	bench   *bench.Bench
	request Request
	// named are the ids of the scenarios that were asked for.
	named []string
	// The work comes from run, or else from runtime, which is a control unless it is live.
	run     *recordings.Recording
	runtime registry.Entry
}

// Compose makes the tapes of a request. It writes nothing and runs no agent.
func Compose(ctx context.Context, b *bench.Bench, request Request) (*Set, error) {
	if err := request.normalize(); err != nil {
		return nil, err
	}
	set := &Set{bench: b, request: request}
	boards, err := set.choose()
	if err == nil {
		err = set.openSource(ctx)
	}
	if err != nil {
		return nil, err
	}
	for _, board := range boards {
		cells, err := set.cellsFor(ctx, board)
		if err != nil {
			return nil, err
		}
		if len(cells) == 0 {
			continue
		}
		tape, err := set.build(board, cells)
		if err != nil {
			return nil, fmt.Errorf("the tape of %s: %w", board.Name, err)
		}
		set.Tapes = append(set.Tapes, tape)
	}
	if len(set.Tapes) == 0 {
		return nil, fmt.Errorf("there is nothing to film: %s", append(set.Warnings, "no cell was found")[0])
	}
	return set, nil
}

func (r *Request) normalize() error {
	r.Format = cmp.Or(r.Format, GIF)
	switch {
	case r.Live && r.Run != "":
		return errors.New("--live runs the runtime and --run replays a recording; give one of them")
	case !r.Live && (r.Rehearse || r.Skill != ""):
		return errors.New("a replay starts no runtime, so --rehearse and --skill go with --live")
	case r.Run == "" && (r.Cell.Trial != 0 || r.Cell.Arm == recordings.WithoutSkill):
		return errors.New("--trial and --without-skill choose a cell of a run, so they go with --run")
	}
	return cmp.Or(r.Format.validate(), r.Style.Validate())
}

// choose finds the scenarios that the request names, and the storyboards that film them.
func (s *Set) choose() ([]scenarios.Storyboard, error) {
	suite := s.bench.Suite
	boards := slices.Clone(suite.Storyboards)
	for _, name := range s.request.Names {
		scenario, err := s.bench.Workable(name)
		board, isBoard := storyboard(suite, name)
		cases, _ := suite.Select([]string{name})
		switch {
		case err == nil:
		case isBoard:
			s.named = append(s.named, board.Scenarios()...)
			continue
		case len(cases) > 0:
			scenario = cases[0] // it stands for its table
		default:
			return nil, err
		}
		s.named = append(s.named, scenario.ID)
		if !slices.ContainsFunc(boards, func(b scenarios.Storyboard) bool { return slices.Contains(b.Scenarios(), scenario.ID) }) {
			boards = append(boards, scenario.PlainStoryboard())
		}
	}
	return slices.DeleteFunc(boards, func(board scenarios.Storyboard) bool {
		return len(s.request.Names) > 0 && !slices.ContainsFunc(board.Scenarios(), s.isNamed)
	}), nil
}

func (s *Set) isNamed(id string) bool { return slices.Contains(s.named, id) }

func storyboard(suite *scenarios.Suite, name string) (scenarios.Storyboard, bool) {
	for _, board := range suite.Storyboards {
		if board.Name == name {
			return board, true
		}
	}
	return scenarios.Storyboard{}, false
}

// cellsFor finds the work to film for each scenario of a storyboard. One that has
// none is left out, unless it was asked for by name.
func (s *Set) cellsFor(ctx context.Context, board scenarios.Storyboard) (map[string]*recordedCell, error) {
	cells := map[string]*recordedCell{}
	for _, id := range board.Scenarios() {
		scenario, err := s.bench.Suite.Find(id)
		if err != nil {
			return nil, err
		}
		found, err := s.cellFor(ctx, scenario)
		switch {
		case err != nil && s.isNamed(id):
			return nil, err
		case err != nil:
			s.warn("%s is left out: %v", scenario.Label(), err)
		case found != nil:
			cells[id] = found
		}
	}
	return cells, nil
}

func (s *Set) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(s.Warnings, warning) {
		s.Warnings = append(s.Warnings, warning)
	}
}
