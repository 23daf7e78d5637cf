package gherkin

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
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
	story := Story{Path: displayPath(root, path)}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return story, reject(story.Path, 1, Unreadable, "there is no such file")
	}
	if why := misplaced(root, target); why != "" {
		if target != path {
			why = "it leads to " + displayPath(root, target) + ", and " + why
		}
		return story, reject(story.Path, 1, Misplaced, "%s", why)
	}
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() {
		return story, reject(story.Path, 1, Unreadable, "this is not a file")
	}
	data, err := disk.Read(target, tree.MaxMarkdown)
	if err != nil {
		return story, err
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

// Draft is the answers from which a new story is written.
type Draft struct {
	Slug, Persona string
	// Title and Scenario default to the slug's words.
	Title, Scenario string
	// Actor and URL may be empty.
	Actor, URL        string
	Given, When, Then []string
}

// Place returns where the draft would be written, relative to root, or why it cannot be.
func (d Draft) Place(root string) (string, error) {
	kebab := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	if !kebab.MatchString(d.Slug) {
		return "", fmt.Errorf("%q is not a kebab-case slug, such as scale-a-recipe", d.Slug)
	}
	if d.Persona != "" && !kebab.MatchString(d.Persona) {
		return "", fmt.Errorf("%q is not a kebab-case persona, such as editor", d.Persona)
	}
	name := path.Join(Folder, d.Persona, d.Slug+".md")
	if why := misplaced(root, filepath.Join(root, name)); why != "" {
		return "", reject(name, 1, Misplaced, "%s", why)
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(root, dir)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return "", reject(name, 1, Misplaced, "%s is a link", dir)
		}
	}
	if _, err := os.Lstat(filepath.Join(root, name)); err == nil {
		return "", fmt.Errorf("%s exists already; choose another slug", name)
	}
	return name, nil
}

// Write creates the story and reads it back. It never replaces a file, and
// writes nothing that the rules would refuse.
func (d Draft) Write(root string) (Story, error) {
	name, err := d.Place(root)
	if err != nil {
		return Story{}, err
	}
	text := d.markdown()
	if _, err := Parse(name, text); err != nil {
		return Story{}, fmt.Errorf("nothing was written: %w", err)
	}
	target := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return Story{}, disk.PathError(path.Dir(name), err)
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return Story{}, disk.PathError(name, err)
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return Story{}, errors.Join(disk.PathError(name, err), os.Remove(target))
	}
	return Read(root, target)
}

func (d Draft) markdown() string {
	words := strings.ToUpper(d.Slug[:1]) + strings.ReplaceAll(d.Slug[1:], "-", " ")
	title := cmp.Or(printable.Squeeze(d.Title), words)
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n```gherkin\nFeature: %s\n", title, title)
	if actor := printable.Squeeze(d.Actor); actor != "" {
		fmt.Fprintf(&out, "  As %s\n", actor)
	}
	if url := printable.Squeeze(d.URL); url != "" {
		fmt.Fprintf(&out, "\n  Background:\n    Given the app is running at %q\n", url)
	}
	fmt.Fprintf(&out, "\n  Scenario: %s\n", cmp.Or(printable.Squeeze(d.Scenario), title))
	writeSteps(&out, Given, d.Given)
	writeSteps(&out, When, d.When)
	writeSteps(&out, Then, d.Then)
	return out.String() + "```\n"
}

// writeSteps takes a step from each line of the answers, with or without its keyword.
func writeSteps(out *strings.Builder, kind Kind, answers []string) {
	keyword := string(kind)
	for line := range strings.Lines(strings.ReplaceAll(strings.Join(answers, "\n"), "\r", "\n")) {
		line = strings.TrimSpace(line)
		if first, rest, _ := strings.Cut(line, " "); strings.EqualFold(first, string(kind)) || strings.EqualFold(first, "And") {
			line = rest
		}
		if line != "" {
			fmt.Fprintf(out, "    %s %s\n", keyword, line)
			keyword = "And"
		}
	}
}
