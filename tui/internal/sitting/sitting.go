// Package sitting takes a person through the scenarios of a manual runtime, one
// after another: it stages each, checks it as it changes, and hands it in.
package sitting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Screen is one runtime's scenarios, with the steps of one of them.
type Screen struct {
	session *session.Session
	request handin.SittingRequest
	sitting task.Query[int, handin.Sitting]
	// chosen is the scenario in view, or "" for the first that is left.
	chosen string
	// installed is the version with which something has been handed in here, so that the runtime is known to have it.
	installed string
	// working is true while a workspace is staged, or a cell handed in.
	working bool
	// changedAt is the generation that followed the last of those. What was read before it may name another workspace.
	changedAt int
	// watching is set while a look at the workspace is pending, and preview is what the last one found.
	watching bool
	preview  preview

	scenarios pane.List
	steps     *document.Pane
	checks    pane.Text
}

// New opens on the key's scenario or, if it has none, on the first that is left.
// The results go to the run or, if that is nil, to one of the checkout's version.
func New(sess *session.Session, run *recordings.Recording, key recordings.Key) *Screen {
	key.Trial, key.Arm = cmp.Or(key.Trial, 1), recordings.WithSkill
	s := &Screen{session: sess, request: handin.SittingRequest{Key: key, Run: run}, chosen: key.Scenario, steps: document.New(sess)}
	s.scenarios.OnSelect = func() { s.chosen = s.task().Scenario.ID }
	return s
}

// OrRecorded shows a cell that awaits a person in its sitting, and any other as it was recorded.
func OrRecorded(sess *session.Session, recording *recordings.Recording, cell recordings.Cell) screen.Screen {
	if cell.Status == recordings.Awaiting && cell.Arm == recordings.WithSkill {
		return New(sess, recording, cell.Key)
	}
	return scenario.Recorded(sess, recording, cell.Key)
}

// Runtime names the sitting's in the header.
func (s *Screen) Runtime() string { return wording.Runtime(s.request.Key.Runtime, agent.FromPerson) }

func (s *Screen) refresh() {
	b, request := s.session.Bench, s.request
	request.Skill = s.session.SkillDir
	read := func(ctx context.Context) (handin.Sitting, error) { return handin.ReadSitting(ctx, b, request) }
	s.sitting.Want(s.session.Tasks(), s.session.Generation(), read)
	tasks := s.sitting.Value.Tasks
	s.scenarios.Index = slices.IndexFunc(tasks, func(t handin.Task) bool { return t.Scenario.ID == s.chosen })
	if s.scenarios.Index < 0 && len(tasks) > 0 {
		s.scenarios.Index = max(0, slices.IndexFunc(tasks, isLeft))
		s.chosen = s.task().Scenario.ID
	}
}

func isLeft(t handin.Task) bool { return !t.Done() }

func (s *Screen) task() handin.Task { return pane.At(s.sitting.Value.Tasks, s.scenarios.Index) }

func (s *Screen) lacksSkill() bool { return errors.Is(s.sitting.Err, bench.ErrNoSkill) }

// ownSteps are the task's steps that no key takes, less those that this sitting has been through once.
func (s *Screen) ownSteps() []manual.Step {
	return slices.DeleteFunc(slices.Clone(s.task().Steps), func(step manual.Step) bool {
		return step.ID == manual.StageStep || step.ID == manual.SubmitStep || step.ID == manual.CopyStep || step.Once && s.isInstalled()
	})
}

func (s *Screen) isInstalled() bool { return s.installed == s.sitting.Value.Skill.Version.Hash }

// command is the one that the person has to run, or "".
func (s *Screen) command() string {
	steps := s.ownSteps()
	return pane.At(steps, slices.IndexFunc(steps, func(step manual.Step) bool { return step.Command != "" })).Command
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	t, dir := s.task(), s.sitting.Value.Dir
	unread := keys.Unless(t.Scenario != nil, "there is no procedure to follow")
	busy := cmp.Or(unread, keys.Unless(!s.working && s.sitting.Key >= s.changedAt, "wait for the last action to end"))
	unstaged := cmp.Or(busy, keys.Unless(t.Staged, "there is no workspace yet; s stages one"))
	noFolder := keys.Unless(t.Staged, "there is no workspace yet; s stages one")
	noCommand := cmp.Or(noFolder, keys.Unless(s.command() != "", "no step has a command"))
	noWork := keys.Unless(t.Last.Cell.HasWork(), "nothing is handed in yet")
	stage := keys.Binding{Keys: "s", Help: "Stage a new workspace, with the skill and any zip to upload", Why: busy}
	stage.Footer, stage.Do = wording.If(!t.Staged || t.Done(), "stage"), func() { s.stage(t) }
	if s.lacksSkill() {
		stage.Why, stage.Do = "", func() { s.session.AskForSkill(func() {}) }
	}
	message := "prompt"
	if t.Turn.Number > 1 {
		message = fmt.Sprintf("message %d", t.Turn.Number)
	}
	copyMessage := func() { s.copy(message, t.Turn.Message) }
	open := func() { s.session.Push(scenario.Recorded(s.session, t.Last.Recording, t.Last.Cell.Key)) }
	return []keys.Group{{Title: "Sitting", Bindings: []keys.Binding{
		stage,
		{Keys: "c", Help: "Copy the prompt, or the next message of a conversation", Footer: "copy " + message, Why: cmp.Or(unread, wording.If(len(t.Turns) > 1, busy)), Do: copyMessage},
		{Keys: "p", Help: "Paste the runtime's reply, which ends the turn", Footer: "paste reply", Why: unstaged, Do: s.askReply},
		{Keys: "a", Help: "Hand in, accept, and stage the next scenario", Footer: "hand in", Why: unstaged, Do: s.accept},
		{Keys: "u", Help: "Hand in other files, or with a note or a rejection", Why: busy, Do: s.askSubmit},
		{Keys: "]", Help: "The next scenario", Footer: "next", Do: func() { s.scenarios.Move(1) }},
		{Keys: "[", Help: "The previous scenario", Do: func() { s.scenarios.Move(-1) }},
		{Keys: "f", Help: "Open the sitting's folder", Footer: "folder", Why: noFolder, Do: func() { s.session.Open(dir) }},
		{Keys: "F", Help: "Copy the folder's path", Why: noFolder, Do: func() { s.copy("folder's path", dir) }},
		{Keys: "y", Help: "Copy the command that installs the skill, or starts the IDE", Why: noCommand, Do: func() { s.copy("command", s.command()) }},
		{Keys: "enter o", Help: "Open what was handed in", Why: noWork, Do: open},
	}}, keys.Move(s.steps, keys.Details(&s.checks))}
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
