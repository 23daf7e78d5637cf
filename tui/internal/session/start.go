package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
)

// Busy says why no run can start, or is empty. Only one runs at a time.
func (s *Session) Busy() string {
	return keys.Unless(!s.planning && s.Run == nil, "a run is under way; x cancels it")
}

// CancelKey is the action that stops the run.
func (s *Session) CancelKey() keys.Binding {
	idle := keys.Unless(s.Run != nil, "nothing is running")
	return keys.Binding{Keys: "x", Help: "Cancel the run; finished cells are kept", Footer: "cancel", Why: idle, Do: s.Run.cancel}
}

// Start plans a sweep, asks for the skill and for consent where they are
// needed, and runs it. It calls started once the run is on disk.
func (s *Session) Start(request sweep.Request, started func(*recordings.Recording)) {
	needsSkill := slices.ContainsFunc(request.Runtimes, func(name string) bool { return s.Runtime(name).Source != agent.FromControl })
	s.plan(started, func(ctx context.Context, skillDir string) (*sweep.Sweep, error) {
		// Ask no questions for a run that could only be blocked.
		if names := request.Runtimes; len(names) == 1 {
			if err := s.Bench.Runtimes.Locate(names[0]); err != nil {
				return nil, fmt.Errorf("%s cannot run here: %w\n\nFix that and try again, or choose another runtime", names[0], err)
			}
		}
		if needsSkill {
			request.Skill = skillDir
		}
		return sweep.Plan(ctx, s.Bench, request)
	})
}

// Resume is Start for what a run has left to do.
func (s *Session) Resume(id string, started func(*recordings.Recording)) {
	s.plan(started, func(ctx context.Context, skillDir string) (*sweep.Sweep, error) {
		planned, err := sweep.Resume(ctx, s.Bench, id, "", sweep.Limits{})
		if err != nil && skillDir != "" {
			if moved, err := sweep.Resume(ctx, s.Bench, id, skillDir, sweep.Limits{}); err == nil {
				return moved, nil
			}
		}
		return planned, err
	})
}

func (s *Session) plan(started func(*recordings.Recording), plan func(ctx context.Context, skillDir string) (*sweep.Sweep, error)) {
	if why := s.Busy(); why != "" {
		s.Say(why)
		return
	}
	s.planning = true
	skillDir := s.SkillDir
	s.Tasks().Go(func(ctx context.Context) func() {
		planned, err := plan(ctx, skillDir)
		var cost string
		if err == nil {
			cost = describeCost(planned)
		}
		return func() {
			s.planning = false
			switch {
			case err != nil:
				s.Ask(dialog.Failure("The run cannot start", err))
			case len(planned.LacksSkill()) > 0:
				s.AskForSkill(func() { s.plan(started, plan) })
			case len(planned.Paid()) > 0:
				yes := func() { s.run(planned, true, started) }
				s.Ask(&dialog.Confirm{Title: "Spend tokens?", Text: cost, Verb: "spend them", Yes: yes})
			default:
				s.run(planned, false, started)
			}
		}
	})
}

func describeCost(planned *sweep.Sweep) string {
	parts := []string{fmt.Sprintf("%s would spend %s.", strings.Join(planned.Paid(), " and "), planned.Estimate())}
	parts = append(parts, planned.Warnings()...)
	return strings.Join(parts, "\n\n") + "\n\nA rehearsal tries the same program for free."
}

// skillRuns is how many of the newest runs are searched for a skill folder to suggest.
const skillRuns = 200

// AskForSkill asks for the skill's folder until one holds the skill, and then calls then.
func (s *Session) AskForSkill(then func()) {
	known := cmp.Or(s.SkillDir, s.Bench.Config.Skill)
	s.Tasks().Go(func(context.Context) func() {
		suggested := cmp.Or(known, s.lastSkillDir())
		return func() { s.askForSkill(suggested, "", then) }
	})
}

func (s *Session) lastSkillDir() string {
	runs := 0
	for recording := range s.Bench.Store.All() {
		used := recording.Skill
		if used != nil && used.Name == s.Bench.Suite.Skill.Name && tree.IsFolder(used.Dir) == nil {
			return used.Dir
		}
		runs++
		if runs == skillRuns {
			break
		}
	}
	return ""
}

func (s *Session) askForSkill(suggested, problem string, then func()) {
	spec := s.Bench.Suite.Skill
	text := fmt.Sprintf("An agent needs a checkout that holds %s.", spec.Entry())
	if spec.Repository != "" {
		text += " If you have none:\n\n  git clone " + spec.Repository
	}
	s.Ask(&dialog.Input{
		Title:  fmt.Sprintf("Where is the %s skill?", cmp.Or(s.Bench.Suite.Title, spec.Name)),
		Text:   text + "\n\nTo skip this question, set skill in " + config.FileName + ".",
		Prompt: "Folder ", Value: suggested, Problem: problem, Required: "Type the folder's path, or press esc.",
		Submit: func(dir string) { s.loadSkill(dir, then) },
	})
}

func (s *Session) loadSkill(dir string, then func()) {
	s.Tasks().Go(func(ctx context.Context) func() {
		loaded, err := s.Bench.LoadSkill(ctx, config.Resolve(".", dir), "")
		if err != nil {
			return func() { s.askForSkill(dir, err.Error(), then) }
		}
		return func() {
			s.SkillDir, s.skillVersion = loaded.Dir, loaded.Version.String()
			then()
		}
	})
}
