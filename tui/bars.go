package tui

import (
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

const (
	product = " helix-bench "
	// statusRoom is fixed, so that the tabs stay put when the status changes.
	statusRoom = 30
)

// drawHeader gives the tabs and the status their room before the product's name.
func (m *root) drawHeader(area pane.Rect) {
	c := m.canvas
	mark, area := area.Right(2)
	var job string
	if jobs := m.tasks.Jobs(); len(jobs) > 0 {
		job = c.Accent.Render(pane.Safe(jobs[0].Title))
		c.Put(mark, " "+c.Spinner())
	} else if !m.tasks.Settled() {
		c.Put(mark, c.Faint.Render(" ∙"))
	}
	labels, room := make([]string, len(m.tabs)), area.W-statusRoom
	for i, tab := range m.tabs {
		labels[i] = " " + c.Muted.Render(fmt.Sprint(i+1)) + " " + tab.name + " "
		if i == m.current {
			labels[i] = c.Tab.Render(pane.Plain(labels[i]))
		}
		room -= pane.Width(labels[i])
	}
	if room >= len(product) {
		area = m.place(area, c.Title.Render(product), nil)
	}
	for i, label := range labels {
		area = m.place(area, label, func() { m.show(i) })
	}
	status := whatFits(c, append(m.desk.Status(c.Theme), job), area.W-1)
	c.Put(area, pane.Spaces(max(1, area.W-pane.Width(status)))+status)
}

// whatFits joins the first part, and each later one for which there is room as a whole.
func whatFits(c *pane.Canvas, parts []string, width int) string {
	line := parts[0]
	for _, part := range parts[1:] {
		if longer := c.Dots(line, part); pane.Width(longer) <= width {
			line = longer
		}
	}
	return line
}

// place draws a label at the left of an area, and returns the rest.
func (m *root) place(area pane.Rect, label string, click func()) pane.Rect {
	left, rest := area.Left(pane.Width(label))
	if m.canvas.Put(left, label); click != nil {
		m.canvas.OnClick(left, click)
	}
	return rest
}

func (m *root) drawFooter(area pane.Rect) {
	c := m.canvas
	switch area = area.Inset(1, 0); {
	case m.quitting:
		c.Put(area, c.Warn.Render("Stopping. The workbench ends when the runtime's processes are gone."))
	case m.remark != "":
		c.Put(area, c.Warn.Render(pane.Safe(m.remark)))
	default:
		for i, binding := range hints(m.keys(), area.W) {
			if i > 0 {
				area = m.place(area, c.Faint.Render(" · "), nil)
			}
			area = m.place(area, c.Key.Render(binding.Names()[0])+" "+c.Muted.Render(binding.Footer), binding.Do)
		}
	}
}

// hints are the available actions that fit in the footer. Those of the last
// group, which lead back and to the help, are the last to go.
func hints(groups []keys.Group, width int) []keys.Binding {
	const gap = 3
	var shown []keys.Binding
	kept := 0
	size := func(b keys.Binding) int { return pane.Width(b.Names()[0]+" "+b.Footer) + gap }
	for _, group := range groups {
		kept = 0
		for _, b := range group.Bindings {
			if b.Footer != "" && b.Why == "" {
				shown, width, kept = append(shown, b), width-size(b), kept+1
			}
		}
	}
	for len(shown) > kept && width+gap < 0 {
		last := len(shown) - kept - 1
		width += size(shown[last])
		shown = slices.Delete(shown, last, last+1)
	}
	return shown
}
