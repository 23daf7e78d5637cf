package board

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"charm.land/huh/v2"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// editor makes the changes that both screens offer.
type editor struct {
	host  screen.Host
	board *tdd.Board
	who   string
	// saved is called with the id of a story that was added or changed.
	saved func(id string)
}

// apply makes a change in the background. If it fails, retry, unless nil,
// reopens the dialog under the notice, so that nothing typed is lost.
func (e editor) apply(change func(context.Context) (story.Story, error), retry func()) {
	e.host.Tasks().Start("saving", func(ctx context.Context) func() {
		s, err := change(context.WithoutCancel(ctx))
		return func() {
			e.host.Reload()
			if err == nil {
				e.saved(s.ID)
				e.host.Say(fmt.Sprintf("%s is in %s", s.ID, s.Place()))
				return
			}
			if retry != nil {
				retry()
			}
			e.host.Ask(dialog.Failure("Nothing was changed", err))
		}
	})
}

func (e editor) add() {
	e.form("New story", story.Draft{}, func(ctx context.Context, draft story.Draft) (story.Story, error) {
		return e.board.Add(ctx, draft, story.Backlog, e.who)
	})
}

// edit stores only the fields that were typed in, since another process may have changed the rest.
func (e editor) edit(s story.Story) {
	title := "Edit " + s.ID
	if s.Stage.Approved() {
		title += ": new criteria withdraw the approval"
	}
	shown := s.Draft
	for _, field := range shown.Fields() {
		*field = printable.Text(*field)
		// A form rewrites some text, such as tabs. Let it do so first, so that this is not taken for typing.
		dialog.TextField("", field, 1).Blur()
	}
	e.form(title, shown, func(ctx context.Context, typed story.Draft) (story.Story, error) {
		return e.board.Edit(ctx, s.ID, func(stored *story.Draft) {
			for i, field := range typed.Fields() {
				if *field != *shown.Fields()[i] {
					*stored.Fields()[i] = *field
				}
			}
		}, e.who)
	})
}

func (e editor) form(title string, draft story.Draft, save func(context.Context, story.Draft) (story.Story, error)) {
	e.host.Ask(&dialog.Form{Title: title, Verb: "save", Groups: []*huh.Group{huh.NewGroup(
		dialog.LineField("Title ", &draft.Title).Inline(true),
		dialog.TextField("Acceptance criteria (ctrl+j starts a line)", &draft.Criteria, 4),
		dialog.LineField("Epic  ", &draft.Epic).Inline(true),
		dialog.TextField("Context", &draft.Context, 3),
	)}, Submit: func() error {
		typed := draft
		if _, err := typed.Clean(); err != nil {
			return err
		}
		e.apply(func(ctx context.Context) (story.Story, error) { return save(ctx, typed) }, func() { e.form(title, typed, save) })
		return nil
	}})
}

func (e editor) move(s story.Story) {
	e.host.Ask(&dialog.Picker{Title: "Move " + s.ID + " to", Options: func(*theme.Theme) (options []dialog.Option) {
		for _, lane := range story.Lanes() {
			option := dialog.Option{Label: string(lane)}
			switch lane {
			case s.Lane:
				option.Note = "it is here"
			case story.Done:
				option.Note = "from its card, after review"
			default:
				option.Pick = func() { e.moveTo(s, lane) }
			}
			options = append(options, option)
		}
		return options
	}})
}

func (e editor) moveTo(s story.Story, lane story.Lane) {
	move := func() {
		e.apply(func(ctx context.Context) (story.Story, error) { return e.board.Move(ctx, s.ID, lane, e.who) }, nil)
	}
	if s.Stage == story.None && s.Lane != story.Done {
		move()
		return
	}
	e.host.Ask(&dialog.Confirm{
		Title: "Move it to " + string(lane) + "?", Verb: "move it", Yes: move,
		Text: "It is in " + s.Place() + ". It will lose that and any approval, and keep its branch. The agent will have to start it again.",
	})
}

func (e editor) importFrom(path, problem string) {
	e.host.Ask(&dialog.Input{
		Title: "Import stories", Text: "A file or a folder of HELIX user stories or QA stories, such as docs, or an export.",
		Value: path, Problem: problem,
		Submit: func(path string) {
			e.host.Tasks().Start("importing", func(ctx context.Context) func() {
				imported, err := e.importPath(ctx, path)
				return func() {
					e.host.Reload()
					if err != nil {
						e.importFrom(path, err.Error())
						return
					}
					e.saved(imported[0].ID)
					old := len(slices.DeleteFunc(slices.Clone(imported), func(s tdd.Imported) bool { return s.Result == tdd.Added }))
					e.host.Say(fmt.Sprintf("Added %d; %d had been imported before", len(imported)-old, old))
				}
			})
		},
	})
}

func (e editor) importPath(ctx context.Context, path string) ([]tdd.Imported, error) {
	if path == "" {
		return nil, errors.New("give a file or a folder")
	}
	atTerminal := func() (tdd.Reviewer, error) { return e.board.AtTerminal(e.who), nil }
	how := tdd.Intake{Lane: story.Backlog, Who: e.who, Confirm: atTerminal}
	imported, err := e.board.ImportPaths(ctx, []string{config.Resolve(".", path)}, how)
	if err == nil && len(imported) == 0 {
		err = errors.New("it holds no story")
	}
	return imported, err
}
