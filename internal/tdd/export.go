package tdd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Export is all of a board but its key.
type Export struct {
	Listing
	// Contents has each proposed file by its digest. It is base64 in JSON, since a test may be in any encoding.
	Contents map[string][]byte `json:"contents"`
}

// Export returns the board in a form that ImportPaths takes.
func (b *Board) Export(ctx context.Context) (Export, error) {
	listing, err := b.List(ctx, "")
	if err != nil {
		return Export{}, err
	}
	var tests []story.Test
	for _, s := range listing.Stories {
		tests = append(tests, s.Tests...)
	}
	contents, err := b.store.Contents(ctx, tests)
	export := Export{Listing: listing, Contents: map[string][]byte{}}
	for digest, data := range contents {
		export.Contents[digest] = []byte(data)
	}
	return export, err
}

// readExport reads and checks an export. isExport is false for a folder, or a file that is not JSON.
func readExport(path string) (export Export, isExport bool, err error) {
	if tree.IsFolder(path) == nil || tree.IsMarkdown(path) {
		return export, false, nil
	}
	data, err := disk.Read(path, tree.MaxBytes)
	if err != nil {
		return export, false, err
	}
	text := textfile.Decode(data)
	if !strings.HasPrefix(strings.TrimSpace(text), "{") && !strings.EqualFold(filepath.Ext(path), ".json") {
		return export, false, nil
	}
	raw := strings.TrimPrefix(data, "\ufeff")
	isRaw := json.Valid([]byte(raw))
	if isRaw {
		text = raw // decoding composes accents, which would change a path that has them apart
	}
	// Stored output may hold U+FFFD, which in UTF-16 would look like a fault.
	if err := textfile.Check(path, data); err != nil && (isRaw || !json.Valid([]byte(text))) {
		return export, true, err
	}
	if err = json.Unmarshal([]byte(text), &export); err == nil {
		err = export.check()
	}
	if err != nil {
		return export, true, fmt.Errorf("%s is not an export of a board: %w", path, err)
	}
	return export, true, nil
}

func (e Export) check() error {
	switch {
	case e.Board == "" || e.Stories == nil:
		return errors.New(`it lacks "board" or "stories"`)
	case e.Schema != 1:
		return fmt.Errorf("it has schema %d, and this release reads 1", e.Schema)
	}
	for name, data := range e.Contents {
		if digest(string(data)) != name {
			return fmt.Errorf("the test file %s was altered", ShortHash(name))
		}
	}
	ids := map[string]bool{}
	for _, s := range e.Stories {
		if ids[s.ID] {
			return fmt.Errorf("it has story %q twice", s.ID)
		}
		ids[s.ID] = true
		if err := checkStory(s); err != nil {
			return fmt.Errorf("story %q: %w", s.ID, err)
		}
	}
	return nil
}

// checkStory refuses a record that no board could have stored, and whose values git or a screen might misread.
func checkStory(s story.Story) error {
	notHash := func(hash string) bool { return !regexp.MustCompile(`^[0-9a-f]{40,64}$`).MatchString(hash) }
	hashes := slices.Concat(s.Commits, s.Fork.Merged)
	if s.Branch != "" {
		hashes = append(hashes, s.Fork.Commit)
	}
	var paths []string
	for _, test := range s.Tests {
		paths = append(paths, test.Path)
	}
	isStage := s.Stage == story.TDDStart || s.Stage.Checkpoint() || s.Stage.Approved()
	switch {
	case !regexp.MustCompile(`^[a-z][a-z0-9]{5}$`).MatchString(s.ID) || s.Revision < 1:
		return errors.New("its id or revision is malformed")
	case s.Lane.Index() < 0, s.Stage != story.None && (!isStage || s.Lane != story.Current || s.Branch == ""):
		return fmt.Errorf("no story is in the lane %q at the stage %q with the branch %q", s.Lane, s.Stage, s.Branch)
	case (s.Stage.Approved() || s.Lane == story.Done) != (s.Approval != nil), s.Stage == story.Review && s.Submitted() == "":
		return errors.New("its approval or its commits do not fit its stage")
	case slices.ContainsFunc(hashes, notHash) || strings.HasPrefix(string(s.Branch), "-"):
		return errors.New("its branch or a commit is malformed")
	case !slices.Equal(paths, s.TestPaths) || slices.ContainsFunc(paths, func(path string) bool { return !filepath.IsLocal(path) }):
		return errors.New("its test files are malformed")
	}
	for _, run := range s.TestRuns {
		isMoment := slices.Contains([]story.Moment{story.AtProposal, story.AtSubmission, story.AtReview}, run.At)
		isResult := slices.Contains([]story.Result{story.Failed, story.Passed, story.Broken, story.NotRun}, run.Result)
		if !isMoment || !isResult {
			return fmt.Errorf("no run is at %q with the result %q", run.At, run.Result)
		}
	}
	_, err := s.Clean()
	return err
}

// restore puts the stories of an export on the board as they were, all or none. One that is there already is
// replaced only on an update. A story that was started could forge a decision, so on a board
// that has a key, it takes a reviewer.
func (b *Board) restore(ctx context.Context, path string, export Export, how Intake) ([]Imported, error) {
	present, err := b.store.All(ctx)
	if err != nil {
		return nil, err
	}
	results := []Imported{}
	var changed []story.Story
	needsReviewer := false
	for _, s := range export.Stories {
		result := Added
		at := slices.IndexFunc(present, func(other story.Story) bool { return other.ID == s.ID })
		switch {
		case at < 0:
		case sameRecord(present[at], s):
			result = Unchanged
		case how.Update:
			result = Updated
		default:
			result, s = Kept, present[at]
		}
		results = append(results, Imported{Story: s, Result: result, File: path})
		if result == Added || result == Updated {
			changed = append(changed, s)
			needsReviewer = needsReviewer || result == Updated || s.Branch != "" || s.Lane == story.Done
		}
	}
	key, err := b.store.Key(ctx)
	if err == nil && key != "" && needsReviewer {
		_, err = how.Confirm()
	}
	if err != nil {
		return nil, err
	}
	contents := map[string]string{}
	for digest, data := range export.Contents {
		contents[digest] = string(data)
	}
	return results, b.store.Restore(ctx, changed, contents)
}

func sameRecord(a, b story.Story) bool {
	first, errFirst := json.Marshal(a)
	second, errSecond := json.Marshal(b)
	return errFirst == nil && errSecond == nil && bytes.Equal(first, second)
}
