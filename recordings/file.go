package recordings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Format is the version of the files that this program writes, and the newest that it reads.
const Format = 1

// opening starts each JSON file that this program writes to a run. The file's own fields follow.
func opening() string { return fmt.Sprintf("{\n  \"format\": %d,", Format) }

// FormatError refuses a file that a newer program wrote.
type FormatError struct {
	Path   string
	Format int
}

func (e *FormatError) Error() string {
	return fmt.Sprintf("%s: has format %d, and this helix-bench reads up to format %d; upgrade helix-bench", e.Path, e.Format, Format)
}

// readJSON decodes a file that names its format.
func readJSON[T any](path string) (value T, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return value, disk.PathError(path, err)
	}
	if !utf8.Valid(data) {
		return value, fmt.Errorf("%s: damaged: it is not UTF-8", path)
	}
	err = json.Unmarshal(data, &value)
	if err == nil && bytes.HasPrefix(data, []byte(opening())) {
		return value, nil
	}
	// A newer format may have any shape but for this field.
	var head struct{ Format int }
	_ = json.Unmarshal(data, &head)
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

// writeJSON writes a struct whole or not at all. The caller holds a lock under which the name is unused.
func writeJSON[T any](path string, value T) error {
	text, err := encode(value)
	if err != nil {
		return err
	}
	return disk.Write(path, text, 0o644)
}

// writeUnsynced is writeJSON for a file that a power cut may damage.
func writeUnsynced[T any](path string, value T) error {
	text, err := encode(value)
	if err != nil {
		return err
	}
	return disk.Stream(path, strings.NewReader(text))
}

func encode[T any](value T) (string, error) {
	data, err := json.MarshalIndent(value, "", "  ")
	return opening() + strings.TrimPrefix(string(data), "{") + "\n", err
}

// namesIn lists the wanted names in a folder, in order. A missing folder has none.
func namesIn(dir string, wanted func(name string) bool) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, disk.PathError(dir, err)
	}
	for _, entry := range entries {
		if wanted(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// isJSON leaves out temporary files.
func isJSON(name string) bool {
	return !strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".json")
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
