// Package tree holds immutable snapshots of files, and compares them.
package tree

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Kind says what a path is.
type Kind string

// The kinds of path. Only regular files and executables are ever read.
const (
	Regular    Kind = "file"
	Executable Kind = "executable"
	Link       Kind = "link"
	Special    Kind = "special" // a pipe, socket or device
	Unread     Kind = "unread"  // a file or folder that was unreadable, or past a limit
)

// File is one path of a tree.
type File struct {
	// Path is relative, with forward slashes.
	Path string
	Kind Kind
	// Data is a file's content, or a link's target.
	Data string
}

// Readable reports whether Data is the content of a file.
func (f File) Readable() bool { return f.Kind == Regular || f.Kind == Executable }

// Tree is a set of files, ordered by path. The zero value is the empty tree.
type Tree struct {
	files []File
}

// New makes a tree. Of files with the same path, the last one counts.
func New(files ...File) Tree {
	files = slices.Clone(files)
	slices.Reverse(files)
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return Tree{slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path })}
}

// Text makes a regular file.
func Text(path, content string) File {
	return File{Path: path, Kind: Regular, Data: content}
}

// Files returns the files in order of path.
func (t Tree) Files() []File { return slices.Clone(t.files) }

// Len counts the files.
func (t Tree) Len() int { return len(t.files) }

// Get finds a file by its path.
func (t Tree) Get(path string) (File, bool) {
	i, ok := slices.BinarySearchFunc(t.files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
	if !ok {
		return File{}, false
	}
	return t.files[i], true
}

// With returns the tree with files laid over it.
func (t Tree) With(files ...File) Tree {
	return New(slices.Concat(t.files, files)...)
}

// Without returns the tree less the file at path.
func (t Tree) Without(path string) Tree {
	return Tree{slices.DeleteFunc(t.Files(), func(f File) bool { return f.Path == path })}
}

// Only returns the files that match one of the globs.
func (t Tree) Only(globs Globs) Tree {
	return Tree{slices.DeleteFunc(t.Files(), func(f File) bool { return !globs.Match(f.Path) })}
}

// Ignoring returns the tree less the files that match, and all that is in the folders that match.
func (t Tree) Ignoring(globs Globs) Tree {
	return Tree{slices.DeleteFunc(t.Files(), func(f File) bool { return globs.Covers(f.Path) })}
}

// Under returns the files below a folder, with paths relative to it.
func (t Tree) Under(dir string) Tree {
	var files []File
	for _, file := range t.files {
		if rest, ok := strings.CutPrefix(file.Path, dir+"/"); ok {
			file.Path = rest
			files = append(files, file)
		}
	}
	return Tree{files}
}

// Into returns the tree moved into a folder.
func (t Tree) Into(dir string) Tree {
	files := t.Files()
	for i := range files {
		files[i].Path = dir + "/" + files[i].Path
	}
	return Tree{files}
}

// Hash identifies the tree by its paths, kinds and contents.
func (t Tree) Hash() string {
	sum := sha256.New()
	for _, file := range t.files {
		_, _ = fmt.Fprintf(sum, "%q %s %d\n", file.Path, file.Kind, len(file.Data))
		_, _ = io.WriteString(sum, file.Data)
	}
	return hex.EncodeToString(sum.Sum(nil))
}
