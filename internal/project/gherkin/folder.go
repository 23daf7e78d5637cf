package gherkin

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/project/projectfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const (
	// Folder is where a project keeps its stories.
	Folder       = "docs/user-stories"
	personasFile = ".qa/personas.toml"
)

// Find lists the markdown files under Folder, other than a README, as
// absolute paths. Those that Read will refuse are listed too, so that no story
// is silently skipped. The root is an absolute path free of links.
func Find(root string) ([]string, error) {
	var paths []string
	top := filepath.Join(root, Folder) + string(filepath.Separator)
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return disk.PathError(path, err)
		case strings.HasPrefix(entry.Name(), "."), strings.EqualFold(entry.Name(), "README.md"):
		case !entry.IsDir() && tree.IsMarkdown(path), entry.Type() == fs.ModeSymlink && tree.IsFolder(path) == nil:
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}

// Read loads the story at an absolute path.
func Read(root, path string) (Story, error) {
	name := displayPath(root, path)
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return Story{Path: name}, reject(name, 1, Unreadable, "there is no such file")
	}
	if why := misplaced(root, target); why != "" {
		if target != path {
			why = "it leads to " + displayPath(root, target) + ", and " + why
		}
		return Story{Path: name}, reject(name, 1, Misplaced, "%s", why)
	}
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() {
		return Story{Path: name}, reject(name, 1, Unreadable, "this is not a file")
	}
	data, err := disk.Read(target, tree.MaxMarkdown)
	if err != nil {
		return Story{Path: name}, err
	}
	return Parse(displayPath(root, target), data)
}

func displayPath(root, path string) string {
	if name, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	return path
}

// misplaced says why a story cannot be at a path that is free of links.
func misplaced(root, path string) string {
	name, inside := strings.CutPrefix(displayPath(root, path), Folder+"/")
	parts := strings.Split(name, "/")
	if !inside || len(parts) > 2 || !tree.IsMarkdown(name) {
		return "a story must be at " + Folder + "/[PERSONA/]SLUG.md"
	}
	if len(parts) == 1 {
		return ""
	}
	known := []string{"owner", "editor", "viewer", "cross-persona", "administrator"}
	if _, err := os.Stat(filepath.Join(root, personasFile)); err == nil {
		if known, err = projectfile.TOMLKeys(root, personasFile, "personas"); err != nil {
			return err.Error()
		}
	}
	if !slices.Contains(known, parts[0]) {
		return suggest.Unknown("persona", parts[0], known).Error() + " (declare one as [personas.NAME] in " + personasFile + ")"
	}
	return ""
}
