package tui

import (
	"strings"

	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
)

const (
	product = " helix-bench "
	// markWidth is the room for the mark of work under way.
	markWidth = 2
	// statusWidth is fixed, so that the tabs stay put when the status changes.
	statusWidth = 56
)

// essentials is what the header always names: the runtime of what is in view, and the version in the checkout.
func (m *root) essentials() string {
	runtime := m.session.ChosenRuntime()
	if subject, ok := m.screen().(screen.Subject); ok {
		runtime = subject.Runtime()
	}
	if runtime != "" {
		runtime = m.theme.Strong.Render(runtime)
	}
	return m.theme.Dots(runtime, m.session.Checkout(m.theme))
}

// headerHeight gives the status a row of its own where it does not fit beside the tabs.
func (m *root) headerHeight() int {
	if pane.Width(strings.Join(m.tabLabels(), "")+m.essentials())+markWidth < m.width {
		return 1
	}
	return 2
}

func (m *root) drawHeader(area pane.Rect) {
	c := m.canvas
	row, below := area.Top(1)
	mark, row := row.Right(markWidth)
	extras := []string{m.session.Spent()}
	if jobs := m.tasks.Jobs(); len(jobs) > 0 {
		extras = append(extras, c.Accent.Render(pane.Safe(jobs[0].Title)))
		c.Put(mark, " "+c.Spinner())
	} else if !m.tasks.Settled() {
		c.Put(mark, c.Faint.Render(" ∙"))
	}
	labels := m.tabLabels()
	if pane.Width(product+strings.Join(labels, ""))+statusWidth <= row.W {
		row = c.Label(row, c.Title.Render(product), nil)
	}
	for i, label := range labels {
		row = c.Label(row, label, func() { m.showTab(i) })
	}
	if below.H > 0 {
		_, row = below.Right(markWidth)
	}
	status := m.essentials()
	for _, extra := range extras {
		if longer := c.Dots(status, extra); pane.Width(longer) < row.W {
			status = longer
		}
	}
	c.Put(row, pane.Spaces(max(1, row.W-pane.Width(status)))+pane.ClipStart(status, row.W-1))
}

// tabLabels sets the tabs apart where there is room. The one in view always has a gap, inside its highlight.
func (m *root) tabLabels() []string {
	const roomy = 124
	c := m.canvas
	gap := ""
	if m.width >= roomy {
		gap = " "
	}
	labels := make([]string, len(m.tabs))
	for i, tab := range m.tabs {
		badge := " "
		if watcher, ok := tab.screens[0].(watcher); ok && watcher.NeedsUser() {
			badge = c.Warn.Render("•")
		}
		label := c.Mutedf("%d", i+1) + " " + tab.name + badge
		labels[i] = gap + label
		if i == m.current {
			labels[i] = c.Tab.Render(" " + pane.Plain(label))
		}
	}
	return labels
}
