package recordings

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Submission is what a cell that a person handed in holds beyond any other.
type Submission struct {
	By string `json:"by"`
	// Base is the built-in runtime that the cell's is or varies, since the plan may not name it.
	Base string `json:"base"`
	// Skill is nil when nothing says which version was used.
	Skill *skill.Version `json:"skill"`
	Video *Video         `json:"video"`
}

// Video is a screen recording in the store.
type Video struct {
	// Name is that of the file which was handed in.
	Name string `json:"name"`
	// Format is "mp4", "mov" or "webm".
	Format string   `json:"format"`
	Bytes  int64    `json:"bytes"`
	Object objectID `json:"object"`
}

// Video returns the cell's screen recording, or nil.
func (c Cell) Video() *Video {
	if c.Submission == nil {
		return nil
	}
	return c.Submission.Video
}

// GapOf is GapFor for a cell whose runtime may have been added to the plan.
func (r Run) GapOf(cell Cell) (agent.Gap, bool) {
	if cell.Submission != nil {
		r.Plan.Runtimes = []RuntimeInfo{{Name: cell.Runtime, Base: cell.Submission.Base}}
	}
	return r.GapFor(cell.Key)
}

// PutVideo streams a video into the store. The caller holds a recording, so
// that no prune takes the video before a cell names it.
func (s *Store) PutVideo(name, format string, content io.Reader) (*Video, error) {
	temp, err := writeTemp(s.objectsDir(), "", false)
	if err != nil {
		return nil, datadir.WriteError(s.dir, err)
	}
	defer os.Remove(temp) //nolint:errcheck // it is gone already when all went well
	video := &Video{Name: name, Format: format}
	if video.Object, video.Bytes, err = fill(temp, content); err != nil {
		return nil, fmt.Errorf("cannot store the video %s: %w", name, err)
	}
	path := s.objectPath(video.Object)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.Rename(temp, path)); err != nil {
		return nil, datadir.WriteError(s.dir, err)
	}
	return video, nil
}

// fill syncs the file, since no one can make a person's recording again.
func fill(path string, content io.Reader) (objectID, int64, error) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return "", 0, err
	}
	sum := sha256.New()
	size, err := io.Copy(io.MultiWriter(file, sum), content)
	return objectID(hex.EncodeToString(sum.Sum(nil))), size, errors.Join(err, file.Sync(), file.Close())
}

// VideoPath returns the file that holds a video, or says why it is no longer whole.
func (s *Store) VideoPath(video Video) (string, error) {
	if !wellFormedID.MatchString(string(video.Object)) {
		return "", fmt.Errorf("damaged: %q names no object", video.Object)
	}
	path := s.objectPath(video.Object)
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", disk.PathError(path, err)
	case info.Size() != video.Bytes:
		return "", fmt.Errorf("%s: damaged: it holds %d bytes of %d", path, info.Size(), video.Bytes)
	}
	return path, nil
}

// copyVideo brings a cell's video, if it has one, from another store.
func (s *Store) copyVideo(cell Cell, from *Store) error {
	video := cell.Video()
	if video == nil {
		return nil
	}
	path, err := from.VideoPath(*video)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return disk.PathError(path, err)
	}
	defer file.Close()
	copied, err := s.PutVideo(video.Name, video.Format, file)
	if err == nil && copied.Object != video.Object {
		err = fmt.Errorf("%s: damaged: its content does not match its name", path)
	}
	return err
}

// probed lists the plan's runtimes, and then those whose preflight was handed in beyond it.
func (r *Recording) probed() []string {
	names := r.Plan.RuntimeNames()
	entries, _ := os.ReadDir(filepath.Join(r.dir, preflightDir))
	for _, entry := range entries {
		if parts := strings.Split(entry.Name(), "+"); len(parts) == 5 {
			if name, _ := url.PathUnescape(parts[1]); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
