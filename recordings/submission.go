package recordings

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Submission holds the extra details of a cell that a person handed in.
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
func (s *Store) VideoPath(video Video) (string, error) {
	object, err := s.open(video.Object)
	if err != nil {
		return "", err
	}
	defer object.Close()
	if object.size != video.Bytes {
		return "", fmt.Errorf("%s: damaged: it holds %d bytes of %d", object.file.Name(), object.size, video.Bytes)
	}
	return object.file.Name(), nil
}

// CheckVideo reads a whole video, and returns an error that names its file if that is damaged.
func (s *Store) CheckVideo(video Video) error { return s.check(video.Object) }

func (s *Store) copyVideo(video Video, from *Store) error {
	object, err := from.open(video.Object)
	if err != nil {
		return err
	}
	defer object.Close()
	_, err = s.PutVideo(video.Name, video.Format, object)
	return err
}
