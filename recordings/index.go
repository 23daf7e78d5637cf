package recordings

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

const (
	// indexName is a file in the runs folder: a line with a checksum, and then JSON.
	indexName = ".index"
	// settleTime is more than a tick of the clock that dates files. A file
	// younger than this could change again and keep its date, so it is not indexed.
	settleTime = 100 * time.Millisecond
)

type indexEntry[T any] struct {
	Fingerprint string `json:"fingerprint"`
	Value       T      `json:"value"`
}

// Indexed returns summarize's value for each run, and calls it, in parallel, only for the runs
// whose plan or cells have changed since. A store has one index, so a program has one such function.
// The index is a cache: one that is missing, damaged or unwritable only costs time.
func Indexed[T any](s *Store, ids []string, summarize func(id string) (value T, cacheable bool)) []T {
	basis := s.indexBasis()
	index := readIndex[T](s, basis)
	entries := make([]indexEntry[T], len(ids))
	workers := runtime.GOMAXPROCS(0)
	var all sync.WaitGroup
	for first := range workers {
		all.Go(func() {
			for i := first; i < len(ids); i += workers {
				entries[i] = index[ids[i]].refreshed(s, ids[i], summarize)
			}
		})
	}
	all.Wait()

	values := make([]T, len(ids))
	changed := false
	for i, entry := range entries {
		values[i] = entry.Value
		if entry.Fingerprint != "" && entry.Fingerprint != index[ids[i]].Fingerprint {
			index[ids[i]] = entry
			changed = true
		}
	}
	if changed && basis != "" {
		writeIndex(s, basis, index)
	}
	return values
}

func (e indexEntry[T]) refreshed(s *Store, id string, summarize func(string) (T, bool)) indexEntry[T] {
	// The fingerprint comes first, so that a change during the reading is noticed next time.
	fingerprint := s.fingerprint(id)
	if fingerprint != "" && fingerprint == e.Fingerprint {
		return e
	}
	value, cacheable := summarize(id)
	if !cacheable {
		fingerprint = ""
	}
	return indexEntry[T]{fingerprint, value}
}

// fingerprint covers the names, sizes and dates of a run's plan, cells, judgements and labels. It is "" if they cannot be relied on.
func (s *Store) fingerprint(id string) string {
	plan, err := os.Lstat(s.runFile(id))
	if err != nil {
		return ""
	}
	files := []fs.FileInfo{plan}
	for _, folder := range append(attemptDirs(), judgementsDir, labelsDir) {
		more, err := statAll(filepath.Join(s.runDir(id), folder))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return ""
		}
		files = append(files, more...)
	}
	return fingerprintOf(files)
}

func fingerprintOf(files []fs.FileInfo) string {
	settled := time.Now().Add(-settleTime)
	data := make([]byte, 0, 1024)
	for _, file := range files {
		if !file.Mode().IsRegular() || changeTime(file).After(settled) {
			return ""
		}
		data = append(data, file.Name()...)
		data = binary.AppendVarint(data, file.Size())
		data = binary.AppendVarint(data, changeTime(file).UnixNano())
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// statAll is quicker than a Stat of each path.
func statAll(dir string) ([]fs.FileInfo, error) {
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_NONBLOCK, 0) // the flag saves four system calls
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdir(0)
}

// indexBasis covers what every summary depends on: the rulings, and the running program,
// since another build may summarize a run differently. It is "" if the rulings cannot be relied on.
func (s *Store) indexBasis() string {
	rulings, err := statAll(filepath.Join(s.dir, rulingsDir))
	basis := fingerprintOf(rulings)
	if basis == "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	program, _ := os.Executable()
	if info, err := os.Stat(program); err == nil {
		program = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	return basis + program
}

func indexChecksum(basis, body string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(basis+body)))
}

func readIndex[T any](s *Store, basis string) map[string]indexEntry[T] {
	data, _ := disk.Read(filepath.Join(s.runsDir(), indexName), 256*disk.MiB)
	checksum, body, _ := strings.Cut(data, "\n")
	var index map[string]indexEntry[T]
	if checksum != indexChecksum(basis, body) || json.Unmarshal([]byte(body), &index) != nil {
		return map[string]indexEntry[T]{}
	}
	return index
}

func writeIndex[T any](s *Store, basis string, index map[string]indexEntry[T]) {
	maps.DeleteFunc(index, func(id string, _ indexEntry[T]) bool { return !exists(s.runDir(id)) })
	if body, err := json.Marshal(index); err == nil {
		path := filepath.Join(s.runsDir(), indexName)
		removeIfFolder(path)
		_ = disk.Write(path, indexChecksum(basis, string(body))+"\n"+string(body), 0o644)
	}
}
