package manual

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// readDelivery reads a folder or a zip, within the limits of a workspace.
func readDelivery(from string, filter tree.Filter, start tree.Tree, peekAt ...string) (r Received, err error) {
	info, err := os.Stat(from)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("no such folder or zip")
	case err != nil:
	case info.IsDir():
		r, err = readFolder(from, filter, peekAt)
	case info.Mode().IsRegular():
		r, err = readZip(from, filter, start, peekAt)
	default:
		err = errors.New("neither a folder nor a zip")
	}
	if err != nil {
		return r, disk.PathError(from, err)
	}
	return r, nil
}

func readFolder(dir string, filter tree.Filter, peekAt []string) (Received, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Received{}, err
	}
	defer root.Close()
	files, err := tree.Snapshot(dir, filter)
	if files.Len() == 0 && err != nil {
		return Received{}, err
	}
	return Received{Files: files, peeked: peek(root.FS(), peekAt), Unread: err}, nil
}

func peek(fsys fs.FS, names []string) tree.Tree {
	var files []tree.File
	for _, name := range names {
		if info, err := fs.Stat(fsys, name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if file, err := fsys.Open(name); err == nil {
			data, _ := io.ReadAll(io.LimitReader(file, disk.MiB))
			files = append(files, tree.Text(name, string(data)))
			file.Close()
		}
	}
	return tree.New(files...)
}

const (
	// maxName is the longest path that any system takes, and so the longest target of a link.
	maxName = 4096
	// maxEntries leaves room for folders, .git and the skill beside a workspace's files.
	maxEntries = 10 * tree.MaxFiles
	encrypted  = 0x1
)

var (
	rooted = lazy.MustCompile(`^(/|[A-Za-z]:)`)
	// litter is what archivers and file managers add.
	litter = lazy.MustCompile(`(^|/)(__MACOSX(/|$)|\.DS_Store$|\._[^/]*$|Thumbs\.db$|desktop\.ini$)`)
)

// readZip reads a zip in memory, and never unpacks it.
func readZip(file string, filter tree.Filter, start tree.Tree, peekAt []string) (Received, error) {
	archive, err := zip.OpenReader(file)
	switch {
	case errors.Is(err, zip.ErrFormat), errors.Is(err, io.ErrUnexpectedEOF):
		return Received{}, errors.New("neither a folder nor a whole zip")
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return Received{}, err
	}
	defer archive.Close() //nolint:errcheck // it was only read
	if archive.File, err = validFiles(archive.File); err != nil {
		return Received{}, err
	}
	unwrap(archive.File, start)
	fsys := &zipFS{Reader: &archive.Reader}
	files, unread := tree.FromFS(fsys, filter)
	return Received{Files: files, peeked: peek(&archive.Reader, peekAt), Unread: unread}, fsys.damage
}

// validFiles gives each entry a clean name, and returns those that are files. It
// looks at every entry, ignored or not: a zip with an escaping path is not trusted at all.
func validFiles(entries []*zip.File) (files []*zip.File, err error) {
	if len(entries) > maxEntries {
		return nil, fmt.Errorf("%w: a workspace may hold %d files", tree.ErrLimit, tree.MaxFiles)
	}
	names := map[string]bool{}
	for _, entry := range entries {
		name := strings.ReplaceAll(entry.Name, `\`, "/")
		folder := strings.HasSuffix(name, "/") || entry.Mode().IsDir()
		if err := checkEntry(entry, name); err != nil {
			return nil, fmt.Errorf("the entry %q %w", printable.Clip(entry.Name, 120), err)
		}
		if !utf8.ValidString(name) {
			// The zip format has one other encoding for names.
			name, _ = charmap.CodePage437.NewDecoder().String(name)
		}
		// macOS keeps accents apart from their letters.
		entry.Name = path.Clean(norm.NFC.String(name))
		switch {
		case folder, litter.MatchString(entry.Name):
			continue
		case !fs.ValidPath(entry.Name), entry.Name == ".":
			return nil, fmt.Errorf("the entry %q has no usable name", printable.Clip(name, 120))
		case names[entry.Name]:
			return nil, fmt.Errorf("the entry %q is there twice, so its content is in doubt", entry.Name)
		}
		names[entry.Name] = true
		files = append(files, entry)
	}
	for _, file := range files {
		for dir := path.Dir(file.Name); dir != "."; dir = path.Dir(dir) {
			if names[dir] {
				return nil, fmt.Errorf("the entry %q escapes the zip's folder: it lies below %q, which is a link or a file", file.Name, dir)
			}
		}
	}
	return files, nil
}

func checkEntry(entry *zip.File, name string) error {
	switch {
	case name != "/" && rooted.MatchString(name), slices.Contains(strings.Split(name, "/"), ".."):
		return errors.New("escapes the zip's folder; nothing was unpacked")
	case len(name) > maxName, strings.Contains(name, "\x00"):
		return errors.New("has no usable name")
	case entry.Flags&encrypted != 0:
		return errors.New("is encrypted; export it again without a password")
	case entry.UncompressedSize64 > math.MaxInt64/maxEntries:
		return fmt.Errorf("is %w: a workspace may hold %d MiB", tree.ErrLimit, tree.MaxBytes/disk.MiB)
	}
	return nil
}

// unwrap takes off one folder that holds everything, unless the workspace has such a folder itself.
func unwrap(files []*zip.File, start tree.Tree) {
	if len(files) == 0 {
		return
	}
	top, _, _ := strings.Cut(files[0].Name, "/")
	isWrapping := start.Under(top).Len() == 0
	for _, file := range files {
		inner, below := strings.CutPrefix(file.Name, top+"/")
		if !below || top == ".git" {
			return
		}
		_, staged := start.Get(inner)
		isWrapping = isWrapping || staged
	}
	if isWrapping {
		for _, file := range files {
			file.Name = file.Name[len(top)+1:]
		}
	}
}

// zipFS lets a tree read a zip's links, and notes an entry that cannot be read.
// Unlike an unreadable file in a folder, that casts doubt on the whole zip.
type zipFS struct {
	*zip.Reader
	damage error
}

// Open first reads an entry through, since a tree stops at the size that it claims, and the checksum is verified only after that.
func (z *zipFS) Open(name string) (fs.File, error) {
	file, err := z.Reader.Open(name)
	if _, isFolder := file.(fs.ReadDirFile); err == nil && !isFolder {
		defer file.Close()
		_, err = io.Copy(io.Discard, file)
	}
	if err != nil {
		z.damage = fmt.Errorf("the entry %q is damaged: %w", name, err)
		return nil, err
	}
	return z.Reader.Open(name)
}

func (z *zipFS) Lstat(name string) (fs.FileInfo, error) { return fs.Stat(z.Reader, name) }

// ReadLink returns the entry's content, which is a link's target.
func (z *zipFS) ReadLink(name string) (string, error) {
	target, err := fs.ReadFile(z, name)
	return string(target[:min(len(target), maxName)]), err
}
