package dialog

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

// Input asks for one line. With a Title it is a box; without one it takes the
// footer's place and leaves the screen in view, as for a search.
type Input struct {
	Base
	Title, Text string
	// Problem is what was wrong with the last answer. Required, if set, is the Problem of an empty one.
	Problem, Required string
	// Prompt is shown before the line, and Value is its initial text.
	Prompt, Value string
	// Each of the handlers may be nil. Change is called as the user types.
	Submit, Change func(value string)
	Cancel         func()

	// Path has Tab complete the names of files and folders.
	Path bool

	onlyFolders bool
	// choices are the names that the last Tab could not decide between.
	choices []string
	line    textinput.Model
}

// Folder asks for the path of a folder.
func Folder(title, text, suggested string) *Input {
	return &Input{
		Title: title, Text: text, Prompt: "Folder ", Value: suggested, Required: "Type the folder's path, or press esc.",
		Path: true, onlyFolders: true,
	}
}

// Again returns the same question with its last answer, and what was wrong with that, unless that is nil.
func (d *Input) Again(problem error) *Input {
	d.closed = false
	d.Problem = ""
	if problem != nil {
		d.Problem = problem.Error()
	}
	return d
}

// Keys implements Dialog.
func (d *Input) Keys() []keys.Group {
	bindings := []keys.Binding{
		{Keys: "enter", Footer: "accept", Do: d.submit},
		{Keys: "esc", Footer: "cancel", Do: d.closing(d.Cancel)},
	}
	if d.Path {
		bindings = append(bindings, keys.Binding{Keys: "tab", Footer: "complete"})
	}
	return []keys.Group{{Bindings: bindings}}
}

func (d *Input) submit() {
	value := strings.TrimSpace(d.Value)
	if value == "" && d.Required != "" {
		d.Problem = d.Required
		return
	}
	d.Close()
	if d.Submit != nil {
		d.Submit(value)
	}
}

// Update implements Dialog.
func (d *Input) Update(msg tea.Msg) (cmd tea.Cmd) {
	if _, opened := msg.(Opened); opened {
		d.line = textinput.New()
		d.line.Prompt, d.line.CharLimit = d.Prompt+"› ", 4096
		d.line.SetValue(d.Value)
		d.line.Focus()
		return nil
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if d.Path && msg.String() == "tab" {
			return complete(d.Value, d.onlyFolders)
		}
		d.choices = nil
	case completion:
		if msg.typed == d.Value {
			d.line.SetValue(msg.completed)
			d.line.CursorEnd()
			d.choices = msg.choices
		}
	}
	d.line, cmd = d.line.Update(msg)
	changed := d.line.Value() != d.Value
	d.Value = d.line.Value()
	if changed && d.Change != nil {
		d.Change(d.Value)
	}
	return cmd
}

// Draw implements Dialog.
func (d *Input) Draw(c *pane.Canvas) {
	area, _ := c.Area.Bottom(1)
	if d.Title != "" {
		lines := append(paragraphs(c, d.Text), "")
		if d.Problem != "" {
			lines = append(lines, typeset.Hang(c.Bad.Render("! "), c.Bad.Render(pane.Safe(d.Problem)), textWidth(c))...)
		}
		if len(d.choices) > 1 {
			lines = append(lines, c.Muted.Render(pane.Clip(pane.Safe(strings.Join(d.choices, "  ")), textWidth(c))))
		}
		var body pane.Rect
		area, body = frame(c, d.Title, len(lines)+1).Bottom(1)
		c.Put(body.Inset(1, 0), lines...)
	}
	c.Put(area)
	d.line.SetStyles(c.Input())
	if width := max(1, area.W-3-pane.Width(d.line.Prompt)); width != d.line.Width() {
		d.line.SetWidth(width)
		d.line.SetCursor(d.line.Position())
	}
	c.Put(area.Inset(1, 0), d.line.View())
}
