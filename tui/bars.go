package tui

import (
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

const (
	product = " helix-bench "
	// statusWidth is fixed, so that the tabs stay put when the status changes.
	statusWidth = 30
)

// drawHeader leaves out the product's name if the tabs and the status need the room.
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
	labels := make([]string, len(m.tabs))
	room := area.W - statusWidth
	for i, tab := range m.tabs {
		labels[i] = " " + c.Muted.Render(fmt.Sprint(i+1)) + " " + tab.name + " "
		if i == m.current {
			labels[i] = c.Tab.Render(pane.Plain(labels[i]))
		}
		room -= pane.Width(labels[i])
	}
	if room >= len(product) {
		area = c.Label(area, c.Title.Render(product), nil)
	}
	for i, label := range labels {
		area = c.Label(area, label, func() { m.showTab(i) })
	}
	status := joinFitting(c, append(m.session.Status(c.Theme), job), area.W-1)
	c.Put(area, pane.Spaces(max(1, area.W-pane.Width(status)))+status)
}

// joinFitting joins the first part, and each later one for which there is room as a whole.
func joinFitting(c *pane.Canvas, parts []string, width int) string {
	line := parts[0]
	for _, part := range parts[1:] {
		if longer := c.Dots(line, part); pane.Width(longer) <= width {
			line = longer
		}
	}
	return line
}

func (m *root) drawFooter(area pane.Rect) {
	c := m.canvas
	switch {
	case m.quitting:
		c.Put(area, c.Warn.Render("Stopping. The workbench ends when the runtime's processes are gone."))
	case m.message != "":
		c.Put(area, c.Warn.Render(pane.Safe(m.message)))
	default:
		for i, binding := range hints(m.keys(), area.W) {
			if i > 0 {
				area = c.Label(area, c.Faint.Render(" · "), nil)
			}
			area = c.Label(area, c.Key.Render(binding.Names()[0])+" "+c.Muted.Render(binding.Footer), binding.Do)
		}
	}
}

// hints returns the available actions that fit in the footer. It always keeps the last group, which has back and help.
func hints(groups []keys.Group, width int) []keys.Binding {
	const gap = 3
	size := func(b keys.Binding) int { return pane.Width(b.Names()[0]+" "+b.Footer) + gap }
	var optional, kept []keys.Binding
	for _, group := range groups {
		optional = append(optional, kept...)
		kept = slices.DeleteFunc(slices.Clone(group.Bindings), func(b keys.Binding) bool { return b.Footer == "" || b.Why != "" })
	}
	for _, b := range kept {
		width -= size(b)
	}
	for i, b := range optional {
		width -= size(b)
		if width+gap < 0 {
			return append(optional[:i], kept...)
		}
	}
	return append(optional, kept...)
}
