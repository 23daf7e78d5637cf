package handin

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/derive"
	"github.com/helix-bench/helix-bench/internal/bench/history"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Sitting is a person's way through the scenarios of a manual runtime, with one version of the skill.
// It keeps no record of its own: how far it has come is read from its folder and from the runs.
type Sitting struct {
	// Dir holds the workspaces, and what the person saves beside them.
	Dir   string
	Skill *skill.Skill
	Tasks []Task

	bench   *bench.Bench
	request SittingRequest
}

// SittingRequest says which sitting is meant.
type SittingRequest struct {
	// Key names the runtime and the trial. Its scenario, if it has one, is in the sitting even if it is not required.
	Key recordings.Key
	// Run, unless nil, takes the results and decides the version and the scenarios. Otherwise the checkout and the release do.
	Run *recordings.Recording
	// Skill is a checkout, in place of the configured one.
	Skill string
}

// Task is one scenario of a sitting.
type Task struct {
	// Procedure is written for the newest workspace or, unless Staged, for the first that is to come.
	manual.Procedure
	Staged bool
	// Turn is the one under way: the first whose reply is not saved, or else the last.
	Turn manual.Turn
	// Last is the newest hand-in, or the zero value.
	Last recordings.Entry
}

// Done reports whether the scenario has been handed in with all that a release needs, whatever its verdict.
func (t Task) Done() bool {
	return t.Last.Cell.Status.Graded() && (t.Last.Cell.Video() != nil || !t.Works()) && !lacksTurns(t.Suite, t.Last.Cell)
}

// Saved returns those of the files to hand in that exist. It never offers the staged files in place of an export.
func (t Task) Saved() Submission {
	if !t.Staged {
		return Submission{}
	}
	files := Submission{From: firstExisting(t.Result), Reply: firstExisting(t.Reply)}
	for _, turn := range t.Earlier() {
		kept := TurnFiles{From: firstExisting(turn.Result), Reply: firstExisting(turn.Reply)}
		if kept.From == "" || kept.Reply == "" {
			break
		}
		files.Earlier = append(files.Earlier, kept)
	}
	if t.Works() {
		files.Video = firstExisting(t.Video, t.Dir+".mov", t.Dir+".webm")
	}
	return files
}

