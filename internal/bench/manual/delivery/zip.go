package delivery

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const (
	// maxName is the longest path that any system takes, and so the longest target of a link.
	maxName = 4096
	// maxEntries leaves room for folders, .git and the skill beside a workspace's files.
	maxEntries = 10 * tree.MaxFiles
	encrypted  = 0x1
)

var (
	rooted = regexp.MustCompile(`^(/|[A-Za-z]:)`)
	// litter is what archivers and file managers add.
	litter = regexp.MustCompile(`(^|/)(__MACOSX(/|$)|\.DS_Store$|\._[^/]*$|Thumbs\.db$|desktop\.ini$)`)
)

func readZip(file string, options Options) (Delivery, error) {
	archive, err := zip.OpenReader(file)
	switch {
	case errors.Is(err, zip.ErrFormat), errors.Is(err, io.ErrUnexpectedEOF):
		return Delivery{}, errors.New("neither a folder nor a whole zip")
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return Delivery{}, err
	}
	defer archive.Close() //nolint:errcheck // it was only read
	if archive.File, err = validFiles(archive.File); err != nil {
		return Delivery{}, err
	}
	archive.File = unwrap(archive.File, options.Start)
	fsys := &zipFS{Reader: &archive.Reader}
	files, unread := tree.FromFS(fsys, tree.Filter{Ignore: options.Ignore})
	return Delivery{Files: files, Peeked: peek(&archive.Reader, options.Peek), Unread: unread}, fsys.damage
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
		if folder || litter.MatchString(entry.Name) {
			continue
		}
		if !fs.ValidPath(entry.Name) || entry.Name == "." {
			return nil, fmt.Errorf("the entry %q has no usable name", printable.Clip(name, 120))
		}
		if names[entry.Name] {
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
func unwrap(files []*zip.File, start tree.Tree) []*zip.File {
	if len(files) == 0 {
		return files
	}
	top, _, _ := strings.Cut(files[0].Name, "/")
	hasOthers := slices.ContainsFunc(files, func(file *zip.File) bool { return !strings.HasPrefix(file.Name, top+"/") })
	isOwnFolder := start.Under(top).Len() > 0 && !holdsAny(files, start.Into(top))
	if hasOthers || isOwnFolder || top == ".git" {
		return files
	}
	for _, file := range files {
		file.Name = file.Name[len(top)+1:]
	}
	return files
}

func holdsAny(files []*zip.File, of tree.Tree) bool {
	return slices.ContainsFunc(files, func(file *zip.File) bool {
		_, found := of.Get(file.Name)
		return found
	})
}

// zipFS lets a tree read a zip's links, and notes an entry that cannot be read.
// Unlike an unreadable file in a folder, that casts doubt on the whole zip.
type zipFS struct {
	*zip.Reader
	damage error
}

func (z *zipFS) Open(name string) (fs.File, error) {
	file, err := z.Reader.Open(name)
	if _, isFolder := file.(fs.ReadDirFile); isFolder || err != nil {
		z.note(name, err)
		return file, err
	}
	return checkedEntry{file, name, z}, nil
}

func (z *zipFS) note(name string, err error) {
	if err != nil {
		z.damage = fmt.Errorf("the entry %q is damaged: %w", name, err)
	}
}

func (z *zipFS) Lstat(name string) (fs.FileInfo, error) { return fs.Stat(z.Reader, name) }

// ReadLink returns the entry's content, which is a link's target.
func (z *zipFS) ReadLink(name string) (string, error) {
	file, err := z.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	target, err := io.ReadAll(io.LimitReader(file, maxName))
	return string(target), err
}

type checkedEntry struct {
	fs.File
	name string
	zip  *zipFS
}

// Close reads once more, since a tree stops at the size that an entry claims, and the checksum is verified only after that.
func (e checkedEntry) Close() error {
	if _, err := e.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		e.zip.note(e.name, err)
	}
	return e.File.Close()
}
