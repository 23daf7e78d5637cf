// Package stamp notices that files have changed, by their sizes and dates. It reads none of them, holds
// none open, and works on any file system.
package stamp

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// interval is how often Wait looks.
const interval = time.Second

// Set is how some paths looked. Take it before reading them, so that no change is missed.
type Set map[string]look

// look is zero for a path that is missing.
type look struct {
	size, modified int64
	mode           fs.FileMode
}

func lookAt(path string) look {
	info, err := os.Stat(path)
	if err != nil {
		return look{}
	}
	return look{size: info.Size(), modified: info.ModTime().UnixNano(), mode: info.Mode()}
}

// Add takes paths, which need not exist.
func (s Set) Add(paths ...string) {
	for _, path := range paths {
		s[path] = lookAt(path)
	}
}

// AddAll takes a path with all that is below it, except .git. A folder's date tells of the files that come and go in it.
func (s Set) AddAll(top string) {
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		s.Add(path)
		return nil
	})
}

// Changed reports whether any path looks different now.
func (s Set) Changed() bool {
	for path, was := range s {
		if lookAt(path) != was {
			return true
		}
	}
	return false
}

// Wait returns true once a path has changed, or false when ctx ends.
func (s Set) Wait(ctx context.Context) bool {
	for {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(interval):
		}
		if s.Changed() {
			return true
		}
	}
}
