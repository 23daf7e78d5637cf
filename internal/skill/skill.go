// Package skill reads the skill under test from a checkout.
package skill

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/gitrepo"
	"github.com/helix-bench/helix-bench/internal/textfile"
	"github.com/helix-bench/helix-bench/internal/tree"
)

// Spec is what a suite says of its skill.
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
}

// String gives the name with the shortest mark that tells versions apart.
func (v Version) String() string {
	switch {
	case v.Commit != "":
		return fmt.Sprintf("%s %.7s", v.Name, v.Commit)
	case v.Release != "":
		return v.Name + " " + v.Release
	}
	return fmt.Sprintf("%s %.7s", v.Name, v.Hash)
}

// Load reads the skill from dir: a checkout, the skill's folder within one,
// or a packaged skill with SKILL.md at its top.
func Load(ctx context.Context, dir string, spec Spec) (*Skill, error) {
	if err := tree.IsFolder(dir); err != nil {
		return nil, err
	}
	root, files, err := read(dir, spec)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return &Skill{Spec: spec, Dir: root, Tree: files, Version: Version{
		Name: spec.Name, Release: release(files), Commit: gitrepo.Head(ctx, root), Hash: files.Hash(),
	}}, nil
}

func read(dir string, spec Spec) (root string, files tree.Tree, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return "", files, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", files, err
	}
	if above := filepath.Dir(filepath.Dir(dir)); filepath.Join(above, "skills", spec.Name) == dir {
		dir = above
	}
	switch {
	case isFile(filepath.Join(dir, spec.Entry())):
		files, err = tree.Snapshot(dir, tree.Filter{Only: spec.Files})
	case isFile(filepath.Join(dir, "SKILL.md")):
		files, err = tree.Snapshot(dir, tree.Filter{})
		files = files.Into(path.Dir(spec.Entry()))
	default:
		err = fmt.Errorf("holds no %s; give the folder that `git clone %s` makes", spec.Entry(), spec.Repository)
	}
	return dir, files, err
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func release(files tree.Tree) string {
	var manifest struct {
		Version string `json:"version"`
	}
	file, _ := files.Get(".claude-plugin/plugin.json")
	if json.Unmarshal([]byte(textfile.Decode(file.Data)), &manifest) != nil {
		return ""
	}
	return manifest.Version
}

// Text returns SKILL.md.
func (s *Skill) Text() string {
	file, _ := s.Tree.Get(s.Entry())
	return textfile.Decode(file.Data)
}
