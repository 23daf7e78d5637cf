// Package disk reads and writes single files, with errors that name the file.
package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// MiB is the unit in which size limits are given.
const MiB = 1 << 20

// TooLargeError refuses a file that is past a size limit.
type TooLargeError struct {
	Path  string
	Limit int
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%s: larger than the limit of %d MiB", e.Path, e.Limit/MiB)
}

// Read returns the undecoded content of a file of at most limit bytes.
func Read(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", PathError(path, err)
	}
	defer file.Close()
	var data bytes.Buffer
	if info, err := file.Stat(); err == nil {
		data.Grow(int(min(info.Size(), int64(limit))) + bytes.MinRead) // so that one read takes it all
	}
	if _, err := data.ReadFrom(io.LimitReader(file, int64(limit)+1)); err != nil {
		return "", PathError(path, err)
	}
	if data.Len() > limit {
		return "", &TooLargeError{Path: path, Limit: limit}
	}
	return data.String(), nil
}

// Write creates or replaces a file whole or not at all, and syncs it. It creates
// the file's folder. A killed process may leave a temporary file beside it, whose
// name is the file's followed by digits.
func Write(path, data string, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return PathError(filepath.Dir(path), err)
	}
	if err := atomic.WriteFile(path, strings.NewReader(data)); err != nil {
		return PathError(path, err)
	}
	return os.Chmod(path, mode)
}

// Stream is Write for content that is too large to hold, or too plentiful to sync:
// a power cut may damage the file. Its temporary file's name starts with ".tmp-".
func Stream(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return PathError(filepath.Dir(path), err)
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".tmp-")
	if err != nil {
		return PathError(path, err)
	}
	_ = temp.Chmod(0o644) // some file systems have no modes
	_, err = io.Copy(temp, content)
	err = errors.Join(err, temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// PathError formats a file system error as "path: cause", without the name of the system call.
func PathError(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
