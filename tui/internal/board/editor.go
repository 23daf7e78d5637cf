package board

import (
	"context"
	"errors"
	"fmt"

	"charm.land/huh/v2"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/intake"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// editor is the changes that both screens offer.
type editor struct {
	desk  *session.Desk
	board *tdd.Board
	// saved is told of a story that has been added.
	saved func(id string)
}

type change func(ctx context.Context, who string) (story.Story, error)

// apply makes a change off the loop. If it fails, retry, unless nil, opens
// again under the notice, so that nothing typed is lost.
func (e editor) apply(do change, retry func()) {
	e.desk.Tasks().Start("saving", func(ctx context.Context) func() {
		s, err := do(context.WithoutCancel(ctx), tdd.Person("workbench"))
		return func() {
			if e.desk.Revision++; err == nil {
				e.saved(s.ID)
				e.desk.Say(fmt.Sprintf("%s is in %s", s.ID, s.Place()))
				return
			}
			if retry != nil {
				retry()
			}
			e.desk.Ask(dialog.Failure("Nothing was changed", err))
		}
	})
}

func (e editor) add() {
	e.form("New story", story.Draft{}, func(ctx context.Context, draft story.Draft, who string) (story.Story, error) {
		return e.board.Add(ctx, draft, story.Backlog, who)
	})
}

// edit stores only the fields that were typed in, since a form changes some
// text by merely holding it, and another process may have changed the rest.
func (e editor) edit(s story.Story) {
	title := "Edit " + s.ID
	if s.Stage.Approved() {
		title += ": new criteria withdraw the approval"
	}
	shown := s.Draft
	for _, field := range fieldsOf(&shown) {
		*field = printable.Text(*field)
	}
	e.form(title, shown, func(ctx context.Context, typed story.Draft, who string) (story.Story, error) {
		return e.board.Edit(ctx, s.ID, func(stored *story.Draft) {
			for i, field := range fieldsOf(&typed) {
				if !textfile.SameWords(*field, *fieldsOf(&shown)[i]) {
					*fieldsOf(stored)[i] = *field
				}
			}
		}, who)
	})
}

func fieldsOf(d *story.Draft) []*string { return []*string{&d.Title, &d.Epic, &d.Context, &d.Criteria} }

func (e editor) form(title string, draft story.Draft, save func(context.Context, story.Draft, string) (story.Story, error)) {
	e.desk.Ask(&dialog.Form{Title: title, Verb: "save", Groups: []*huh.Group{huh.NewGroup(
		dialog.LineField("Title ", &draft.Title).Inline(true),
		dialog.TextField("Acceptance criteria (ctrl+j starts a line)", &draft.Criteria, 4),
		dialog.LineField("Epic  ", &draft.Epic).Inline(true),
		dialog.TextField("Context", &draft.Context, 3),
	)}, Submit: func() error {
		typed := draft
		if err := typed.Check(); err != nil {
			return err
		}
		e.apply(func(ctx context.Context, who string) (story.Story, error) { return save(ctx, typed, who) },
			func() { e.form(title, typed, save) })
		return nil
	}})
}

func (e editor) move(s story.Story) {
	e.desk.Ask(&dialog.Picker{Title: "Move " + s.ID + " to", Options: func(*theme.Theme) (options []dialog.Option) {
		for _, lane := range story.Lanes() {
			option := dialog.Option{Label: string(lane), Pick: func() { e.moveTo(s, lane) }}
			switch lane {
			case s.Lane:
				option.Note, option.Pick = "it is here", nil
			case story.Done:
				option.Note, option.Pick = "from its card, after review", nil
			}
			options = append(options, option)
		}
		return options
	}})
}

func (e editor) moveTo(s story.Story, lane story.Lane) {
	move := func() {
		e.apply(func(ctx context.Context, who string) (story.Story, error) { return e.board.Move(ctx, s.ID, lane, who) }, nil)
	}
	if s.Stage == story.None && s.Lane != story.Done {
		move()
		return
	}
	e.desk.Ask(&dialog.Confirm{
		Title: "Move it to " + string(lane) + "?", Verb: "move it", Yes: move,
		Text: "It is in " + s.Place() + ". It will lose that and any approval, and keep its branch. The agent will have to start it again.",
	})
}

func (e editor) importFrom(path, problem string) {
	e.desk.Ask(&dialog.Input{
		Title: "Import stories", Text: "A file or a folder of HELIX user stories or QA stories, such as docs.", Value: path, Problem: problem,
		Submit: func(path string) {
			e.desk.Tasks().Start("importing", func(ctx context.Context) func() {
				imported, err := e.read(ctx, path)
				return func() {
					if e.desk.Revision++; err != nil {
						e.importFrom(path, err.Error())
						return
					}
					e.saved(imported[0].ID)
					e.desk.Say(tally(imported))
				}
			})
		},
	})
}

func (e editor) read(ctx context.Context, path string) ([]tdd.Imported, error) {
	if path == "" {
		return nil, errors.New("give a file or a folder")
	}
	drafts, err := intake.Read([]string{config.Resolve(".", path)})
	if err != nil {
		return nil, err
	}
	return e.board.Import(ctx, drafts, story.Backlog, false, tdd.Person("workbench"))
}

func tally(imported []tdd.Imported) string {
	added := 0
	for _, s := range imported {
		if s.Result == tdd.Added {
			added++
		}
	}
	return fmt.Sprintf("Added %d to Backlog; %d had been imported before", added, len(imported)-added)
}
