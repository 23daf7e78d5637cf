// Package dialog holds what opens above a screen and takes all keys until it closes.
package dialog

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Dialog is one question or notice.
type Dialog interface {
	Keys() []keys.Group
	// Update takes the keys that Keys has no action for, and other messages.
	Update(tea.Msg) tea.Cmd
	// Draw is given the whole canvas.
	Draw(c *pane.Canvas)
	Closed() bool
}

// Opened is the message that a dialog gets first.
type Opened struct{}

// Base is what all dialogs share.
type Base struct{ closed bool }

// Close closes the dialog.
func (b *Base) Close() { b.closed = true }

// Closed reports whether Close was called.
func (b *Base) Closed() bool { return b.closed }

// Update ignores the message.
func (b *Base) Update(tea.Msg) tea.Cmd { return nil }

// closing is a handler that closes the dialog first, so that do may open another.
func (b *Base) closing(do func()) func() {
	return func() {
		b.Close()
		if do != nil {
			do()
		}
	}
}

const boxWidth = 76

func textWidth(c *pane.Canvas) int { return min(boxWidth, c.Area.W) - 4 }

// frame clears a box in the middle, with room for so many lines, and returns its inside.
func frame(c *pane.Canvas, title string, lines int) pane.Rect {
	area := c.Area.Inset(0, 1).Centre(boxWidth, lines+2)
	c.Dim()
	c.Put(c.Area.Inset(0, 1).Centre(boxWidth+4, lines+2))
	return c.Box(area, pane.Box{Title: title, Focused: true})
}

// paragraphs wraps plain text, which may be untrusted, for a dialog.
func paragraphs(c *pane.Canvas, text string) []string {
	const maxBytes = 8000
	return typeset.Wrap(printable.Text(strings.TrimRight(printable.Limit(text, maxBytes), "\n")), textWidth(c))
}

// Notice shows a message that is too long or too important for the footer.
type Notice struct {
	Base
	Title, Text string

	// err, unless nil, is shown in place of Text.
	err  error
	text pane.Text
}

// Failure is a notice of what could not be done, and why.
func Failure(title string, err error) *Notice { return &Notice{Title: title, err: err} }

// Keys implements Dialog.
func (d *Notice) Keys() []keys.Group {
	return []keys.Group{{Bindings: []keys.Binding{{Keys: "esc enter q", Footer: "close", Do: d.Close}}}, keys.Move(&d.text)}
}

// Draw implements Dialog.
func (d *Notice) Draw(c *pane.Canvas) {
	text := d.Text
	if d.err != nil {
		text = c.Hints.Explain(d.err)
	}
	lines := paragraphs(c, text)
	d.text.Draw(c, frame(c, d.Title, len(lines)), lines)
	c.OnClick(c.Area, d.Close)
}

// Confirm asks before something is spent or lost. Only y agrees, so an enter that was typed ahead approves nothing.
type Confirm struct {
	Base
	Title, Text string
	// Verb names what agreeing does, such as "quit".
	Verb string
	Yes  func()
	// Extra are further keys, which leave the question open.
	Extra []keys.Binding

	text pane.Text
}

// Keys implements Dialog.
func (d *Confirm) Keys() []keys.Group {
	return []keys.Group{{Bindings: []keys.Binding{
		{Keys: "y Y", Footer: d.Verb, Do: d.closing(d.Yes)},
		{Keys: "n N esc q", Footer: "no", Do: d.Close},
	}}, {Bindings: d.Extra}, keys.Move(&d.text)}
}

// Draw implements Dialog.
func (d *Confirm) Draw(c *pane.Canvas) {
	lines := paragraphs(c, d.Text)
	buttons, body := frame(c, d.Title, len(lines)+2).Bottom(1)
	d.text.Draw(c, body, lines)
	rest := c.Label(buttons.Inset(1, 0), c.Tab.Render(" y ")+" "+d.Verb+"    ", d.closing(d.Yes))
	c.Label(rest, c.Tab.Render(" n ")+" no", d.Close)
}

// Option is one choice of a picker. Its texts may be styled.
type Option struct {
	Label, Note string
	// Detail is shown below the list while the cursor is on the option.
	Detail string
	// Pick is nil for an option that cannot be picked.
	Pick func()
}

// Picker offers a list.
type Picker struct {
	Base
	Title string
	// Options is called at every frame, so the list can follow what Extra changes.
	Options func(*theme.Theme) []Option
	// Extra are further keys, such as toggles, and Status gives lines that show their state.
	Extra  []keys.Binding
	Status func(*theme.Theme) []string
	List   pane.List

	options []Option
}

// Keys implements Dialog.
func (d *Picker) Keys() []keys.Group {
	choose := []keys.Binding{{Keys: "enter", Footer: "choose", Do: d.pick}}
	cancel := []keys.Binding{{Keys: "esc q", Footer: "close", Do: d.Close}}
	return []keys.Group{{Bindings: slices.Concat(choose, d.Extra, cancel)}, keys.Move(&d.List)}
}

func (d *Picker) pick() {
	if pick := pane.At(d.options, d.List.Index).Pick; pick != nil {
		d.closing(pick)()
	}
}

// Draw implements Dialog.
func (d *Picker) Draw(c *pane.Canvas) {
	d.options = d.Options(c.Theme)
	d.List.OnOpen = d.pick
	var detail, status []string
	var labelWidth, detailHeight int
	for i, option := range d.options {
		labelWidth = max(labelWidth, pane.Width(option.Label))
		if option.Detail == "" {
			continue
		}
		lines := append([]string{""}, typeset.Wrap(option.Detail, textWidth(c))...)
		detailHeight = max(detailHeight, min(len(lines), 5))
		if i == d.List.Index {
			detail = lines
		}
	}
	if d.Status != nil {
		status = append([]string{""}, d.Status(c.Theme)...)
	}
	statusArea, rest := frame(c, d.Title, len(d.options)+detailHeight+len(status)).Bottom(len(status))
	detailArea, listArea := rest.Bottom(detailHeight)
	c.Put(statusArea.Inset(1, 0), status...)
	c.Put(detailArea.Inset(1, 0), detail...)
	d.List.DrawRows(c, listArea, len(d.options), true, func(i int) string {
		return pane.Fit(d.options[i].Label, min(labelWidth, listArea.W/2)) + "  " + d.options[i].Note
	})
}

// Help lists the current key bindings, and can run any of them.
func Help(groups func() []keys.Group) *Picker {
	help := &Picker{Title: "Keys", List: pane.List{Index: 1}}
	help.Extra = []keys.Binding{{Keys: "?", Do: help.Close}}
	help.Options = func(t *theme.Theme) (options []Option) {
		for _, group := range groups() {
			options = append(options, Option{Label: t.Title.Render(group.Title)})
			for _, b := range group.Bindings {
				label := "  " + strings.Join(b.Names(), " ")
				option := Option{Label: t.Key.Render(label), Note: b.Help, Pick: b.Do}
				if b.Why != "" {
					option = Option{Label: t.Muted.Render(label), Note: t.Muted.Render("⊘ " + b.Help)}
					option.Detail = t.Warn.Render("Not now: " + pane.Safe(b.Why))
				}
				options = append(options, option)
			}
		}
		return options
	}
	return help
}
