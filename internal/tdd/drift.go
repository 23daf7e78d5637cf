package tdd

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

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
