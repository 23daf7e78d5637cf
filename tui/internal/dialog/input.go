package dialog

import (
	"cmp"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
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

	line textinput.Model
}

// Folder asks for the path of a folder.
func Folder(title, text, suggested string) *Input {
	return &Input{Title: title, Text: text, Prompt: "Folder ", Value: suggested, Required: "Type the folder's path, or press esc."}
}

// Again returns the same question with its last answer, and what was wrong with that.
func (d *Input) Again(problem error) *Input {
	d.closed = false
	d.Problem = problem.Error()
	return d
}

// Keys implements Dialog.
func (d *Input) Keys() []keys.Group {
	return []keys.Group{{Bindings: []keys.Binding{
		{Keys: "enter", Footer: "accept", Do: d.submit},
		{Keys: "esc", Footer: "cancel", Do: d.closing(d.Cancel)},
	}}}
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
			lines = append(lines, pane.Hang(c.Bad.Render("! "), c.Bad.Render(pane.Safe(d.Problem)), textWidth(c))...)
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

// Form asks several things at once, through Huh. Its fields write to the
// caller's variables as the user types.
type Form struct {
	Base
	Title string
	// Verb names what submitting does, such as "start".
	Verb   string
	Groups []*huh.Group
	// Submit is called after the last field, or at any point on ctrl+s. An error keeps the form open.
	Submit func() error

	form    *huh.Form
	problem error
	theme   *theme.Theme
	size    pane.Rect
}

// FormHeight is the rows that a group has.
const FormHeight = 13

// LineField takes one line, after the same prompt as an Input.
func LineField(title string, value *string) *huh.Input {
	return huh.NewInput().Title(title).Prompt("› ").Value(value)
}

// TextField takes text of any length, and shows so many lines of it. Huh's own
// key for an editor is off, since only the host may hand over the terminal.
func TextField(title string, value *string, lines int) huh.Field {
	return huh.NewText().Title(title).CharLimit(0).Lines(lines).ExternalEditor(false).Value(value)
}

// Keys implements Dialog. Those without a handler are Huh's.
func (d *Form) Keys() []keys.Group {
	bindings := []keys.Binding{
		{Keys: "enter", Footer: "next"},
		{Keys: "shift+tab", Footer: "previous"},
		{Keys: "ctrl+s", Footer: d.Verb, Do: d.submit},
		{Keys: "esc", Footer: "cancel", Do: d.Close},
	}
	isSpace := func(b key.Binding) bool { return slices.Contains(b.Keys(), "space") }
	if d.form != nil && slices.ContainsFunc(d.form.KeyBinds(), isSpace) {
		bindings = slices.Insert(bindings, 0, keys.Binding{Keys: "space", Footer: "tick"})
	}
	return []keys.Group{{Bindings: bindings}}
}

func (d *Form) submit() {
	d.problem = d.Submit()
	if d.problem == nil {
		d.Close()
	}
}

// Update implements Dialog.
func (d *Form) Update(msg tea.Msg) tea.Cmd {
	switch msg.(type) {
	case Opened:
		d.theme = theme.New(true, false)
		styles := huh.ThemeFunc(func(bool) *huh.Styles { return d.theme.Form() })
		d.form = huh.NewForm(d.Groups...).WithTheme(styles).WithShowHelp(false).WithShowErrors(false)
		d.size = pane.Rect{}
		return d.form.Init()
	case tea.KeyPressMsg:
		d.problem = nil
	}
	_, cmd := d.form.Update(msg)
	if d.form.State == huh.StateCompleted {
		d.submit()
		if d.problem != nil {
			return d.Update(Opened{})
		}
	}
	return cmd
}

// Draw implements Dialog.
func (d *Form) Draw(c *pane.Canvas) {
	problem, body := frame(c, d.Title, FormHeight+1).Inset(1, 0).Bottom(1)
	if body != d.size || c.Theme != d.theme {
		d.size, d.theme = body, c.Theme
		d.form.WithWidth(max(body.W, 20)).WithHeight(max(body.H, 5)).Update(nil)
	}
	// Huh draws an unfocused field's text in white, which is invisible on a light terminal.
	const white = "\x1b[37m"
	c.Put(body, strings.Split(strings.ReplaceAll(d.form.View(), white, ""), "\n")...)
	if err := cmp.Or(append(d.form.Errors(), d.problem)...); err != nil {
		c.Put(problem, c.Bad.Render("! "+pane.Safe(err.Error())))
	}
}
