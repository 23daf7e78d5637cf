package dialog

import (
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
	// Options is asked at every frame, so the list can follow what Extra changes.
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
	if d.List.Index < len(d.options) && d.options[d.List.Index].Pick != nil {
		d.closing(d.options[d.List.Index].Pick)()
	}
}

// Draw implements Dialog.
func (d *Picker) Draw(c *pane.Canvas) {
	d.options, d.List.OnOpen = d.Options(c.Theme), d.pick
	var detail, status []string
	labels, details := 0, 0
	for i, option := range d.options {
		if labels = max(labels, pane.Width(option.Label)); option.Detail == "" {
			continue
		}
		lines := append([]string{""}, pane.Wrap(option.Detail, room(c).W-2)...)
		if details = max(details, min(len(lines), 5)); i == d.List.Index {
			detail = lines
		}
	}
	if d.Status != nil {
		status = append([]string{""}, d.Status(c.Theme)...)
	}
	statusArea, rest := frame(c, d.Title, len(d.options)+details+len(status)).Bottom(len(status))
	detailArea, listArea := rest.Bottom(details)
	c.Put(statusArea.Inset(1, 0), status...)
	c.Put(detailArea.Inset(1, 0), detail...)
	d.List.Draw(c, listArea, len(d.options), true, func(i int) []string {
		return []string{pane.Fit(d.options[i].Label, min(labels, listArea.W/2)) + "  " + d.options[i].Note}
	})
}

// Help lists a table of keys as it stands at each frame, and can carry out any of them.
func Help(groups func() []keys.Group) *Picker {
	help := &Picker{Title: "Keys", List: pane.List{Index: 1}}
	help.Extra = []keys.Binding{{Keys: "?", Do: help.Close}}
	help.Options = func(t *theme.Theme) []Option {
		var options []Option
		for _, group := range groups() {
			options = append(options, Option{Label: t.Title.Render(group.Title)})
			for _, b := range group.Bindings {
				option := Option{Label: "  " + t.Key.Render(b.Label()), Note: b.Help, Pick: b.Do}
				if b.Why != "" {
					option = Option{Label: "  " + t.Muted.Render(b.Label()), Note: t.Muted.Render("⊘ " + b.Help), Detail: t.Warn.Render("Not now: " + pane.Safe(b.Why))}
				}
				options = append(options, option)
			}
		}
		return options
	}
	return help
}
