package evals

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const maxText = 8 * disk.MiB

// resolve follows the links of a path, and refuses one that leads out of the root.
func (s *source) resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", disk.PathError(path, err)
	}
	if _, inside := within(s.root, resolved); !inside {
		return "", fmt.Errorf("%s leads outside %s, so it is not read", path, absolute(s.root))
	}
	return resolved, nil
}

// named resolves a path that a case gives relative to dir, and refuses one that leads out of it.
func (s *source) named(dir, name string) (string, error) {
	outside := fmt.Errorf("%q is not a path within %s", name, absolute(dir))
	if !filepath.IsLocal(name) {
		return "", outside
	}
	resolved, err := s.resolve(filepath.Join(dir, name))
	if err != nil {
		return "", err
	}
	if _, inside := within(dir, resolved); !inside {
		return "", outside
	}
	return resolved, nil
}

// text reads and decodes a file.
func (s *source) text(path string) (string, error) {
	resolved, err := s.resolve(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(resolved); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	data, err := disk.Read(resolved, maxText)
	if line := textfile.Undecodable(data); line > 0 {
		return "", place{path, line}.errorf("%s", textfile.OtherEncoding)
	}
	return textfile.Decode(data), err
}

// files reads a file or a folder that a case names, and puts it at that name in a tree.
func (s *source) files(dir, name string) (tree.Tree, error) {
	resolved, err := s.named(dir, name)
	if err != nil {
		return tree.Tree{}, err
	}
	name = filepath.ToSlash(filepath.Clean(name))
	if name == "." {
		return tree.Tree{}, errors.New(`"." would show the agent the case itself; keep its files in a folder of their own`)
	}
	if isFolder(resolved) {
		files, err := snapshot(resolved)
		return files.Into(name), err
	}
	read, err := tree.ReadPaths(filepath.Dir(resolved), []string{filepath.Base(resolved)})
	file, _ := read.Get(filepath.Base(resolved))
	if err == nil && !file.Readable() {
		err = fmt.Errorf("%s is not a regular file", resolved)
	}
	file.Path = name
	return tree.New(file), err
}

// snapshot reads a folder for a start tree, which holds only files, and links that stay inside it.
func snapshot(dir string) (tree.Tree, error) {
	files, err := tree.Snapshot(dir, tree.Filter{})
	for _, file := range files.Files() {
		target, _ := filepath.EvalSymlinks(filepath.Join(dir, file.Path))
		_, inside := within(dir, target)
		isDirect := !filepath.IsAbs(file.Data) && filepath.IsLocal(filepath.Join(filepath.Dir(file.Path), file.Data))
		switch {
		case file.Kind == tree.Special:
			return files, fmt.Errorf("%s is not a regular file", file.Path)
		case file.Kind == tree.Link && (target == "" || !inside || !isDirect):
			return files, fmt.Errorf("%s is a link to %s, which is not among the case's files", file.Path, file.Data)
		}
	}
	return files, err
}

func exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}

func isFolder(path string) bool { return tree.IsFolder(path) == nil }

// absolute also resolves the links of the working folder.
func absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	dir, _ := os.Getwd()
	dir, _ = filepath.EvalSymlinks(dir)
	return filepath.Join(dir, path)
}

func folderName(dir string) string { return filepath.Base(absolute(dir)) }

// within gives a path relative to dir, with forward slashes, and reports whether it lies there.
func within(dir, path string) (string, bool) {
	relative, err := filepath.Rel(absolute(dir), absolute(path))
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}
