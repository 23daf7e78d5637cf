package dialog

import (
	"cmp"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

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
