// Package skill reads the skill under test from a checkout.
package skill

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Spec is a suite's description of its skill.
type Spec struct {
	Name string `yaml:"name"`
	// Repository is where users clone it from.
	Repository string `yaml:"repository"`
	// Files are the parts of a checkout that an agent may see. A skill's own
	// tests and fixtures hold answers, and so are not among them.
	Files tree.Globs `yaml:"files"`
}

// Entry is the path of the skill's text within a checkout.
func (s Spec) Entry() string { return path.Join("skills", s.Name, "SKILL.md") }

// withoutAnswers matches every file but those that Files excludes with a !, such as evals. It is the filter for a packaged skill.
func (s Spec) withoutAnswers() tree.Globs {
	globs := tree.Globs{"**"}
	for _, glob := range s.Files {
		if strings.HasPrefix(glob, "!") {
			globs = append(globs, glob)
		}
	}
	return globs
}

// Skill is a snapshot of a skill, laid out as a plugin: skills/<name>/SKILL.md
// and whatever that refers to.
type Skill struct {
	Spec
	// Dir is where it was read from. No agent is given this path.
	Dir     string
	Tree    tree.Tree
	Version Version
}

// Version identifies a skill in a recording.
type Version struct {
	Name string `json:"name"`
	// Release is the version in the plugin's manifest, if it has one.
	Release string `json:"release,omitempty"`
	// Commit is the checkout's HEAD, if it is a git repository.
	Commit string `json:"commit,omitempty"`
	// Hash covers every file that an agent may see, committed or not.
	Hash string `json:"hash"`
	// Dirty is true when those files have changes that are not in the commit.
	Dirty bool `json:"dirty"`
}

// String gives the name with a short commit, release or hash. Versions that differ have different names.
func (v Version) String() string {
	switch {
	case v.Dirty:
		return fmt.Sprintf("%s %.7s + edits %.4s", v.Name, v.Commit, v.Hash)
	case v.Commit == "" && v.Release != "":
		return fmt.Sprintf("%s %s (%.7s)", v.Name, v.Release, v.Hash)
	}
	return fmt.Sprintf("%s %.7s", v.Name, cmp.Or(v.Commit, v.Hash))
}

// Load reads the skill from dir: a checkout, the skill's folder within one,
// or a packaged skill with SKILL.md at its top. The folders in leaveOut are no part of it, even if they lie inside.
func Load(ctx context.Context, dir string, spec Spec, leaveOut ...string) (*Skill, error) {
	root, err := rootOf(dir, spec)
	if err != nil {
		return nil, err
	}
	var files tree.Tree
	entry := spec.Entry()
	switch {
	case isFile(filepath.Join(root, entry)):
		files, err = tree.Snapshot(root, tree.Filter{Only: spec.Files, Ignore: within(root, leaveOut)})
	case isFile(filepath.Join(root, "SKILL.md")):
		entry = "SKILL.md"
		files, err = tree.Snapshot(root, tree.Filter{Ignore: within(root, leaveOut)})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	loaded, err := spec.extract(dir, root, files, "")
	if err == nil {
		loaded.Version.Commit, loaded.Version.Dirty = spec.commitOf(ctx, root, entry)
	}
	return loaded, err
}

// LoadAt is Load for the skill as it was at a git ref.
func LoadAt(ctx context.Context, dir, ref string, spec Spec) (*Skill, error) {
	root, err := rootOf(dir, spec)
	if err != nil {
		return nil, err
	}
	files, commit, err := gitrepo.At(ctx, root, ref)
	if err != nil {
		return nil, err
	}
	return spec.extract(dir+" at "+ref, root, files, commit)
}

// within matches those of some folders that lie below root, and a default data folder anywhere, since runs hold answers.
func within(root string, folders []string) tree.Globs {
	globs := tree.Globs{"**/.helix-bench"}
	for _, folder := range folders {
		resolved, _ := filepath.EvalSymlinks(folder)
		if below, err := filepath.Rel(root, resolved); err == nil && filepath.IsLocal(below) && below != "." {
			globs = append(globs, filepath.ToSlash(below))
		}
	}
	return globs
}

// rootOf resolves dir. For the skill's own folder, it returns the checkout above.
func rootOf(dir string, spec Spec) (string, error) {
	if err := tree.IsFolder(dir); err != nil {
		return "", err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", err
	}
	if above := filepath.Dir(filepath.Dir(dir)); filepath.Join(above, "skills", spec.Name) == dir {
		return above, nil
	}
	return dir, nil
}

// extract takes the skill from the files of root, which messages call where.
func (s Spec) extract(where, root string, files tree.Tree, commit string) (*Skill, error) {
	_, checkout := files.Get(s.Entry())
	_, packaged := files.Get("SKILL.md")
	switch {
	case checkout && len(s.Files) > 0:
		files = files.Only(s.Files)
	case checkout:
	case packaged:
		files = files.Into(path.Dir(s.Entry())).Only(s.withoutAnswers())
	case s.Repository == "":
		return nil, fmt.Errorf("%s: holds no SKILL.md and no %s", where, s.Entry())
	default:
		return nil, fmt.Errorf("%s: holds no %s; give the folder that `git clone %s` makes", where, s.Entry(), s.Repository)
	}
	var manifest struct{ Version string }
	file, _ := files.Get(".claude-plugin/plugin.json")
	_ = json.Unmarshal([]byte(textfile.Decode(file.Data)), &manifest) // a skill need not have one
	version := Version{Name: s.Name, Release: manifest.Version, Commit: commit, Hash: files.Hash()}
	return &Skill{Spec: s, Dir: root, Tree: files, Version: version}, nil
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// Text returns SKILL.md.
func (s *Skill) Text() string {
	file, _ := s.Tree.Get(s.Entry())
	return textfile.Decode(file.Data)
}
