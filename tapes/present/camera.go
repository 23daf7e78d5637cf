package present

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// FolderVariable names the folder in which `reel` has VHS keep its temporary files.
const FolderVariable = "HELIX_BENCH_FILMING"

// TextFrame is the name of a picture that VHS has taken, numbered from 1.
const TextFrame = "frame-text-%05d.png"

// The files that a camera leaves in its folder.
const (
	shotsFile   = "shots.jsonl"
	failureFile = "failure.txt"
)

// Shot is the frame in which VHS caught a screen.
type Shot struct {
	Frame int `json:"frame"`
	Cue
}

// Camera keeps each screen in view until VHS has caught it, and no longer. A busy machine then takes more time over
// a reel, and gives the same one.
type Camera struct {
	Dir string

	// frames is VHS's folder, and taken the number of frames that are known to be in it.
	frames string
	taken  int
	// previous is the picture of the last shot.
	previous []byte
}

// shoot waits for a frame that was begun after the screen was drawn, is the same as the one before it, and is new.
func (c *Camera) shoot(ctx context.Context, cue Cue) error {
	// Two screens may look the same, though their text differs.
	const patience = 12
	if err := c.await(ctx, 1); err != nil {
		return err
	}
	for c.has(c.taken + 1) {
		c.taken++
	}
	first := c.taken + 2
	for frame := first; ; frame++ {
		if err := c.await(ctx, frame); err != nil {
			return err
		}
		before, _ := os.ReadFile(c.path(frame - 1))
		picture, _ := os.ReadFile(c.path(frame))
		steady := len(picture) > 0 && bytes.Equal(picture, before)
		if steady && (!bytes.Equal(picture, c.previous) || frame > first+patience) {
			c.previous = picture
			return c.record(Shot{frame, cue})
		}
	}
}

func (c *Camera) path(frame int) string {
	return filepath.Join(c.frames, fmt.Sprintf(TextFrame, frame))
}

func (c *Camera) has(frame int) bool {
	if c.frames == "" {
		found, _ := fs.Glob(os.DirFS(c.Dir), "*/"+fmt.Sprintf(TextFrame, 1))
		if len(found) == 0 {
			return false
		}
		c.frames = filepath.Join(c.Dir, filepath.Dir(found[0]))
	}
	info, err := os.Stat(c.path(frame))
	return err == nil && info.Size() > 0
}

func (c *Camera) await(ctx context.Context, frame int) error {
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, errors.New("VHS takes no frames; helix-bench is tested with VHS 0.10.0"))
	defer cancel()
	for !c.has(frame) {
		if sleep(ctx, 10*time.Millisecond) != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}

func (c *Camera) record(shot Shot) error {
	file, err := os.OpenFile(filepath.Join(c.Dir, shotsFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(shot), file.Close())
}

// Fail leaves the cause of a failure for `reel`, which sees only the screen.
func (c *Camera) Fail(cause error) {
	_ = os.WriteFile(filepath.Join(c.Dir, failureFile), []byte(cause.Error()), 0o600)
}

// Failure is what Fail was given, or nil.
func (c *Camera) Failure() error {
	if cause, err := os.ReadFile(filepath.Join(c.Dir, failureFile)); err == nil {
		return errors.New(string(cause))
	}
	return nil
}

// Shots are those that have been taken so far, by any process.
func (c *Camera) Shots() (shots []Shot) {
	data, _ := os.ReadFile(filepath.Join(c.Dir, shotsFile))
	for line := range strings.Lines(string(data)) {
		var shot Shot
		if json.Unmarshal([]byte(line), &shot) == nil {
			shots = append(shots, shot)
		}
	}
	return shots
}
