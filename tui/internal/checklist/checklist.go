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
	session *session.Session
	key     recordings.Key
	// recording is nil until there is a run to hand the cell in to.
	recording *recordings.Recording

	loads task.Query[loadKey, loaded]
	// procedure is written for the workspace that progress names, and version counts its rewrites.
	procedure manual.Procedure
	version   int
	progress  manual.Progress
	// restored is the run whose saved progress has been read. From then on, the screen's own is newer.
	restored        *recordings.Recording
	saving, unsaved bool
	// working is true while the workspace is staged, or the cell handed in.
	working bool
	// watching is set while a look at the workspace is pending, and preview is what the last one found.
	watching bool
	preview  preview

	steps  pane.List
	doc    *document.Pane
	checks pane.Text
}

type loadKey struct {
	recording  *recordings.Recording
	skillDir   string
	generation int
}

type loaded struct {
	assignment manual.Assignment
	progress   manual.Progress
	cell       recordings.Cell
	// progressErr is why the saved progress could not be read.
	progressErr error
}

// New opens the procedure of a cell, which need not be in the run's plan. The recording may be nil.
func New(sess *session.Session, recording *recordings.Recording, key recordings.Key) *Screen {
	s := &Screen{session: sess, recording: recording, key: key, doc: document.New(sess)}
	s.steps.OnOpen = s.toggle
	return s
}

// OrRecorded shows a cell that awaits a person as its checklist, and any other as it was recorded.
func OrRecorded(sess *session.Session, recording *recordings.Recording, cell recordings.Cell) screen.Screen {
	if cell.Status == recordings.Awaiting && cell.Arm == recordings.WithSkill {
		return New(sess, recording, cell.Key)
	}
	return scenario.Recorded(sess, recording, cell.Key)
}

func (s *Screen) load(ctx context.Context, from loadKey) (l loaded, err error) {
	briefing := handin.Briefing{Scenarios: []string{s.key.Scenario}, Runtime: s.key.Runtime, Skill: from.skillDir}
	if from.recording != nil {
		briefing.Run = from.recording.ID
		l.cell = from.recording.Cell(s.key)
		l.progress, l.progressErr = manual.ReadProgress(handin.ProgressFile(s.session.Bench, from.recording.ID, s.key))
	}
	assignments, err := handin.Brief(ctx, s.session.Bench, briefing)
	if err != nil {
		return l, err
	}
	l.assignment = assignments[0]
	l.progress.Dir = relative(l.progress.Dir)
	return l, nil
}

func (s *Screen) refresh() {
	from := loadKey{s.recording, s.session.SkillDir, s.session.Generation()}
	arrived := s.loads.Want(s.session.Tasks(), from, func(ctx context.Context) (loaded, error) { return s.load(ctx, from) })
	if !arrived || s.loads.Err != nil {
		return
	}
	restore := s.loads.Key.recording != s.restored && s.progress.Dir == ""
	s.restored = s.loads.Key.recording
	if !restore {
		s.setProgress(s.progress)
		return
	}
	s.setProgress(s.loads.Value.progress)
	s.steps.Index = max(0, slices.IndexFunc(s.procedure.Steps, func(step manual.Step) bool { return !s.done(step.ID) }))
	if err := s.loads.Value.progressErr; err != nil {
		s.session.Say("The checklist starts again: " + err.Error())
	}
}

// setProgress also rewrites the procedure for the progress's folder.
func (s *Screen) setProgress(progress manual.Progress) {
	assignment := s.loads.Value.assignment
	assignment.Dir = progress.Dir
	s.progress, s.procedure = progress, assignment.Procedure()
	s.version++
}

func (s *Screen) step() manual.Step { return pane.At(s.procedure.Steps, s.steps.Index) }

func (s *Screen) done(id string) bool { return slices.Contains(s.progress.Done, id) }

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	unread := keys.Unless(len(s.procedure.Steps) > 0, "there is no procedure to follow")
	busy := cmp.Or(unread, keys.Unless(!s.working, "wait for the last action to end"))
	hasRun := s.recording != nil && s.restored == s.recording
	noRun := cmp.Or(unread, keys.Unless(hasRun, "there is no run yet; s makes one, and stages the workspace"))
	noCommand := keys.Unless(s.step().Command != "", "this step has no command")
	noWork := keys.Unless(s.loads.Value.cell.HasWork(), "nothing is handed in yet")
	open := func() { s.session.Push(scenario.Recorded(s.session, s.recording, s.key)) }
	return []keys.Group{{Title: "Checklist", Bindings: []keys.Binding{
		{Keys: "space enter", Help: "Tick or untick the step", Footer: "tick", Why: noRun, Do: s.toggle},
		{Keys: "s", Help: "Stage the workspace, with the skill under test", Footer: "stage", Why: busy, Do: s.stage},
		{Keys: "c", Help: "Copy the prompt", Footer: "copy prompt", Why: unread, Do: func() { s.copy("prompt", s.procedure.Prompt) }},
		{Keys: "y", Help: "Copy the step's command", Why: noCommand, Do: func() { s.copy("command", s.step().Command) }},
		{Keys: "p", Help: "Paste the runtime's reply", Footer: "paste reply", Why: noRun, Do: s.askReply},
		{Keys: "u", Help: "Hand the result in", Footer: "submit", Why: cmp.Or(noRun, busy), Do: s.askSubmit},
		{Keys: "o", Help: "Open what was handed in", Why: noWork, Do: open},
	}}, keys.Move(&s.steps, keys.Details(s.doc), []keys.Binding{
		{Keys: "]", Help: "Scroll the checks down", Do: func() { s.checks.Move(3) }},
		{Keys: "[", Help: "Scroll the checks up", Do: func() { s.checks.Move(-3) }},
	})}
}

// copy sets the terminal's clipboard, which works over SSH, and the system's, for terminals that have none.
func (s *Screen) copy(what, text string) {
	s.session.Do(tea.SetClipboard(text))
	s.session.Do(func() tea.Msg {
		if os.Getenv("SSH_TTY") == "" {
			_ = clipboard.WriteAll(text) // the terminal may have done it
		}
		return nil
	})
	s.session.Say("Copied the " + what + " to the clipboard")
}

func (s *Screen) toggle() {
	id := s.step().ID
	switch {
	case s.recording == nil:
	case s.done(id):
		s.progress.Done = slices.DeleteFunc(slices.Clone(s.progress.Done), func(done string) bool { return done == id })
		s.save()
	default:
		s.tick(id)
	}
}

// tick marks a step done. If the cursor is on it, it moves to the next.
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
	s.unsaved = s.saving
	if s.saving {
		return
	}
	s.saving = true
	progress := s.progress
	file := handin.ProgressFile(s.session.Bench, s.recording.ID, s.key)
	progress.Dir = s.procedure.Dir
	s.session.Tasks().Start("saving", func(context.Context) func() {
		progress.Dir = absolute(progress.Dir)
		err := progress.Write(file)
		return func() {
			s.saving = false
			if err != nil {
				s.session.Ask(dialog.Failure("Cannot save the checklist", err))
			} else if s.unsaved {
				s.save()
			}
		}
	})
}
