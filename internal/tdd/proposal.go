package tdd

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// The limits of one proposal, which a person has to read.
const (
	maxTests     = 500
	maxTestBytes = 8 * disk.MiB
	maxProposal  = 64 * disk.MiB
)

// testGlobs match what counts as a test. A project's first tests may come
// before any file that shows its stack, so the usual names always count.
func (b *Board) testGlobs(repo gitrepo.Checkout) tree.Globs {
	if len(b.settings.QA.Tests) > 0 {
		return b.settings.QA.Tests
	}
	return append(stack.Detect(string(repo)).Tests, "**/{test,tests}/**", "**/{*_test.*,*.test.*,*.spec.*,test_*.*}")
}

// proposedPaths returns the given paths, or else the changed tests, and the changed source.
func (b *Board) proposedPaths(ctx context.Context, work *branch, given []string) (paths, source []string, err error) {
	changed, err := work.changed(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range given {
		paths = append(paths, b.relativePath(string(work.repo), name))
	}
	globs := b.testGlobs(work.repo)
	source, tests := partition(changed, paths, globs)
	if len(given) == 0 {
		paths = slices.DeleteFunc(tests, func(path string) bool { return !exists(string(work.repo), path) })
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	switch {
	case len(paths) == 0:
		err = story.Refuse(story.Invalid, "No test file has changed since %s began (tests are %s). "+
			"Write the tests, or name them in testFilePaths, and call propose_test_plan again.", work.name, strings.Join(globs, ", "))
	case len(paths) > maxTests:
		err = story.Refuse(story.Invalid, "%d test files are over the limit of %d. Name fewer in testFilePaths.", len(paths), maxTests)
	}
	return paths, source, err
}

// partition sorts the changed paths that were not proposed into source and tests.
func partition(changed, proposed []string, globs tree.Globs) (source, tests []string) {
	for _, path := range changed {
		switch {
		case slices.Contains(proposed, path):
		case globs.Match(path):
			tests = append(tests, path)
		default:
			source = append(source, path)
		}
	}
	return source, tests
}

// storeTests keeps a copy of the proposed files, and returns what identifies each.
func (b *Board) storeTests(ctx context.Context, repo gitrepo.Checkout, paths []string) (tests []story.Test, err error) {
	files, _ := tree.ReadPaths(string(repo), paths) // whyRefused names a file that was not read
	tracksModes := repo.TracksModes(ctx)
	contents := map[string]string{}
	size := 0
	for _, path := range paths {
		file, _ := files.Get(path)
		size += len(file.Data)
		if why := whyRefused(ctx, repo, path, file, size); why != "" {
			return nil, story.Refuse(story.Invalid,
				"The test file %q %s. Name regular files inside %s in testFilePaths, and call propose_test_plan again.", path, why, repo)
		}
		test := story.Test{Path: path, Digest: digest(file.Data), Kind: file.Kind}
		if tracksModes {
			test.BlobKind = file.Kind
		}
		if test.Blob, err = repo.BlobOf(ctx, path, file.Data); err != nil {
			return nil, err
		}
		tests = append(tests, test)
		contents[test.Digest] = file.Data
	}
	return tests, b.store.AddContents(ctx, contents)
}

// whyRefused returns "" for a file that may be proposed. total is the size of the proposal so far.
func whyRefused(ctx context.Context, repo gitrepo.Checkout, path string, file tree.File, total int) string {
	top, _ := gitrepo.Top(filepath.Join(string(repo), path))
	switch {
	case !filepath.IsLocal(path) || slices.Contains(strings.Split(strings.ToLower(path), "/"), ".git"):
		return "is outside the repository"
	case !utf8.ValidString(path):
		return "has a name that is not UTF-8"
	case !exists(string(repo), path):
		return "is missing"
	case file.Kind == tree.Unread:
		return "cannot be read"
	case !file.Readable():
		return "is no regular file, or lies behind a link"
	case top != string(repo):
		return "belongs to another repository"
	case len(file.Data) > maxTestBytes || total > maxProposal:
		return fmt.Sprintf("is past the limit of %d MiB for a file, or %d MiB for a proposal", maxTestBytes/disk.MiB, maxProposal/disk.MiB)
	case repo.Ignores(ctx, path):
		return "is ignored by git, so no commit would hold it"
	}
	return ""
}

// relativePath makes a path relative to the top of the worktree. It may be
// given relative to that or to the working folder, or in full.
func (b *Board) relativePath(top, name string) string {
	path := filepath.Clean(name)
	if !filepath.IsAbs(path) && !exists(top, path) && exists(b.dir, path) {
		path = filepath.Join(b.dir, path)
	}
	// The worktree itself may be reached through a link, as /tmp is on macOS.
	topInfo, _ := os.Stat(top)
	for dir := path; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, topInfo) {
			path, _ = filepath.Rel(dir, path)
			break
		}
	}
	return filepath.ToSlash(path)
}

func exists(dir, path string) bool {
	_, err := os.Lstat(filepath.Join(dir, path))
	return err == nil
}

// digest identifies a test's content. It reads CRLF as LF in text, since git converts between them on its own.
func digest(data string) string {
	if !strings.Contains(data, "\x00") {
		data = strings.ReplaceAll(data, "\r\n", "\n")
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(data)))
}

// driftOnDisk says how the working tree differs from the proposed files. It
// does not ask git, which can be told to overlook a change.
func driftOnDisk(repo gitrepo.Checkout, s *story.Story) []string {
	snapshot, _ := tree.ReadPaths(string(repo), s.TestPaths) // a file that was not read differs
	var proposed, found []tree.File
	for _, test := range s.Tests {
		proposed = append(proposed, tree.File{Path: test.Path, Kind: test.Kind, Data: test.Digest})
	}
	for _, file := range snapshot.Files() {
		file.Data = digest(file.Data)
		found = append(found, file)
	}
	return drift(tree.New(proposed...), tree.New(found...))
}

// driftInCommit says how a commit differs from the proposed files.
func driftInCommit(ctx context.Context, repo gitrepo.Checkout, commit string, s *story.Story) ([]string, error) {
	found, err := repo.Objects(ctx, commit, s.TestPaths)
	var proposed []tree.File
	for _, test := range s.Tests {
		// Another blob is as good if it differs only in its line ends.
		if file, ok := found.Get(test.Path); ok && file.Data != test.Blob {
			if data, err := repo.Blob(ctx, file.Data); err == nil && digest(data) == test.Digest {
				test.Blob = file.Data
			}
		}
		proposed = append(proposed, tree.File{Path: test.Path, Kind: test.BlobKind, Data: test.Blob})
	}
	return drift(tree.New(proposed...), found), err
}

// drift describes the diff between two trees whose files have hashes as their data.
func drift(proposed, found tree.Tree) (lines []string) {
	for _, change := range tree.Diff(proposed, found) {
		switch {
		case change.Op == tree.Deleted:
			lines = append(lines, change.Path+" is missing")
		case !change.After.Readable():
			lines = append(lines, change.Path+" is no regular file, or cannot be read")
		case change.Before.Data != change.After.Data:
			lines = append(lines, change.Path+" has changed")
		case change.Before.Kind != "":
			lines = append(lines, change.Path+" has changed its executable bit")
		}
	}
	return lines
}
