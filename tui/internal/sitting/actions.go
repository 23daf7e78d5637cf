package sitting

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// work is Session.Write, during which no other action starts.
func (s *Screen) work(title, failure string, do func(context.Context) (func(), error)) {
	s.working = true
	s.session.Write(title, failure, func(ctx context.Context) (func(), error) {
		then, err := do(ctx)
		return func() {
			s.working, s.changedAt = false, s.session.Generation()
			if then != nil {
				then()
			}
			if err != nil {
				s.session.Ask(dialog.Failure(failure, err))
			}
		}, nil
	})
}

func (s *Screen) stage(t handin.Task) {
	sitting := s.sitting.Value
	s.work("staging", "Cannot stage the workspace", func(ctx context.Context) (func(), error) { return nil, sitting.Stage(ctx, t) })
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
	t := s.task()
	text := "Copy the runtime's whole last message, and paste it here. It is saved as " + filepath.Base(t.Turn.Reply) + "."
	if t.Turn.Number < len(t.Turns) && !t.Runtime.Uploads {
		text += " The workspace is copied as it is then, so first save every file."
	}
	s.session.Ask(&paste{Notice: dialog.Notice{Title: "Paste the reply", Text: text}, take: func(reply string) {
		s.work("saving", "Cannot save the reply", func(context.Context) (func(), error) { return nil, t.EndTurn(reply) })
	}})
}

// choice is what the person says of the work at hand-in.
type choice string

const (
	accepted choice = "accept"
	rejected choice = "reject"
	later    choice = "decide later"
)

// handIn is a task's files, with the person's word on them.
type handIn struct {
	task   handin.Task
	files  handin.Submission
	choice choice
	note   string
}

// accept hands in at once if every file is there, and otherwise asks for them.
func (s *Screen) accept() {
	s.findFiles(func(h handIn) {
		isWhole := h.files.From != "" && h.files.Reply != "" && (h.files.Video != "" || !h.task.Works())
		if isWhole && len(h.files.Earlier) == len(h.task.Earlier()) {
			s.submit(h)
		} else {
			s.askFiles(h)
		}
	})
}

func (s *Screen) askSubmit() { s.findFiles(s.askFiles) }

func (s *Screen) findFiles(then func(handIn)) {
	t := s.task()
	s.working = true
	s.session.Tasks().Go(func(context.Context) func() {
		h := handIn{task: t, files: t.Saved(), choice: accepted}
		return func() {
			s.working = false
			then(h)
		}
	})
}

func (s *Screen) askFiles(h handIn) {
	notSaved := func(path string) string { return "there is no " + filepath.Base(path) }
	fields := []huh.Field{
		dialog.PathField("The workspace: a folder or a zip", notSaved(h.task.Result), &h.files.From),
		dialog.PathField("The reply", notSaved(h.task.Reply), &h.files.Reply),
	}
	earlier := make([]handin.TurnFiles, len(h.task.Earlier()))
	copy(earlier, h.files.Earlier)
	var turnGroups []*huh.Group
	for i, turn := range h.task.Earlier() {
		turnGroups = append(turnGroups, huh.NewGroup(
			dialog.PathField(fmt.Sprintf("The workspace after turn %d", turn.Number), notSaved(turn.Result), &earlier[i].From),
			dialog.PathField(fmt.Sprintf("The reply of turn %d", turn.Number), notSaved(turn.Reply), &earlier[i].Reply)))
	}
	if h.task.Works() {
		choices := huh.NewOptions(accepted, rejected, later)
		fields = append(fields,
			dialog.PathField("The video, which a release needs", notSaved(h.task.Video), &h.files.Video),
			huh.NewSelect[choice]().Title("Your sign-off (← → changes it)").Options(choices...).Inline(true).Value(&h.choice),
			dialog.LineField("A note", &h.note).Placeholder("none"))
	}
	s.session.Ask(&dialog.Form{
		Title: "Hand in " + pane.Safe(h.task.Title), Verb: "hand in", Groups: append(turnGroups, huh.NewGroup(fields...)),
		Submit: func() error {
			if strings.TrimSpace(h.files.From) == "" {
				return errors.New("give the workspace")
			}
			for len(earlier) > 0 && earlier[len(earlier)-1] == (handin.TurnFiles{}) {
				earlier = earlier[:len(earlier)-1]
			}
			h.files.Earlier = earlier
			s.submit(h)
			return nil
		},
	})
}

func (s *Screen) submit(h handIn) {
	b, sitting := s.session.Bench, s.sitting.Value
	s.work("handing in", "Cannot hand it in", func(ctx context.Context) (func(), error) {
		path := func(typed string) string { return config.Resolve(".", strings.TrimSpace(typed)) }
		files := handin.Submission{By: release.Who(""), From: path(h.files.From), Reply: path(h.files.Reply), Video: path(h.files.Video)}
		for _, turn := range h.files.Earlier {
			files.Earlier = append(files.Earlier, handin.TurnFiles{From: path(turn.From), Reply: path(turn.Reply)})
		}
		entry, err := sitting.Submit(ctx, h.task, files)
		if err != nil {
			return func() {
				s.askFiles(h)
				s.session.Ask(dialog.Failure("Refused; nothing was recorded", err))
			}, nil
		}
		result := h.task.Scenario.Label() + ": " + entry.Cell.Verdict()
		if h.choice != later && h.task.Works() && entry.Cell.Status.Graded() {
			signoff, err := release.SignOff(b, entry.Recording, entry.Cell, release.Opinion{Reject: h.choice == rejected, Note: h.note})
			if err != nil {
				return func() { s.session.Ask(dialog.Failure("Handed in, but not signed off", err)) }, nil
			}
			result += ", " + signoff.String()
		}
		return func() {
			s.installed = sitting.Skill.Version.Hash
			s.handedIn(h.task, entry.Cell, result)
		}, nil
	})
}

// handedIn goes on to the next scenario that is left, unless this one needs more.
func (s *Screen) handedIn(t handin.Task, cell recordings.Cell, result string) {
	if len(cell.Warnings) > 0 {
		s.session.Ask(&dialog.Notice{Title: "Handed in, with a warning", Text: strings.Join(cell.Warnings, "\n\n")})
	}
	t.Last.Cell = cell
	tasks := s.sitting.Value.Tasks
	next := pane.NextIndex(tasks, s.scenarios.Index, func(other handin.Task) bool { return other.Scenario != t.Scenario && isLeft(other) })
	s.session.Say(result + wording.If(t.Done() && next < 0, ". That was the last; esc goes back."))
	if !t.Done() || next < 0 {
		return
	}
	s.chosen = tasks[next].Scenario.ID
	if !tasks[next].Staged {
		s.stage(tasks[next])
	}
}
