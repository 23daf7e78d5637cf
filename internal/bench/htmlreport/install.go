package htmlreport

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// A report lists its files in this one, so that the next can tell them from the user's.
const (
	manifestFile   = filesDir + "/manifest.txt"
	manifestHeader = "# Written by helix-bench, which replaces only the files that still have these SHA-256 sums.\n"
)

// manifest is a set of lines, each with a file's sum and name.
type manifest map[string]bool

// install moves a report from staging into dir. It replaces and removes only what an earlier report wrote and nobody has changed.
func install(staging, dir string) error {
	earlier, err := readManifest(dir)
	if err != nil {
		return err
	}
	names, written := reportFiles(staging), manifest{}
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil && !earlier.lists(dir, name) {
			return notOurs(dir, name)
		}
		line, err := manifestLine(staging, name)
		if err != nil {
			return err
		}
		written[line] = true
	}
	// Until all is moved, the folder holds files of both reports.
	maps.Copy(earlier, written)
	if err := earlier.write(dir); err != nil {
		return err
	}
	stale := slices.DeleteFunc(reportFiles(dir), func(name string) bool { return slices.Contains(names, name) })
	for _, name := range names {
		if err := os.Rename(filepath.Join(staging, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	for _, name := range stale {
		if !earlier.lists(dir, name) {
			continue
		}
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return written.write(dir)
}

func notOurs(dir, name string) error {
	return fmt.Errorf("%s is not as an earlier report left it, and would be replaced; move it, or choose another folder", filepath.Join(dir, name))
}

// reportFiles names all that may be a report's in dir. The index comes last.
func reportFiles(dir string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(dir, filesDir)) // a new folder has none
	for _, entry := range entries {
		names = append(names, path.Join(filesDir, entry.Name()))
	}
	return append(names, Index)
}

func readManifest(dir string) (manifest, error) {
	m := manifest{}
	text, err := disk.Read(filepath.Join(dir, manifestFile), 64*disk.MiB)
	if errors.Is(err, fs.ErrNotExist) {
		return m, nil
	}
	if err != nil {
		return nil, err
	}
	lines, isOurs := strings.CutPrefix(text, manifestHeader)
	if !isOurs {
		return nil, notOurs(dir, manifestFile)
	}
	for line := range strings.Lines(lines) {
		m[line] = true
	}
	return m, nil
}

func (m manifest) write(dir string) error {
	return disk.Write(filepath.Join(dir, manifestFile), manifestHeader+strings.Join(slices.Sorted(maps.Keys(m)), ""), 0o644)
}

// lists reports whether a file is as a report wrote it.
func (m manifest) lists(dir, name string) bool {
	if info, err := os.Lstat(filepath.Join(dir, name)); err != nil || !info.Mode().IsRegular() {
		return false
	}
	line, err := manifestLine(dir, name)
	return err == nil && m[line]
}

func manifestLine(dir, name string) (string, error) {
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x  %s\n", sum.Sum(nil), name), err
}
