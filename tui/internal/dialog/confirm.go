package dialog

import (
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

// Confirm asks before something is spent or lost. Only y agrees, so an enter
// that was typed ahead approves nothing.
type Confirm struct {
	Base
	Title, Text string
	// Verb names what agreeing does, such as "quit".
	Verb string
	Yes  func()

	text pane.Text
}

// Keys implements Dialog.
func (d *Confirm) Keys() []keys.Group {
	return []keys.Group{{Bindings: []keys.Binding{
		{Keys: "y Y", Footer: d.Verb, Do: d.closing(d.Yes)},
		{Keys: "n N esc q", Footer: "no", Do: d.Close},
	}}, keys.Move(&d.text)}
}

// Draw implements Dialog.
func (d *Confirm) Draw(c *pane.Canvas) {
	lines := paragraphs(c, d.Text)
	buttons, body := frame(c, d.Title, len(lines)+2).Bottom(1)
	d.text.Draw(c, body, lines)
	rest := c.Label(buttons.Inset(1, 0), c.Tab.Render(" y ")+" "+d.Verb+"    ", d.closing(d.Yes))
	c.Label(rest, c.Tab.Render(" n ")+" no", d.Close)
}

// Notice shows a message that is too long or too important for the footer.
type Notice struct {
	Base
	Title, Text string

	text pane.Text
}

// Failure is a notice of what could not be done, and why.
func Failure(title string, err error) *Notice { return &Notice{Title: title, Text: err.Error()} }

// Keys implements Dialog.
func (d *Notice) Keys() []keys.Group {
	return []keys.Group{{Bindings: []keys.Binding{{Keys: "esc enter q", Footer: "close", Do: d.Close}}}, keys.Move(&d.text)}
}

// Draw implements Dialog.
func (d *Notice) Draw(c *pane.Canvas) {
	lines := paragraphs(c, d.Text)
	d.text.Draw(c, frame(c, d.Title, len(lines)), lines)
	c.OnClick(c.Area, d.Close)
}
