package delivery

import (
	"archive/zip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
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
	if archive.File, err = vet(archive.File); err != nil {
		return Delivery{}, err
	}
	archive.File = unwrap(archive.File, options.Start)
	files, err := tree.FromFS(linkFS{&archive.Reader}, tree.Filter{Ignore: options.Ignore})
	if err != nil {
		return Delivery{}, err
	}
	return Delivery{Files: files, Peeked: peek(&archive.Reader, options.Peek)}, checkSums(archive.File, files)
}

// vet gives each entry a clean name, and returns those that are files. It
// looks at every entry, ignored or not: a zip that tries to escape is not one to trust.
func vet(entries []*zip.File) (files []*zip.File, err error) {
	if len(entries) > maxEntries {
		return nil, fmt.Errorf("%w: a workspace may hold %d files", tree.ErrLimit, tree.MaxFiles)
	}
	names := map[string]bool{}
	for _, entry := range entries {
		name := strings.ReplaceAll(entry.Name, `\`, "/")
		folder := strings.HasSuffix(name, "/") || entry.Mode().IsDir()
		if err := fault(entry, name); err != nil {
			return nil, fmt.Errorf("the entry %q %w", printable.Clip(entry.Name, 120), err)
		}
		// Decoding composes the accents that macOS keeps apart, and reads names that are not UTF-8.
		if entry.Name = path.Clean(textfile.Decode(name)); folder || litter.MatchString(entry.Name) {
			continue
		}
		if !fs.ValidPath(entry.Name) || entry.Name == "." {
			return nil, fmt.Errorf("the entry %q has no usable name", printable.Clip(name, 120))
		}
		if names[entry.Name] {
			return nil, fmt.Errorf("the entry %q is there twice, so its content is in doubt", entry.Name)
		}
		names[entry.Name], files = true, append(files, entry)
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

func fault(entry *zip.File, name string) error {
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
	below := func(prefix string) bool {
		return !slices.ContainsFunc(files, func(file *zip.File) bool { return !strings.HasPrefix(file.Name, prefix+"/") })
	}
	if !below(top) || top == ".git" || start.Under(top).Len() > 0 && !holdsAny(files, start.Into(top)) {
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

// checkSums is needed since a tree reads no further than the size that an entry claims.
func checkSums(entries []*zip.File, files tree.Tree) error {
	for _, entry := range entries {
		if file, read := files.Get(entry.Name); read && file.Readable() && crc32.ChecksumIEEE([]byte(file.Data)) != entry.CRC32 {
			return fmt.Errorf("the entry %q is damaged: it does not match its checksum", entry.Name)
		}
	}
	return nil
}

// linkFS lets a tree list a zip's links, whose content is their target.
type linkFS struct{ *zip.Reader }

func (l linkFS) Lstat(name string) (fs.FileInfo, error) { return fs.Stat(l.Reader, name) }

func (l linkFS) ReadLink(name string) (string, error) {
	file, err := l.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	target, err := io.ReadAll(io.LimitReader(file, maxName))
	return string(target), err
}