func firstExisting(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// ReadSitting writes nothing. It fails with bench.ErrNoSkill where nothing names a skill.
func ReadSitting(ctx context.Context, b *bench.Bench, request SittingRequest) (s Sitting, err error) {
	s = Sitting{bench: b, request: request}
	if s.Skill, err = request.loadSkill(ctx, b); err != nil {
		return s, err
	}
	assignment, err := Assign(b, nil, request.Key.Runtime)
	if err != nil {
		return s, err
	}
	assignment.Checkout = s.Skill.Dir
	s.Dir = filepath.Join(b.Store.Dir(), "sittings", fmt.Sprintf("%s-%.7s", url.PathEscape(assignment.Name), s.Skill.Version.Hash))
	names := b.Config.Release.Scenarios
	if request.Run != nil {
		names = request.Run.Plan.Scenarios
	}
	required, err := b.Suite.Select(names)
	if err != nil {
		return s, err
	}
	for _, scenario := range b.Suite.All() {
		assignment.Scenario = scenario
		isChosen := scenario.ID == request.Key.Scenario
		switch refusal := assignment.Refusal(); {
		case isChosen && refusal != nil:
			return Sitting{}, refusal
		case isChosen, refusal == nil && slices.Contains(required, scenario):
			s.Tasks = append(s.Tasks, s.task(assignment))
		}
	}
	return s, nil
}

// loadSkill gives the run's version, wherever that is found.
func (r SittingRequest) loadSkill(ctx context.Context, b *bench.Bench) (*skill.Skill, error) {
	if r.Run == nil {
		return b.LoadSkill(ctx, r.Skill, "")
	}
	run := r.Run.Run
	if err := requireSameSuite(b, run); err != nil {
		return nil, err
	}
	if loaded := skillOf(ctx, b, run); loaded != nil {
		return loaded, nil
	}
	loaded, err := b.LoadSkill(ctx, r.Skill, "")
	if err == nil && run.Skill != nil && run.Skill.Hash != loaded.Version.Hash {
		return nil, fmt.Errorf("run %s tests %s, and %s now holds other files; check that version out, or start a new run",
			run.ID, run.Skill, loaded.Dir)
	}
	return loaded, err
}

func (s Sitting) task(assignment manual.Assignment) Task {
	newest, next := s.workspaces(assignment)
	task := Task{Last: s.lastHandIn(assignment.Scenario)}
	task.Staged = newest != "" && !manual.IsOutdated(newest, assignment.Staged(), s.Skill)
	assignment.Dir = next
	if task.Staged {
		assignment.Dir = newest
	}
	task.Procedure = assignment.Procedure()
	for _, task.Turn = range task.Turns {
		if !task.Staged || firstExisting(task.Turn.Reply) == "" {
			break
		}
	}
	return task
}

// workspaces names a scenario's newest, which is "" before the first, and its next.
func (s Sitting) workspaces(assignment manual.Assignment) (newest, next string) {
	first := filepath.Join(s.Dir, url.PathEscape(assignment.Name+"-"+assignment.Scenario.ID))
	if trial := s.request.Key.Trial; trial > 1 {
		first += fmt.Sprintf("-trial%d", trial)
	}
	next = first
	for take := 2; firstExisting(next) != ""; take++ {
		newest, next = next, fmt.Sprintf("%s-take%d", first, take)
	}
	return newest, next
}

func (s Sitting) lastHandIn(scenario *scenarios.Scenario) (last recordings.Entry) {
	key := s.request.Key
	key.Scenario = scenario.ID
	run := s.request.Run
	if run == nil && scenario == s.bench.Suite.Preflight {
		// A preflight has no history.
		run = runFor(s.bench, s.Skill.Version.Hash, key)
	}
	if run != nil {
		if cell := run.Cell(key); cell.Submission != nil {
			last = recordings.Entry{Recording: run, Cell: cell}
		}
		return last
	}
	filter := history.Filter{
		Suite: s.bench.Suite.Name, Scenario: key.Scenario, Runtime: key.Runtime, Skill: s.Skill.Version.Hash, Source: agent.FromPerson,
	}
	for entry := range history.Cells(s.bench.Store, filter, nil) {
		counts := entry.Cell.Submission != nil && !entry.Cell.Replaced() && derive.HasTodaysInputs(s.bench, entry)
		if counts && entry.Cell.Started.After(last.Cell.Started) {
			last = entry
		}
	}
	return last
}

// Stage writes a new workspace for a task, and its zip. An earlier one stays.
func (s Sitting) Stage(ctx context.Context, task Task) error {
	if err := datadir.Make(s.bench.Store.Dir()); err != nil {
		return err
	}
	assignment := task.Assignment
	_, assignment.Dir = s.workspaces(assignment)
	_, err := stageByHand(ctx, s.bench, assignment, s.Skill)
	return err
}

// EndTurn saves the reply of the turn under way. If more follow and the runtime works in place, it also keeps a copy of the workspace.
func (t Task) EndTurn(reply string) error {
	needsCopy := t.Turn.Number < len(t.Turns) && !t.Runtime.Uploads
	if needsCopy && firstExisting(t.Turn.Result) == "" {
		files, err := tree.Snapshot(t.Dir, tree.Filter{Ignore: t.Suite.Ignore})
		if err == nil {
			err = tree.Create(t.Turn.Result, tree.Diff(tree.Tree{}, files))
		}
		if err != nil {
			return err
		}
	}
	return disk.Write(t.Turn.Reply, textfile.Decode(reply), 0o644)
}

// Submit hands in a task's files.
func (s Sitting) Submit(ctx context.Context, task Task, files Submission) (entry recordings.Entry, err error) {
	files.Scenario, files.Runtime, files.Trial = task.Scenario.ID, task.Name, s.request.Key.Trial
	if s.request.Run == nil {
		files.Skill = s.Skill.Dir
		return SubmitToVersion(ctx, s.bench, files)
	}
	entry.Recording = s.request.Run
	entry.Cell, err = Submit(ctx, s.bench, entry.Recording, files)
	return entry, err
}
