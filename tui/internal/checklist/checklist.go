// Package checklist takes a person through a manual runtime's procedure: it
// stages the workspace, checks it as it changes, and hands it in.
package checklist

import (
	"cmp"
	"context"
	"os"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// Screen is the procedure of one cell.
type Screen struct {
	desk *session.Desk
	key  recordings.Key
	// recording is nil until there is a run to hand the cell in to.
	recording *recordings.Recording

	loads task.Query[loadKey, loaded]
	// procedure is worded for the workspace that progress names. Version counts its wordings.
	procedure manual.Procedure
	version   int
	progress  manual.Progress
	// adopted is the run whose saved progress has been taken over; from then on the screen's own is newer.
	adopted         *recordings.Recording
	saving, unsaved bool
	// working is true while the workspace is staged, or the cell handed in.
	working bool
	watch   watch

	steps  pane.List
	doc    *document.Pane
	checks pane.Text
}

type loadKey struct {
	recording *recordings.Recording
	skillDir  string
	revision  int
}

type loaded struct {
	assignment manual.Assignment
	progress   manual.Progress
	cell       recordings.Cell
	// lost is why the saved progress could not be read.
	lost error
}

// New opens the procedure of a cell, which need not be in the run's plan. The recording may be nil.
func New(d *session.Desk, recording *recordings.Recording, key recordings.Key) *Screen {
	s := &Screen{desk: d, recording: recording, key: key, doc: document.New(d)}
	s.steps.OnOpen = s.toggle
	return s
}

// OrRecorded shows a cell that awaits a person as its checklist, and any other as it was recorded.
func OrRecorded(d *session.Desk, recording *recordings.Recording, cell recordings.Cell) screen.Screen {
	if cell.Status == recordings.Awaiting && cell.Arm == recordings.WithSkill {
		return New(d, recording, cell.Key)
	}
	return scenario.Recorded(d, recording, cell.Key)
}

func load(ctx context.Context, bench *bench.Bench, from loadKey, key recordings.Key) (l loaded, err error) {
	briefing := handin.Briefing{Scenarios: []string{key.Scenario}, Runtime: key.Runtime, Skill: from.skillDir}
	if from.recording != nil {
		briefing.Run, l.cell = from.recording.ID, from.recording.Cell(key)
		l.progress, l.lost = manual.ReadProgress(handin.ProgressFile(bench, from.recording.ID, key))
	}
	assignments, err := handin.Brief(ctx, bench, briefing)
	if err != nil {
		return l, err
	}
	l.assignment = assignments[0]
	l.progress.Dir = shortened(l.progress.Dir)
	return l, nil
}

func (s *Screen) refresh() {
	from, bench, key := loadKey{s.recording, s.desk.SkillDir(), s.desk.Revision}, s.desk.Bench, s.key
	arrived := s.loads.Want(s.desk.Tasks(), from, func(ctx context.Context) (loaded, error) { return load(ctx, bench, from, key) })
	if !arrived || s.loads.Err != nil {
		return
	}
	fresh := s.loads.Key.recording != s.adopted && s.progress.Dir == ""
	if s.adopted = s.loads.Key.recording; fresh {
		s.progress = s.loads.Value.progress
	}
	s.reword()
	if fresh {
		s.steps.Index = max(0, slices.IndexFunc(s.procedure.Steps, func(step manual.Step) bool { return !s.done(step.ID) }))
	}
	if fresh && s.loads.Value.lost != nil {
		s.desk.Say("The checklist starts afresh: " + s.loads.Value.lost.Error())
	}
}

func (s *Screen) reword() {
	assignment := s.loads.Value.assignment
	assignment.Dir = s.progress.Dir
	s.procedure, s.version = assignment.Procedure(), s.version+1
}

func (s *Screen) step() manual.Step {
	if s.steps.Index < len(s.procedure.Steps) {
		return s.procedure.Steps[s.steps.Index]
	}
	return manual.Step{}
}

func (s *Screen) done(id string) bool { return slices.Contains(s.progress.Done, id) }

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	unread := keys.Unless(len(s.procedure.Steps) > 0, "there is no procedure to follow")
	idle := cmp.Or(unread, keys.Unless(!s.working, "wait for the last action to end"))
	noRun := cmp.Or(unread, keys.Unless(s.recording != nil && s.adopted == s.recording, "there is no run yet; s makes one, and stages the workspace"))
	move := keys.Move(&s.steps)
	move.Bindings = append(append(move.Bindings, keys.Details(s.doc)...),
		keys.Binding{Keys: "]", Help: "Scroll the checks down", Do: func() { s.checks.Move(3) }},
		keys.Binding{Keys: "[", Help: "Scroll the checks up", Do: func() { s.checks.Move(-3) }},
	)
	return []keys.Group{{Title: "Checklist", Bindings: []keys.Binding{
		{Keys: "space enter", Help: "Tick the step, or take the tick away", Footer: "tick", Why: noRun, Do: s.toggle},
		{Keys: "s", Help: "Stage the workspace, with the skill under test", Footer: "stage", Why: idle, Do: s.stage},
		{Keys: "c", Help: "Copy the prompt to the clipboard", Footer: "copy prompt", Why: unread, Do: func() { s.copy("prompt", s.procedure.Prompt) }},
		{Keys: "y", Help: "Copy the step's command", Why: keys.Unless(s.step().Command != "", "this step has no command"), Do: func() { s.copy("command", s.step().Command) }},
		{Keys: "p", Help: "Paste the runtime's reply", Footer: "paste reply", Why: noRun, Do: s.askReply},
		{Keys: "u", Help: "Hand the result in", Footer: "submit", Why: cmp.Or(noRun, idle), Do: s.askSubmit},
		{Keys: "o", Help: "Open what was handed in", Why: keys.Unless(s.loads.Value.cell.HasWork(), "nothing is handed in yet"), Do: s.openCell},
	}}, move}
}

