package recordings

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// objectID is the SHA-256 of an object's content, in hexadecimal.
type objectID string

var wellFormedID = lazy.MustCompile(`^[0-9a-f]{64}$`)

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

func (s *Store) read(id objectID, use func(*objectReader) error) error {
	if !wellFormedID.MatchString(string(id)) {
		return fmt.Errorf("damaged: %q names no object", id)
	}
	path := s.objectPath(id)
	info, err := os.Stat(path)
	if err != nil {
		return disk.PathError(path, err)
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s: damaged: it is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return disk.PathError(path, err)
	}
	defer file.Close()
	return use(&objectReader{file: file, size: info.Size(), id: id, sum: sha256.New()})
}

func (o *objectReader) Read(data []byte) (int, error) {
	n, err := o.file.Read(data)
	o.sum.Write(data[:n])
	if errors.Is(err, io.EOF) && idFrom(o.sum) != o.id {
		err = fmt.Errorf("%s: damaged: its content does not match its name", o.file.Name())
	}
	return n, err
}

// check returns nil if the store holds an object whole.
func (s *Store) check(id objectID) error {
	return s.read(id, func(object *objectReader) error {
		_, err := io.Copy(io.Discard, object)
		return err
	})
}

func (s *Store) get(id objectID) (string, error) {
	var data strings.Builder
	err := s.read(id, func(object *objectReader) error {
		data.Grow(int(object.size))
		// The limit keeps the buffer small for a small object, and leaves room to reach the end.
		_, err := io.Copy(&data, io.LimitReader(object, object.size+1))
		return err
	})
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

func getJSON[T any](s *Store, id objectID) (value T, err error) {
	data, err := s.get(id)
	if err == nil {
		err = json.Unmarshal([]byte(data), &value)
	}
	return value, err
}

// PutVideo streams a video into the store. The caller holds a recording, so
// that no prune takes the video before a cell names it.
func (s *Store) PutVideo(name, format string, content io.Reader) (*Video, error) {
	// The object's name is known only once the content has been read.
	temp := filepath.Join(s.objectsDir(), tempPrefix+rand.Text())
	if err := disk.Stream(temp, content); err != nil {
		return nil, fmt.Errorf("cannot store the video %s: %w", name, err)
	}
	defer os.Remove(temp) //nolint:errcheck // it is gone already when all went well
	video := &Video{Name: name, Format: format}
	file, err := os.OpenFile(temp, os.O_RDWR, 0)
	if err != nil {
		return nil, datadir.WriteError(s.dir, err)
	}
	sum := sha256.New()
	video.Bytes, err = io.Copy(sum, file)
	video.Object = idFrom(sum)
	// Unlike other objects it is synced, since no one can make it again.
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(temp, s.makeRoom(video.Object))
	}
	if err != nil {
		return nil, datadir.WriteError(s.dir, err)
	}
	return video, nil
}

// VideoPath returns the file that holds a video, unless it is missing or has the wrong size.
func (s *Store) VideoPath(video Video) (path string, err error) {
	err = s.read(video.Object, func(object *objectReader) error {
		if object.size != video.Bytes {
			return fmt.Errorf("%s: damaged: it holds %d bytes of %d", object.file.Name(), object.size, video.Bytes)
		}
		path = object.file.Name()
		return nil
	})
	return path, err
}

// CheckVideo reads a whole video, and returns an error that names its file if that is damaged.
func (s *Store) CheckVideo(video Video) error { return s.check(video.Object) }
