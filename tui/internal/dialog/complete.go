package dialog

import (
	"os"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"github.com/helix-bench/helix-bench/internal/config"
)

// completion is what Tab found for a typed path.
type completion struct {
	typed, completed string
	// choices are the names that the path may still lead to.
	choices []string
}

// complete reads the disk, so it runs as a command.
func complete(typed string, onlyFolders bool) tea.Cmd {
	return func() tea.Msg {
		folder, start := filepath.Split(typed)
		resolved := config.Resolve(".", folder+".")
		entries, _ := os.ReadDir(resolved) // a folder that cannot be read offers nothing
		found := completion{typed: typed, completed: typed}
		for _, entry := range entries {
			name := entry.Name()
			if !strings.HasPrefix(name, start) || start == "" && strings.HasPrefix(name, ".") {
				continue
			}
			if info, err := os.Stat(filepath.Join(resolved, name)); err == nil && info.IsDir() {
				found.choices = append(found.choices, name+"/")
			} else if !onlyFolders {
				found.choices = append(found.choices, name)
			}
		}
		if len(found.choices) > 0 {
			found.completed = folder + commonStart(found.choices)
		}
		return found
	}
}

func commonStart(names []string) string {
	common := []rune(names[0])
	for _, name := range names {
		for !strings.HasPrefix(name, string(common)) && len(common) > 0 {
			common = common[:len(common)-1]
		}
	}
	return string(common)
}

// pathField is a LineField in which Tab completes the path, and does not move on.
type pathField struct {
	*huh.Input
	value *string
}

// PathField takes the path of a file or a folder.
func PathField(title, placeholder string, value *string) huh.Field {
	return pathField{LineField(title, value).Placeholder(placeholder), value}
}

func (f pathField) Update(msg tea.Msg) (huh.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if msg.String() == "tab" && *f.value != "" {
			return f, complete(*f.value, false)
		}
	case completion:
		if rest, grew := strings.CutPrefix(msg.completed, *f.value); grew && msg.typed == *f.value {
			f.Input.Update(tea.KeyPressMsg{Code: tea.KeyEnd})
			f.Input.Update(tea.PasteMsg{Content: rest})
		}
		return f, nil
	}
	_, cmd := f.Input.Update(msg)
	return f, cmd
}