func (s *Screen) openCell() { s.desk.Push(scenario.Recorded(s.desk, s.recording, s.key)) }

// copy asks the terminal, which also works over SSH, and the system, for terminals that will not.
func (s *Screen) copy(what, text string) {
	s.desk.Do(tea.SetClipboard(text))
	s.desk.Do(func() tea.Msg {
		if os.Getenv("SSH_TTY") == "" {
			_ = clipboard.WriteAll(text) // the terminal may have done it
		}
		return nil
	})
	s.desk.Say("Copied the " + what + " to the clipboard")
}

func (s *Screen) toggle() {
	switch id := s.step().ID; {
	case s.recording == nil:
	case s.done(id):
		s.progress.Done = slices.DeleteFunc(slices.Clone(s.progress.Done), func(done string) bool { return done == id })
		s.save()
	default:
		s.tick(id)
	}
}

// tick moves on, if the cursor is on that step.
func (s *Screen) tick(id string) {
	if !s.done(id) {
		s.progress.Done = slices.Concat(s.progress.Done, []string{id})
	}
	if s.step().ID == id {
		s.steps.Move(1)
	}
	s.save()
}

// save writes one version at a time, so that the last is the one that stays, even at exit.
func (s *Screen) save() {
	if s.unsaved = s.saving; s.saving {
		return
	}
	s.saving = true
	progress, file := s.progress, handin.ProgressFile(s.desk.Bench, s.recording.ID, s.key)
	progress.Dir = s.procedure.Dir
	s.desk.Tasks().Start("saving", func(context.Context) func() {
		progress.Dir = absolute(progress.Dir)
		err := progress.Write(file)
		return func() {
			if s.saving = false; err != nil {
				s.desk.Ask(dialog.Failure("Cannot save the checklist", err))
			} else if s.unsaved {
				s.save()
			}
		}
	})
}
