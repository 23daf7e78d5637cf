// Package intake reads HELIX user stories and QA stories as drafts for the board.
package intake

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

var errNoStory = errors.New("holds no story: it has neither Acceptance Criteria nor a gherkin block")

// Read reads files, and the markdown in folders. Other documents in a folder
// are passed over, but a story that cannot be read is an error.
func Read(paths []string) ([]story.Draft, error) {
	var drafts []story.Draft
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, disk.PathError(path, err)
		}
		read := readFile
		if info.IsDir() {
			read = readFolder
		}
		found, err := read(path)
		if err != nil {
			return nil, err
		}
		drafts = append(drafts, found...)
	}
	return drafts, nil
}

func readFile(path string) ([]story.Draft, error) {
	data, err := disk.Read(path, tree.MaxMarkdown)
	if err != nil {
		return nil, err
	}
	return parse(document(path, data))
}

func readFolder(dir string) (drafts []story.Draft, err error) {
	files, err := tree.Snapshot(dir, tree.Filter{Only: tree.Globs{"**/*.{md,MD,markdown}"}, Ignore: tree.Globs{"**/{node_modules,.*}"}})
	if err != nil {
		return nil, err
	}
	for _, file := range files.Files() {
		doc := document(filepath.Join(dir, file.Path), file.Data)
		if !file.Readable() || !isQA(doc) && !isUserStory(doc) {
			continue
		}
		found, err := parse(doc)
		// An index that lists stories, or a feature spec that only points to them, is no fault.
		if err != nil && (!errors.Is(err, errNoStory) || storyID.MatchString(doc.Stem())) {
			return nil, err
		}
		drafts = append(drafts, found...)
	}
	if len(drafts) == 0 {
		return nil, fmt.Errorf("%s holds no user story (US-…) and no QA story", dir)
	}
	return drafts, nil
}

// document reads no-break spaces as spaces, or a heading pasted from a web
// page would be none, and its story would run into the one above.
func document(path, data string) *artifact.Document {
	return artifact.Parse(path, strings.ReplaceAll(textfile.Decode(data), "\u00a0", " "))
}

func isUserStory(doc *artifact.Document) bool {
	return storyID.MatchString(doc.Stem()) || storyID.MatchString(doc.ID) || filepath.Base(filepath.Dir(doc.Path)) == "user-stories" ||
		slices.ContainsFunc(doc.Headings(), func(heading *markdown.Unit) bool { return storyID.MatchString(heading.Text()) })
}

func parse(doc *artifact.Document) (drafts []story.Draft, err error) {
	if fault := doc.Refusal(); fault != nil {
		return nil, fault
	}
	if isQA(doc) {
		drafts, err = fromQA(doc)
	} else if drafts = fromHelix(doc); len(drafts) == 0 {
		err = fmt.Errorf("%s %w", doc.Path, errNoStory)
	}
	for i := range drafts {
		drafts[i].Source.Path = sourcePath(doc.Path)
	}
	return drafts, err
}

// sourcePath is the same from every folder and worktree of a repository.
func sourcePath(path string) string {
	path, _ = filepath.Abs(path)
	if top, ok := gitrepo.Top(filepath.Dir(path)); ok {
		path, _ = filepath.Rel(top, path)
	}
	return filepath.ToSlash(path)
}
