package recordings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Format is the version of the files that this program writes, and the newest that it reads.
const Format = 1

// header opens every JSON file of a run.
type header struct {
	Format int `json:"format"`
}

func (h header) version() int { return h.Format }

// FormatError refuses a file that a newer program wrote.
type FormatError struct {
	Path   string
	Format int
}

func (e *FormatError) Error() string {
	return fmt.Sprintf("%s: has format %d, and this helix-bench reads up to format %d; upgrade helix-bench", e.Path, e.Format, Format)
}

// readJSON decodes a file that opens with a header.
func readJSON[T interface{ version() int }](path string) (T, error) {
	var value T
	data, err := os.ReadFile(path)
	if err != nil {
		return value, disk.PathError(path, err)
	}
	err = json.Unmarshal(data, &value)
	head := header{value.version()}
	if err != nil {
		// A newer format may have any shape but for its header.
		_ = json.Unmarshal(data, &head)
	}
	switch {
	case head.Format > Format:
		return value, &FormatError{Path: path, Format: head.Format}
	case err != nil:
		return value, fmt.Errorf("%s: damaged: %w", path, err)
	case head.Format < 1:
		return value, fmt.Errorf("%s: damaged: it names no format", path)
	}
	return value, nil
}

// writeJSON writes a file whole or not at all. The caller holds a lock under which the name is unused.
func writeJSON[T any](path string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return disk.Write(path, string(data)+"\n", 0o644)
}

// jsonFiles lists the paths of a folder's JSON files by name, and so leaves out temporary files. A missing folder has none.
func jsonFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, disk.PathError(dir, err)
	}
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".json") {
			paths = append(paths, dir+string(filepath.Separator)+name)
		}
	}
	return paths, nil
}

func isNewerFormat(err error) bool { return errors.As(err, new(*FormatError)) }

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
