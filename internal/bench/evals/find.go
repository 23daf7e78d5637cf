package evals

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// listName matches the JSON files that are read as cases, beside any evals.json.
var listName = lazy.MustCompile(`(?i)eval|trigger|quer`)

// find lists the folders of `claude plugin eval` cases, and the JSON files of cases.
func (im *importer) find() (cases, lists []string) {
	s := im.source
	if !isFolder(s.start) {
		return nil, []string{s.start}
	}
	var tops []string
	if s.start == s.root {
		tops = append(tops, s.evalDir())
		for _, dir := range skillFolders(s.root) {
			tops = append(tops, filepath.Join(dir, evalsFolder))
		}
		tops = slices.DeleteFunc(tops, func(dir string) bool { return !exists(dir) })
	}
	if len(tops) == 0 {
		tops = []string{s.start}
	}
	for _, top := range tops {
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			name, isNested := filepath.Base(path), path != top
			isJSON := filepath.Ext(name) == ".json" && filepath.Dir(path) == top
			switch {
			case err != nil:
				im.note(at(path), LeftOut, "it cannot be read: %v", err)
			case isNested && entry.IsDir() && slices.Contains([]string{"results", "node_modules", mocksFolder, ".claude", ".git"}, name):
				return fs.SkipDir
			case entry.IsDir() && (exists(path, caseFile) || exists(path, promptFile)):
				cases = append(cases, path)
				return fs.SkipDir
			case entry.IsDir() && (exists(path, "graders") || exists(path, "case.yml")):
				im.note(at(path), LeftOut, "it looks like a case, but holds neither %s nor %s", caseFile, promptFile)
			case !entry.IsDir() && isFolder(path):
				im.note(at(path), LeftOut, "a link to a folder is not searched for cases; import the folder itself")
			case name == listFile, isJSON && listName.MatchString(name):
				lists = append(lists, path)
			case isJSON:
				im.note(at(path), Ignored, "its name is not that of a list of cases; if it is one, import it by its path")
			}
			return nil
		})
	}
	return cases, lists
}
