package gitrepo

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// At returns the files that the folder dir held at a git ref, and the ref's
// commit. The repository and its worktree are only read.
func At(ctx context.Context, dir, ref string) (files tree.Tree, commit string, err error) {
	if _, ok := Top(dir); !ok {
		return files, "", fmt.Errorf("%s is in no git repository, so it has no ref %q", dir, ref)
	}
	if err := Installed(); err != nil {
		return files, "", err
	}
	commit = Checkout(dir).Commit(ctx, ref)
	if commit == "" {
		return files, "", fmt.Errorf("the repository at %s has no commit %q", dir, ref)
	}
	archive, err := invocation{dir: dir, limit: tree.MaxBytes}.run(ctx, "-c", "core.autocrlf=false", "archive", "--format=tar", commit)
	if err != nil {
		return files, "", err
	}
	files, err = untar(archive)
	return files, commit, err
}

func untar(archive string) (tree.Tree, error) {
	var files []tree.File
	reader := tar.NewReader(strings.NewReader(archive))
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return tree.New(files...), nil
		} else if err != nil {
			return tree.Tree{}, err
		}
		data, err := io.ReadAll(reader)
		switch {
		case err != nil:
			return tree.Tree{}, err
		case header.Typeflag == tar.TypeSymlink:
			files = append(files, tree.File{Path: header.Name, Kind: tree.Link, Data: header.Linkname})
		case header.Typeflag == tar.TypeReg && header.Mode&0o100 != 0:
			files = append(files, tree.File{Path: header.Name, Kind: tree.Executable, Data: string(data)})
		case header.Typeflag == tar.TypeReg:
			files = append(files, tree.Text(header.Name, string(data)))
		}
	}
}
