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
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
)

// absolute lets a checklist be taken up from another folder.
func absolute(dir string) string {
	whole, _ := filepath.Abs(dir)
	return cmp.Or(whole, dir)
}

// shortened is the reverse of absolute, for a path below the current folder.
func shortened(dir string) string {
	if below, err := filepath.Rel(absolute("."), dir); err == nil && filepath.IsLocal(below) && below != "." {
		return below
	}
	return dir
}

// stage gets the skill and a run, where those are lacking, and then asks where the workspace goes.
func (s *Screen) stage() {
	known := s.desk.SkillDir() != "" || s.desk.Bench.Config.Skill != "" || s.recording != nil && s.recording.Skill != nil
	switch {
	case !known:
		s.desk.AskForSkill(s.stage)
	case s.recording == nil:
		// The run awaits every scenario, so that the others are handed in to it too, as a release needs.
		request := sweep.Request{Runtimes: []string{s.key.Runtime}, Strict: s.desk.Strict}
		s.desk.Start(request, func(run *session.Run) {
			s.recording = run.Recording
			s.stage()
		})
	default:
		s.askDir(s.procedure.Dir, "")
	}
}

func (s *Screen) askDir(offer, problem string) {
	s.desk.Ask(&dialog.Input{
		Title: "Where shall the workspace go?", Prompt: "Folder ", Value: offer, Problem: problem,
		Text: "Give a new or empty folder. It gets the start files and the skill under test, and is watched from then on.",
		Submit: func(typed string) {
			if typed == "" {
				s.askDir("", "Type the folder's path, or press esc.")
			} else {
				s.stageIn(typed)
			}
		},
	})
}

func (s *Screen) stageIn(typed string) {
	b, run, assignment, skillDir := s.desk.Bench, s.recording.Run, s.procedure.Assignment, s.desk.SkillDir()
	s.working = true
	s.desk.Tasks().Start("staging", func(ctx context.Context) func() {
		assignment.Dir = config.Resolve(".", typed)
		err := handin.StageFor(ctx, b, run, assignment, skillDir)
		return func() {
			switch s.working = false; {
			case errors.Is(err, bench.ErrNoSkill):
				s.desk.AskForSkill(func() { s.stageIn(typed) })
			case err != nil:
				s.askDir(typed, err.Error())
			default:
				s.progress, s.steps.Index = manual.Progress{Dir: assignment.Dir}, 0
				s.reword()
				s.tick(manual.StageStep)
				s.desk.Say("Staged in " + assignment.Dir)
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
	text := "Copy the whole of the runtime's last message, and paste it here with your terminal's own key for that. It is saved as " + file + ", in place of any that is there."
	s.desk.Ask(&paste{Notice: dialog.Notice{Title: "Paste the reply", Text: text}, take: func(reply string) {
		s.desk.Tasks().Start("saving", func(context.Context) func() {
			if err := os.WriteFile(file, []byte(textfile.Decode(reply)), 0o644); err != nil {
				return func() { s.desk.Ask(dialog.Failure("Cannot save the reply", disk.PathError(file, err))) }
			}
			return func() {
				s.tick(manual.ReplyStep)
				s.desk.Say("Saved the reply as " + file)
			}
		})
	}})
}

// askSubmit never offers the staged files in place of an export that is missing.
func (s *Screen) askSubmit() {
	procedure := s.procedure
	s.desk.Tasks().Go(func(context.Context) func() {
		files := found(procedure)
		files.From = procedure.Result
		return func() { s.askFiles(files, nil) }
	})
}

func (s *Screen) askFiles(files handin.Submission, problem error) {
	fields := []huh.Field{
		dialog.LineField("The workspace: a folder or a zip", &files.From),
		dialog.LineField("The reply", &files.Reply).Placeholder("none"),
	}
	if s.procedure.Works() {
		fields = append(fields, dialog.LineField("The video, which a release needs", &files.Video).Placeholder("none"))
	}
	s.desk.Ask(&dialog.Form{
		Title: "Hand in " + pane.Safe(s.procedure.Title), Verb: "submit", Groups: []*huh.Group{huh.NewGroup(fields...)},
		Submit: func() error {
			if strings.TrimSpace(files.From) == "" {
				return errors.New("give the workspace")
			}
			s.submit(files)
			return nil
		},
	})
	if problem != nil {
		s.desk.Ask(dialog.Failure("Refused; nothing was recorded", problem))
	}
}

func (s *Screen) submit(typed handin.Submission) {
	bench, recording, key := s.desk.Bench, s.recording, s.key
	s.working = true
	s.desk.Tasks().Start("submitting", func(ctx context.Context) func() {
		path := func(typed string) string { return config.Resolve(".", strings.TrimSpace(typed)) }
		cell, err := handin.Submit(ctx, bench, recording, handin.Submission{
			Scenario: key.Scenario, Runtime: key.Runtime, Trial: key.Trial, By: release.Who(""),
			From: path(typed.From), Reply: path(typed.Reply), Video: path(typed.Video),
		})
		return func() {
			if s.working = false; err != nil {
				s.askFiles(typed, err)
				return
			}
			s.desk.Revision++
			s.tick(manual.SubmitStep)
			s.desk.Say("Handed in: " + cell.Verdict() + "; o opens it")
		}
	})
}
