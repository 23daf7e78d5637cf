package gitrepo

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// TracksModes reports whether a commit takes its executable bits from the working tree.
func (c Checkout) TracksModes(ctx context.Context) bool {
	return c.ask(ctx, "config", "--type=bool", "core.fileMode") != "false"
}

// Objects returns those of the paths that a commit holds, each with its object's id
// as its data. A folder or a submodule is Special.
func (c Checkout) Objects(ctx context.Context, commit string, paths []string) (tree.Tree, error) {
	records, err := c.records(ctx, append([]string{"--literal-pathspecs", "ls-tree", "-z", commit, "--"}, paths...)...)
	kinds := map[string]tree.Kind{"100644": tree.Regular, "100755": tree.Executable, "120000": tree.Link}
	var files []tree.File
	for _, record := range records {
		about, path, _ := strings.Cut(record, "\t")
		mode, id := about[:len("100644")], about[strings.LastIndex(about, " ")+1:]
		files = append(files, tree.File{Path: path, Kind: cmp.Or(kinds[mode], tree.Special), Data: id})
	}
	return tree.New(files...), err
}

// PackUncommitted packs the objects that the index and the stash need and HEAD
// does not hold. Once they are unstaged or dropped, git gc may delete them.
func (c Checkout) PackUncommitted(ctx context.Context) (pack string, err error) {
	var revisions string
	if head := c.Commit(ctx, "HEAD"); head != "" {
		revisions = "^" + head + "\n^" + head + "^{tree}\n"
	}
	if stashes := c.ask(ctx, "rev-list", "--walk-reflogs", "refs/stash", "--"); stashes != "" {
		revisions += stashes + "\n"
	}
	git := invocation{dir: c, input: revisions, limit: tree.MaxBytes}
	return git.run(ctx, "pack-objects", "--revs", "--indexed-objects", "--window=0", "--stdout", "--quiet")
}

// Unpack puts back those of a pack's objects that are gone.
func (c Checkout) Unpack(ctx context.Context, pack string) error {
	_, err := invocation{dir: c, input: pack}.run(ctx, "unpack-objects", "-q")
	return err
}

// At returns the files that the folder dir held at a git ref, and the ref's
// commit. The repository and its worktree are only read.
func At(ctx context.Context, dir, ref string) (files tree.Tree, commit string, err error) {
	if _, ok := Top(dir); !ok {
		return files, "", fmt.Errorf("%s is in no git repository, so it has no ref %q", dir, ref)
	}
	if err := Installed(); err != nil {
		return files, "", err
	}
	git := invocation{dir: Checkout(dir), limit: tree.MaxBytes}
	commit = git.dir.Commit(ctx, ref)
	if commit == "" {
		return files, "", fmt.Errorf("the repository at %s has no commit %q", dir, ref)
	}
	archive, err := git.run(ctx, "-c", "core.autocrlf=false", "archive", "--format=tar", commit)
	if err == nil {
		files, err = untar(archive)
	}
	return files, commit, err
}

func untar(archive string) (tree.Tree, error) {
	var files []tree.File
	reader := tar.NewReader(strings.NewReader(archive))
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return tree.New(files...), nil
		}
		data, readErr := io.ReadAll(reader)
		switch {
		case err != nil, readErr != nil:
			return tree.Tree{}, cmp.Or(err, readErr)
		case header.Typeflag == tar.TypeSymlink:
			files = append(files, tree.File{Path: header.Name, Kind: tree.Link, Data: header.Linkname})
		case header.Typeflag == tar.TypeReg && header.Mode&0o100 != 0:
			files = append(files, tree.File{Path: header.Name, Kind: tree.Executable, Data: string(data)})
		case header.Typeflag == tar.TypeReg:
			files = append(files, tree.Text(header.Name, string(data)))
		}
	}
}
