package recordings

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// objectID is the SHA-256 of an object's content, in hexadecimal.
type objectID string

var wellFormedID = regexp.MustCompile(`^[0-9a-f]{64}$`)

func idOf(data string) objectID {
	sum := sha256.New()
	_, _ = io.WriteString(sum, data)
	return objectID(hex.EncodeToString(sum.Sum(nil)))
}

func (s *Store) objectsDir() string { return filepath.Join(s.dir, "objects") }

func (s *Store) objectPath(id objectID) string {
	return filepath.Join(s.objectsDir(), string(id[:2]), string(id[2:]))
}

// put stores content once. Objects are not synced, which would triple the cost
// of a cell; one that a power cut emptied is noticed by its size, and written again.
func (s *Store) put(data string) (objectID, error) {
	id := idOf(data)
	path := s.objectPath(id)
	if info, err := os.Stat(path); err == nil && info.Size() == int64(len(data)) {
		return id, nil
	}
	temp, err := writeTemp(filepath.Dir(path), data, false)
	if err != nil {
		return "", err
	}
	return id, os.Rename(temp, path)
}

func (s *Store) get(id objectID) (string, error) {
	if !wellFormedID.MatchString(string(id)) {
		return "", fmt.Errorf("damaged: %q names no object", id)
	}
	path := s.objectPath(id)
	data, err := os.ReadFile(path)
	if err != nil {
		return "", disk.PathError(path, err)
	}
	if idOf(string(data)) != id {
		return "", fmt.Errorf("%s: damaged: its content does not match its name", path)
	}
	return string(data), nil
}

func putJSON[T any](s *Store, value T) (objectID, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	return s.put(string(data))
}

func getJSON[T any](s *Store, id objectID) (T, error) {
	var value T
	data, err := s.get(id)
	if err != nil {
		return value, err
	}
	return value, json.Unmarshal([]byte(data), &value)
}
