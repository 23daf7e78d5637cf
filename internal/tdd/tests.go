package tdd

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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

// gather pins and stores the files of a proposal, and lists the changed source.
func (b *Board) gather(ctx context.Context, work branch, given []string) (tests []story.Test, source []string, err error) {
	changed, err := work.changed(ctx)
	if err != nil {
		return nil, nil, err
	}
	globs := b.testGlobs(work)
	var paths []string
	for _, name := range given {
		paths = append(paths, b.within(work.repo, name))
	}
	if len(given) == 0 {
		paths = slices.DeleteFunc(slices.Clone(changed), func(path string) bool {
			_, err := os.Lstat(filepath.Join(string(work.repo), path))
			return err != nil || !globs.Match(path)
		})
	}
	slices.Sort(paths)
	switch paths = slices.Compact(paths); {
	case len(paths) == 0:
		return nil, nil, story.Refuse(story.Invalid, "No test file has changed since %s began (tests are %s). Write the tests, or name them in testFilePaths, and call propose_test_plan again.", work.name, strings.Join(globs, ", "))
	case len(paths) > maxTests:
		return nil, nil, story.Refuse(story.Invalid, "%d test files are more than the limit of %d. Name this story's own in testFilePaths.", len(paths), maxTests)
	}
	tests, err = b.pin(ctx, work.repo, paths)
	source, _ = divide(changed, paths, globs)
	return tests, source, err
}

// divide sorts the changed paths that were not proposed into source and tests.
func divide(changed, proposed []string, tests tree.Globs) (source, others []string) {
	for _, path := range changed {
		switch {
		case slices.Contains(proposed, path):
		case tests.Match(path):
			others = append(others, path)
		default:
			source = append(source, path)
		}
	}
	return source, others
}

func (b *Board) pin(ctx context.Context, repo gitrepo.Checkout, paths []string) ([]story.Test, error) {
	var tests []story.Test
	contents, size := map[string]string{}, 0
	for _, path := range paths {
		data, err := readTest(repo, path)
		if err == nil && repo.Ignores(ctx, path) {
			err = errors.New("is ignored by git, so no commit would hold it")
		}
		if size += len(data); size > maxProposal {
			err = fmt.Errorf("takes the proposal past the limit of %d MiB", maxProposal/disk.MiB)
		}
		if err != nil {
			return nil, story.Refuse(story.Invalid, "The test file %q %s. Name regular files inside %s in testFilePaths, and call propose_test_plan again.", path, err, repo)
		}
		test := story.Test{Path: path, Digest: digest(data)}
		if test.Blob, err = repo.BlobOf(ctx, path, data); err != nil {
			return nil, err
		}
		tests, contents[test.Digest] = append(tests, test), data
	}
	return tests, b.store.Keep(ctx, contents)
}

// within makes a path relative to the top of the worktree. It may be given
// from there, from the folder that we work in, or in full.
func (b *Board) within(repo gitrepo.Checkout, name string) string {
	path := filepath.Clean(name)
	if _, err := os.Lstat(filepath.Join(string(repo), path)); err != nil && !filepath.IsAbs(path) {
		if _, err := os.Lstat(filepath.Join(b.dir, path)); err == nil {
			path = filepath.Join(b.dir, path)
		}
	}
	// The worktree itself may be reached through a link, as /tmp is on macOS.
	top, _ := os.Stat(string(repo))
	for dir := path; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, top) {
			path, _ = filepath.Rel(dir, path)
			break
		}
	}
	return filepath.ToSlash(path)
}

// readTest reads a regular file that no link leads to. Its error completes a
// sentence that begins with the path.
func readTest(repo gitrepo.Checkout, path string) (string, error) {
	steps := strings.Split(path, "/")
	if !filepath.IsLocal(path) || slices.ContainsFunc(steps, func(step string) bool { return strings.EqualFold(step, ".git") }) {
		return "", errors.New("is outside the repository")
	}
	full := string(repo)
	for i, step := range steps {
		full = filepath.Join(full, step)
		switch info, err := os.Lstat(full); {
		case errors.Is(err, fs.ErrPermission):
			return "", errors.New("cannot be read")
		case err != nil:
			return "", errors.New("is missing")
		case info.Mode()&fs.ModeSymlink != 0:
			return "", errors.New("is a link, or lies behind one")
		case i == len(steps)-1 && !info.Mode().IsRegular():
			return "", errors.New("is no regular file")
		}
	}
	if top, _ := gitrepo.Top(full); top != string(repo) {
		return "", errors.New("belongs to another repository")
	}
	data, err := disk.Read(full, maxTestBytes)
	if err != nil {
		return "", fmt.Errorf("cannot be read (%w)", err)
	}
	return data, nil
}

// digest does not tell CRLF from LF in text, since git converts between them unasked.
func digest(data string) string {
	if !strings.Contains(data, "\x00") {
		data = strings.ReplaceAll(data, "\r\n", "\n")
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(data)))
}

// driftOnDisk says how the working tree departs from the proposed files. It
// reads them itself, as git can be told to overlook a change.
func driftOnDisk(repo gitrepo.Checkout, tests []story.Test) (drift []string) {
	for _, test := range tests {
		if data, err := readTest(repo, test.Path); err != nil {
			drift = append(drift, test.Path+" "+err.Error())
		} else if digest(data) != test.Digest {
			drift = append(drift, test.Path+" has changed")
		}
	}
	return drift
}

// driftInCommit says how a commit departs from the proposed files.
func driftInCommit(ctx context.Context, repo gitrepo.Checkout, commit string, tests []story.Test) (drift []string, err error) {
	entries, err := repo.Entries(ctx, commit, pathsOf(tests))
	if err != nil {
		return nil, err
	}
	for _, test := range tests {
		switch entry, ok := entries[test.Path]; {
		case !ok:
			drift = append(drift, test.Path+" is missing")
		case !entry.Regular:
			drift = append(drift, test.Path+" is no regular file")
		case entry.Blob != test.Blob:
			// It may only have been stored with other line ends.
			if data, err := repo.Blob(ctx, entry.Blob); err != nil || digest(data) != test.Digest {
				drift = append(drift, test.Path+" has changed")
			}
		}
	}
	return drift, nil
}

func pathsOf(tests []story.Test) []string {
	paths := make([]string, len(tests))
	for i, test := range tests {
		paths[i] = test.Path
	}
	return paths
}

// list names the first few items.
func list(items []string) string {
	const shown = 8
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}
