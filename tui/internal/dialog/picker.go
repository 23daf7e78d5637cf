package dialog

import (
	"strings"

	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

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
	return []keys.Group{
		{Bindings: []keys.Binding{{Keys: "enter", Footer: "choose", Do: d.pick}}},
		{Bindings: d.Extra},
		{Bindings: []keys.Binding{{Keys: "esc q", Footer: "close", Do: d.Close}}},
		keys.Move(&d.List),
	}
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
		lines := append([]string{""}, pane.Wrap(option.Detail, textWidth(c))...)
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
