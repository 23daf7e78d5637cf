package dialog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestALongTextIsEditedThroughAShortWindow(t *testing.T) {
	value := "first\r\n"
	field := TextField("Text", &value, 3).(*textField)
	field.Focus()
	pasted := strings.Repeat("é\tline of a long text\n", 20_000)
	field.Update(tea.PasteMsg{Content: pasted})
	const steps = 2 * reach
	for range steps {
		field.Update(tea.KeyPressMsg{Code: tea.KeyLeft})
	}
	field.Update(tea.KeyPressMsg{Code: 'X', Text: "X"})
	whole := []rune("first\n" + strings.ReplaceAll(pasted, "\t", "    "))
	at := len(whole) - steps
	if want := string(whole[:at]) + "X" + string(whole[at:]); value != want {
		t.Errorf("got %d bytes with X at %d, want %d with X at %d", len(value), strings.Index(value, "X"), len(want), strings.Index(want, "X"))
	}
	if held := len([]rune(field.area.Value())); held > 3*reach {
		t.Errorf("the text area holds %d characters", held)
	}
}

func TestTabCompletesAPath(t *testing.T) {
	dir := t.TempDir() + "/"
	for _, name := range []string{"hélix-one", "hélix-two", "other", ".hidden"} {
		if err := os.Mkdir(dir+name, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "own.zip"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		typed       string
		onlyFolders bool
		want        string
	}{
		{"h", true, "hélix-"}, {"hélix-t", true, "hélix-two/"}, {"o", true, "other/"}, {"o", false, "o"},
		{"ow", false, "own.zip"}, {".h", true, ".hidden/"}, {"none/x", true, "none/x"},
	} {
		if got := complete(dir+c.typed, c.onlyFolders)().(completion); got.completed != dir+c.want {
			t.Errorf("%q: got %q, want %q", c.typed, got.completed, dir+c.want)
		}
	}
}
