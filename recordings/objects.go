package recordings

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// objectID is the SHA-256 of an object's content, in hexadecimal.
type objectID string

var wellFormedID = regexp.MustCompile(`^[0-9a-f]{64}$`)

// tempPrefix starts the name of an object that is still being written.
const tempPrefix = ".tmp-"

func idFrom(sum hash.Hash) objectID { return objectID(hex.EncodeToString(sum.Sum(nil))) }

func (s *Store) objectsDir() string { return filepath.Join(s.dir, "objects") }

func (s *Store) objectPath(id objectID) string {
	return filepath.Join(s.objectsDir(), string(id[:2]), string(id[2:]))
}

// objectReader reads an object, and fails at its end if the content does not match the name.
type objectReader struct {
	file *os.File
	size int64
	id   objectID
	sum  hash.Hash
}

func (s *Store) open(id objectID) (*objectReader, error) {
	if !wellFormedID.MatchString(string(id)) {
		return nil, fmt.Errorf("damaged: %q names no object", id)
	}
	path := s.objectPath(id)
	info, err := os.Stat(path)
	if err != nil {
		return nil, disk.PathError(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: damaged: it is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, disk.PathError(path, err)
	}
	return &objectReader{file: file, size: info.Size(), id: id, sum: sha256.New()}, nil
}

func (o *objectReader) Read(data []byte) (int, error) {
	n, err := o.file.Read(data)
	o.sum.Write(data[:n])
	if errors.Is(err, io.EOF) && idFrom(o.sum) != o.id {
		err = fmt.Errorf("%s: damaged: its content does not match its name", o.file.Name())
	}
	return n, err
}

func (o *objectReader) Close() { o.file.Close() }

// check returns nil if the store holds an object whole.
func (s *Store) check(id objectID) error {
	object, err := s.open(id)
	if err != nil {
		return err
	}
	defer object.Close()
	_, err = io.Copy(io.Discard, object)
	return err
}

func (s *Store) get(id objectID) (string, error) {
	object, err := s.open(id)
	if err != nil {
		return "", err
	}
	defer object.Close()
	var data strings.Builder
	data.Grow(int(object.size))
	// The limit keeps the buffer small for a small object, and leaves room to reach the end.
	_, err = io.Copy(&data, io.LimitReader(object, object.size+1))
	return data.String(), err
}

func (s *Store) put(data string) (objectID, error) {
	return s.putFrom(strings.NewReader(data), int64(len(data)))
}

// putFrom stores content, unless the store holds it whole. Objects are not synced,
// which would triple the cost of a cell; one that a power cut damaged is written again.
func (s *Store) putFrom(content io.ReaderAt, size int64) (objectID, error) {
	sum := sha256.New()
	if _, err := io.CopyN(sum, io.NewSectionReader(content, 0, size), size); err != nil {
		return "", err
	}
	id := idFrom(sum)
	if s.check(id) == nil {
		return id, nil
	}
	return id, disk.Stream(s.makeRoom(id), io.NewSectionReader(content, 0, size))
}

func (s *Store) copyObject(id objectID, from *Store) error {
	if s.check(id) == nil {
		return nil
	}
	object, err := from.open(id)
	if err != nil {
		return err
	}
	defer object.Close()
	return disk.Stream(s.makeRoom(id), object)
}

// makeRoom returns an object's path, with nothing in the way of writing it. The write reports what still is.
func (s *Store) makeRoom(id objectID) string {
	path := s.objectPath(id)
	if folder := filepath.Dir(path); os.MkdirAll(folder, 0o755) != nil {
		_ = os.Remove(folder)
		_ = os.Mkdir(folder, 0o755)
	}
	removeIfFolder(path)
	return path
}

func putJSON[T any](s *Store, value T) (objectID, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	return s.putFrom(bytes.NewReader(data), int64(len(data)))
}

func getJSON[T any](s *Store, id objectID) (T, error) {
	var value T
	data, err := s.get(id)
	if err != nil {
		return value, err
	}
	err = json.Unmarshal([]byte(data), &value)
	return value, err
}
