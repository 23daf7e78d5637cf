package dialog

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// A text area lays out all that it holds at every key. So it holds only the part of a text
// around the cursor: at most about twice reach characters, and margin of them on each side.
const reach, margin = 300, 100

// textField is a Huh field for text of any length.
type textField struct {
	// Text stays empty. It only moves between fields.
	*huh.Text

	title string
	value *string
	keys  huh.TextKeyMap
	theme huh.Theme
	// The whole text is before, what area holds, and after.
	area          textarea.Model
	before, after string
}

// TextField takes text of any length, and shows so many lines of it. It cleans the value at once, as Typeable does.
func TextField(title string, value *string, lines int) huh.Field {
	f := &textField{Text: huh.NewText().ExternalEditor(false), title: title, value: value, keys: huh.NewDefaultKeyMap().Text}
	f.theme = huh.ThemeFunc(huh.ThemeBase)
	f.area = textarea.New()
	f.area.Prompt, f.area.ShowLineNumbers, f.area.MaxHeight = "", false, 0
	f.area.KeyMap.InsertNewline.SetKeys(f.keys.NewLine.Keys()...)
	f.area.KeyMap.Paste.SetEnabled(false)
	f.area.SetHeight(lines)
	*value = Typeable(*value)
	f.centre(*value, "")
	return f
}

// Typeable is text as a field holds it: with plain line ends, and without tabs or control characters.
func Typeable(text string) string {
	return printable.Text(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", "    ").Replace(text))
}

// centre shows the text around a cursor that stands between left and right.
func (f *textField) centre(left, right string) {
	l, r := []rune(left), []rune(right)
	from, to := max(0, len(l)-reach), min(len(r), reach)
	// Start at a line's beginning where one is near, so that the lines wrap as they did.
	if i := slices.Index(l[from:], '\n'); from > 0 && i >= 0 && i < margin {
		from += i + 1
	}
	f.before, f.after = string(l[:from]), string(r[to:])
	f.area.SetValue(string(r[:to]))
	f.area.MoveToBegin()
	f.area.InsertString(string(l[from:]))
}

// split returns what the area holds on each side of the cursor.
func (f *textField) split() (left, right string) {
	lines := strings.SplitAfter(f.area.Value(), "\n")
	row := f.area.Line()
	line := []rune(lines[row])
	column := min(f.area.Column(), len(line))
	return strings.Join(lines[:row], "") + string(line[:column]), string(line[column:]) + strings.Join(lines[row+1:], "")
}

func (f *textField) Update(msg tea.Msg) (_ huh.Model, cmd tea.Cmd) {
	switch msg := msg.(type) {
	case tea.PasteMsg:
		left, right := f.split()
		f.centre(f.before+left+Typeable(msg.Content), right+f.after)
		f.area, _ = f.area.Update(nil) // scrolls to the cursor
	case tea.KeyPressMsg:
		if key.Matches(msg, f.keys.Next, f.keys.Prev, f.keys.Submit) {
			_, cmd = f.Text.Update(msg)
			return f, cmd
		}
		f.area, cmd = f.area.Update(msg)
		left, right := f.split()
		nearStart := f.before != "" && len([]rune(left)) < margin
		nearEnd := f.after != "" && len([]rune(right)) < margin
		if nearStart || nearEnd || len([]rune(left+right)) > 3*reach {
			f.centre(f.before+left, right+f.after)
			f.area, _ = f.area.Update(nil)
		}
	default:
		return f, nil
	}
	*f.value = f.before + f.area.Value() + f.after
	return f, cmd
}

func (f *textField) View() string {
	styles := f.theme.Theme(true).Blurred
	if f.area.Focused() {
		styles = f.theme.Theme(true).Focused
	}
	state := textarea.StyleState{Text: styles.TextInput.Text, CursorLine: styles.TextInput.Text}
	f.area.SetStyles(textarea.Styles{Focused: state, Blurred: state, Cursor: textarea.CursorStyle{Color: styles.TextInput.Cursor.GetBackground()}})
	return styles.Base.Render(styles.Title.Width(f.area.Width()).Render(f.title) + "\n" + f.area.View())
}

func (f *textField) Focus() tea.Cmd { return f.area.Focus() }

func (f *textField) Blur() tea.Cmd {
	f.area.Blur()
	return nil
}

func (f *textField) WithTheme(theme huh.Theme) huh.Field {
	f.theme = theme
	return f
}

func (f *textField) WithWidth(width int) huh.Field {
	const frame = 2
	f.area.SetWidth(width - frame)
	return f
}

func (f *textField) WithHeight(int) huh.Field { return f }
