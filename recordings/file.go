package recordings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Format is the version of the files that this program writes, and the newest that it reads.
const Format = 1

// header opens every JSON file of a run.
type header struct {
	Format int `json:"format"`
}

// FormatError refuses a file that a newer program wrote.
type FormatError struct {
	Path   string
	Format int
}

func (e *FormatError) Error() string {
	return fmt.Sprintf("%s: has format %d, and this helix-bench reads up to format %d; upgrade helix-bench", e.Path, e.Format, Format)
}

// readJSON decodes a file that opens with a header.
func readJSON[T any](path string) (T, error) {
	var value T
	data, err := os.ReadFile(path)
	if err != nil {
		return value, disk.PathError(path, err)
	}
	var head header
	if err := json.Unmarshal(data, &head); err != nil {
		return value, fmt.Errorf("%s: damaged: %w", path, err)
	}
	switch {
	case head.Format > Format:
		return value, &FormatError{Path: path, Format: head.Format}
	case head.Format < 1:
		return value, fmt.Errorf("%s: damaged: it names no format", path)
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, fmt.Errorf("%s: damaged: %w", path, err)
	}
	return value, nil
}

// createJSON writes a new file whole or not at all, and syncs it. It fails
// with fs.ErrExist rather than alter a file.
func createJSON[T any](path string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	temp, err := writeTemp(filepath.Dir(path), string(data)+"\n", true)
	if err != nil {
		return err
	}
	defer os.Remove(temp) //nolint:errcheck // a stray temporary file is ignored by every reader
	err = os.Link(temp, path)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// Some file systems have no hard links.
	if exists(path) {
		return fs.ErrExist
	}
	return os.Rename(temp, path)
}

// writeTemp writes a hidden file in dir, which it creates if need be.
func writeTemp(dir, data string, sync bool) (string, error) {
	file, err := os.CreateTemp(dir, ".tmp-")
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o755); err == nil {
			file, err = os.CreateTemp(dir, ".tmp-")
		}
	}
	if err != nil {
		return "", err
	}
	// Recordings are archived and read by other users; CreateTemp is for one.
	_ = file.Chmod(0o644)
	if _, err = file.WriteString(data); err == nil && sync {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// removeIfFolder removes a folder that stands where a file belongs.
func removeIfFolder(path string) {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = os.RemoveAll(path)
	}
}
