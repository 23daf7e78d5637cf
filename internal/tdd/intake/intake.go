// Package intake reads HELIX user stories and QA stories as drafts for the board.
package intake

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

var errNoStory = errors.New("holds no story: it has neither Acceptance Criteria nor a gherkin block")

// Read reads files, and the markdown in folders. Other documents in a folder
// are skipped, but a story that cannot be read is an error.
func Read(paths []string) ([]story.Draft, error) {
	var drafts []story.Draft
	for _, path := range paths {
		read := readFile
		if tree.IsFolder(path) == nil {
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
	return parse(document(path, data), data)
}

func readFolder(dir string) (drafts []story.Draft, err error) {
	files, err := tree.Snapshot(dir, tree.Filter{Only: tree.Globs{"**/*.{md,MD,markdown}"}, Ignore: tree.Globs{"**/{node_modules,.*}"}})
	if err != nil {
		return nil, err
	}
	for _, file := range files.Files() {
		doc := document(filepath.Join(dir, file.Path), file.Data)
		// UTF-16 without a byte-order mark looks binary, and may hide a story.
		mayHoldStory := isQA(doc) || isUserStory(doc) || textfile.IsBinary(file.Data)
		if !file.Readable() || !mayHoldStory {
			continue
		}
		found, err := parse(doc, file.Data)
		// An index of stories, or a feature spec that only points to them, is not an error.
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

// document reads no-break spaces as spaces, so that a heading pasted from a web page is still a heading.
func document(path, data string) *artifact.Document {
	return artifact.Parse(path, strings.ReplaceAll(textfile.Decode(data), "\u00a0", " "))
}

func isUserStory(doc *artifact.Document) bool {
	hasID := storyID.MatchString(doc.Stem()) || storyID.MatchString(doc.ID)
	hasHeading := slices.ContainsFunc(doc.Headings(), func(heading *markdown.Unit) bool { return storyID.MatchString(heading.Text()) })
	return hasID || hasHeading || filepath.Base(filepath.Dir(doc.Path)) == "user-stories"
}

// parse returns the stories of a document that was read from data.
func parse(doc *artifact.Document, data string) (drafts []story.Draft, err error) {
	if line := textfile.Undecodable(data); line > 0 {
		return nil, &artifact.Fault{Path: doc.Path, Line: line, Text: textfile.OtherEncoding}
	}
	if fault := doc.Refusal(); fault != nil {
		return nil, fault
	}
	if isQA(doc) {
		drafts, err = fromQA(doc)
	} else {
		drafts = fromHelix(doc)
	}
	if err == nil && len(drafts) == 0 {
		return nil, fmt.Errorf("%s %w", doc.Path, errNoStory)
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

// isQA tells a QA story from a HELIX one whose criteria are written in Gherkin.
func isQA(doc *artifact.Document) bool {
	return !storyID.MatchString(doc.ID) && slices.ContainsFunc(doc.Units(), func(unit *markdown.Unit) bool {
		return unit.Kind == markdown.Code && strings.EqualFold(unit.Language, "gherkin")
	})
}

// fromQA turns each scenario into a criterion, and the prose around them into the context.
func fromQA(doc *artifact.Document) ([]story.Draft, error) {
	parsed, err := gherkin.Parse(doc.Path, doc.Text)
	if err != nil {
		return nil, err
	}
	var criteria, context strings.Builder
	for _, scenario := range parsed.Scenarios {
		fmt.Fprintf(&criteria, "- **%s**\n", scenario.Name)
		for _, step := range scenario.Steps {
			fmt.Fprintf(&criteria, "  - %s %s\n", strings.TrimSpace(step.Keyword), step.Text)
			if attached := strings.Trim(step.Attachment(), "\n"); attached != "" {
				fmt.Fprintf(&criteria, "    ~~~\n    %s\n    ~~~\n", strings.ReplaceAll(attached, "\n", "\n    "))
			}
		}
	}
	for _, unit := range doc.Units() {
		if unit.Kind == markdown.Paragraph || unit.Kind == markdown.Item {
			context.WriteString(strings.TrimSpace(unit.Source) + "\n\n")
		}
	}
	return []story.Draft{{
		Title: cmp.Or(parsed.Feature, doc.Stem()), Context: context.String(), Criteria: criteria.String(), Source: story.Source{QA: true},
	}}, nil
}
