package evals

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// The names that the conventions fix.
const (
	evalsFolder  = "evals"
	mocksFolder  = "mocks"
	caseFile     = "case.yaml"
	promptFile   = "prompt.md"
	listFile     = "evals.json"
	skillFile    = "SKILL.md"
	manifestFile = ".claude-plugin/plugin.json"
)

// source is the plugin or skill that holds the cases. Nothing outside its root is read.
type source struct {
	// start is the path that was given, and root the folder of its plugin or skill. Neither has a link in it.
	start, root string
	manifest    struct {
		Name         string
		Experimental struct{ Evals string }
	}
	// skills gives the folder of each by its name.
	skills map[string]string
}

func openSource(path string) (*source, error) {
	start, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, disk.PathError(path, err)
	}
	if name := filepath.Base(start); name == caseFile || name == promptFile {
		start = filepath.Dir(start)
	}
	s := &source{start: start, root: rootOf(start), skills: map[string]string{}}
	manifest, err := s.text(filepath.Join(s.root, manifestFile))
	if err != nil {
		manifest, _ = s.text(filepath.Join(s.root, filepath.Base(manifestFile)))
	}
	_ = json.Unmarshal([]byte(manifest), &s.manifest) // a skill need not have one
	for _, dir := range skillFolders(s.root) {
		s.skills[filepath.Base(dir)] = dir
	}
	if text, err := s.text(filepath.Join(s.root, skillFile)); err == nil && len(s.skills) == 0 {
		name := artifact.Parse(skillFile, text).Frontmatter.Field("name").Value
		if name == "" || s.isInCheckout() {
			name = folderName(s.root)
		}
		s.skills[slug(name)] = s.root
	}
	if beside := skillsIn(s.root); len(s.skills) == 0 && len(beside) == 1 && exists(s.evalDir()) {
		s.skills[filepath.Base(beside[0])] = beside[0]
	}
	return s, nil
}

// rootOf finds the nearest plugin or skill that holds start. Without one, it is start's own folder.
func rootOf(start string) string {
	if !isFolder(start) {
		start = filepath.Dir(start)
	}
	below := evalsFolder
	for dir := start; ; dir = filepath.Join(dir, "..") {
		// Any folder may have skills in it, such as a home, so those count only beside the cases.
		hasSkills := below == evalsFolder && len(skillFolders(dir)) > 0
		if hasSkills || exists(dir, manifestFile) || exists(dir, skillFile) {
			return dir
		}
		if exists(dir, ".git") || absolute(dir) == absolute(filepath.Join(dir, "..")) {
			return start
		}
		below = folderName(dir)
	}
}

func skillFolders(root string) []string { return skillsIn(filepath.Join(root, "skills")) }

func skillsIn(parent string) (dirs []string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if dir := filepath.Join(parent, entry.Name()); exists(dir, skillFile) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// isInCheckout reports whether the root is a folder such as skills/NAME, for which --skill takes the checkout above.
func (s *source) isInCheckout() bool { return folderName(filepath.Join(s.root, "..")) == "skills" }

// evalDir is where the plugin keeps its cases.
func (s *source) evalDir() string {
	if dir := s.manifest.Experimental.Evals; filepath.IsLocal(dir) {
		return filepath.Join(s.root, dir)
	}
	return filepath.Join(s.root, evalsFolder)
}
