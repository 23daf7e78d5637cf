package checklist

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

// absolute lets a checklist be continued from another folder.
func absolute(dir string) string {
	whole, _ := filepath.Abs(dir)
	return cmp.Or(whole, dir)
}

// relative is the reverse of absolute, for a path below the current folder.
func relative(dir string) string {
	if below, err := filepath.Rel(absolute("."), dir); err == nil && filepath.IsLocal(below) && below != "." {
		return below
	}
	return dir
}

// stage gets the skill and a run, if it has none, and then asks where the workspace goes.
func (s *Screen) stage() {
	runHasSkill := s.recording != nil && s.recording.Skill != nil
	switch {
	case !runHasSkill && s.session.SkillDir == "" && s.session.Bench.Config.Skill == "":
		s.session.AskForSkill(s.stage)
	case s.recording == nil:
		// The run has every scenario, since a release needs them all in one run.
		request := sweep.Request{Runtimes: []string{s.key.Runtime}, Strict: s.session.Choice.Strict}
		s.session.Start(request, func(recording *recordings.Recording) {
			s.recording = recording
			s.stage()
		})
	default:
		const text = "Give a new or empty folder. It gets the start files and the skill under test, and is watched from then on."
		input := dialog.Folder("Where should the workspace go?", text, s.procedure.Dir)
		input.Submit = func(typed string) { s.stageIn(typed, input) }
		s.session.Ask(input)
	}
}

func (s *Screen) stageIn(typed string, input *dialog.Input) {
	run, assignment, skillDir := s.recording.Run, s.procedure.Assignment, s.session.SkillDir
	s.working = true
	s.session.Tasks().Start("staging", func(ctx context.Context) func() {
		assignment.Dir = config.Resolve(".", typed)
		err := handin.StageFor(ctx, s.session.Bench, run, assignment, skillDir)
		return func() {
			s.working = false
			switch {
			case errors.Is(err, bench.ErrNoSkill):
				s.session.AskForSkill(func() { s.stageIn(typed, input) })
			case err != nil:
				s.session.Ask(input.Again(err))
			default:
				s.setProgress(manual.Progress{Dir: assignment.Dir})
				s.steps.Index = 0
				s.tick(manual.StageStep)
				s.session.Say("Staged in " + assignment.Dir)
			}
		}
	})
}

// paste takes one paste from the terminal, of any number of lines.
type paste struct {
	dialog.Notice
	take func(text string)
}

func (p *paste) Keys() []keys.Group {
	return []keys.Group{{Bindings: []keys.Binding{{Keys: "esc", Footer: "cancel", Do: p.Close}}}}
}

func (p *paste) Update(msg tea.Msg) tea.Cmd {
	if pasted, ok := msg.(tea.PasteMsg); ok {
		p.Close()
		p.take(pasted.Content)
	}
	return nil
}

func (s *Screen) askReply() {
	file := s.procedure.Reply
	text := "Copy the runtime's whole last message, and paste it here. It is saved as " + file + ", replacing any file there."
	s.session.Ask(&paste{Notice: dialog.Notice{Title: "Paste the reply", Text: text}, take: func(reply string) {
		s.session.Write("saving", "Cannot save the reply", func(context.Context) (func(), error) {
			if err := os.WriteFile(file, []byte(textfile.Decode(reply)), 0o644); err != nil {
				return nil, disk.PathError(file, err)
			}
			return func() {
				s.tick(manual.ReplyStep)
				s.session.Say("Saved the reply as " + file)
			}, nil
		})
	}})
}

// askSubmit never offers the staged files in place of an export that is missing.
func (s *Screen) askSubmit() {
	procedure := s.procedure
	s.session.Tasks().Go(func(context.Context) func() {
		files := existingFiles(procedure)
		files.From = procedure.Result
		return func() { s.askFiles(files) }
	})
}

func (s *Screen) askFiles(files handin.Submission) {
	fields := []huh.Field{
		dialog.LineField("The workspace: a folder or a zip", &files.From),
		dialog.LineField("The reply", &files.Reply).Placeholder("none"),
	}
	if s.procedure.Works() {
		fields = append(fields, dialog.LineField("The video, which a release needs", &files.Video).Placeholder("none"))
	}
	s.session.Ask(&dialog.Form{
		Title: "Hand in " + pane.Safe(s.procedure.Title), Verb: "submit", Groups: []*huh.Group{huh.NewGroup(fields...)},
		Submit: func() error {
			if strings.TrimSpace(files.From) == "" {
				return errors.New("give the workspace")
			}
			s.submit(files)
			return nil
		},
	})
}

func (s *Screen) submit(typed handin.Submission) {
	recording, key := s.recording, s.key
	s.working = true
	s.session.Tasks().Start("submitting", func(ctx context.Context) func() {
		path := func(typed string) string { return config.Resolve(".", strings.TrimSpace(typed)) }
		cell, err := handin.Submit(ctx, s.session.Bench, recording, handin.Submission{
			Scenario: key.Scenario, Runtime: key.Runtime, Trial: key.Trial, By: release.Who(""),
			From: path(typed.From), Reply: path(typed.Reply), Video: path(typed.Video),
		})
		return func() {
			s.working = false
			if err != nil {
				s.askFiles(typed)
				s.session.Ask(dialog.Failure("Refused; nothing was recorded", err))
				return
			}
			s.session.Reload()
			s.tick(manual.SubmitStep)
			s.session.Say("Handed in: " + cell.Verdict() + "; o opens it")
		}
	})
}
