package steps

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

func fileSteps() []definition {
	const fileWith = "[there be~] a file [named] {path} (with|containing) "
	return []definition{
		action(fileWith+"[{content}]", `a file named "tmp/list.txt" with "flour"`, writeFile),
		claim(fileWith+"[{value}]", `there should be a file "out/list.txt" containing "flour"`, contains, lookAtFile),
		subject("(the|a) ((file|directory|folder) [named] {path}|{path} (file|directory|folder))",
			`the file "out/list.txt" should contain "flour"`, lookAtFile),
	}
}

func (w *World) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.settings.Root, name)
}

// writeFile makes a file for the length of the scenario. It never replaces one.
func writeFile(_ context.Context, w *World, c Call) error {
	name := filepath.FromSlash(c.text("path"))
	root, err := os.OpenRoot(w.settings.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	if _, err := root.Lstat(name); err == nil && !slices.Contains(w.written, name) {
		return fmt.Errorf("%s exists already, and a step never replaces a file", name)
	}
	if err = root.MkdirAll(filepath.Dir(name), 0o755); err == nil {
		err = root.WriteFile(name, []byte(c.text("content")+"\n"), 0o644)
	}
	if err != nil {
		return disk.PathError(name, err)
	}
	w.written = append(w.written, name)
	return nil
}

func lookAtFile(_ context.Context, w *World, c Call) (observation, error) {
	name := c.text("path")
	seen := observation{what: fmt.Sprintf("the file %q", name)}
	w.show("file", name+" does not exist")
	info, err := os.Stat(w.path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return seen, nil
	case err != nil:
		return seen, disk.PathError(name, err)
	case info.IsDir():
		entries, err := os.ReadDir(w.path(name))
		if err != nil {
			return seen, disk.PathError(name, err)
		}
		for _, entry := range entries {
			seen.text += entry.Name() + "\n"
		}
	case !info.Mode().IsRegular() && c.test != exists:
		return seen, fmt.Errorf("%s is a pipe or device, which is never read", name)
	case c.test != exists:
		if seen.text, err = disk.Read(w.path(name), bodyLimit); err != nil {
			return seen, err
		}
	}
	seen.holds = true
	seen.text, seen.garbled = decode(seen.text)
	w.show("file", fmt.Sprintf("%s (%d bytes)\n%s", name, info.Size(), seen.text))
	return seen, nil
}
