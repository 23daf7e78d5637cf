package gherkin

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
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
// is passed over in silence. The root is an absolute path free of links.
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
	name := shown(root, path)
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return Story{Path: name}, reject(name, 1, Missing, "there is no such file")
	}
	if why := misplaced(root, target); why != "" {
		if target != path {
			why = "it leads to " + shown(root, target) + ", and " + why
		}
		return Story{Path: name}, reject(name, 1, Misplaced, "%s", why)
	}
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() {
		return Story{Path: name}, reject(name, 1, Missing, "this is not a file")
	}
	data, err := disk.Read(target, tree.MaxMarkdown)
	if err != nil {
		return Story{Path: name}, err
	}
	return Parse(shown(root, target), data)
}

func shown(root, path string) string {
	if name, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	return path
}

// misplaced says why a story cannot be at a path that is free of links.
func misplaced(root, path string) string {
	name, inside := strings.CutPrefix(shown(root, path), Folder+"/")
	parts := strings.Split(name, "/")
	if !inside || len(parts) > 2 || !tree.IsMarkdown(name) {
		return "a story must be at " + Folder + "/[PERSONA/]SLUG.md"
	}
	if known := personas(root); len(parts) == 2 && !slices.Contains(known, parts[0]) {
		return suggest.Unknown("persona", parts[0], known).Error() + " (declare one as [personas.NAME] in " + personasFile + ")"
	}
	return ""
}

// personas are the names of the tables in the personas file. Nothing else of it is read.
func personas(root string) []string {
	data, err := disk.Read(filepath.Join(root, personasFile), disk.MiB)
	if err != nil {
		return []string{"owner", "editor", "viewer", "cross-persona", "administrator"}
	}
	var names []string
	table := regexp.MustCompile(`(?m)^\s*\[\s*personas\s*\.\s*["']?([\w-]+)["']?\s*\]`)
	for _, match := range table.FindAllStringSubmatch(textfile.Decode(data), -1) {
		names = append(names, match[1])
	}
	return names
}
