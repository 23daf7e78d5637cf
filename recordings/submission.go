package recordings

import (
	"github.com/helix-bench/helix-bench/internal/agent/skill"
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

// Same reports whether two videos have the same content.
func (v Video) Same(other Video) bool { return v.Object == other.Object }

// Video returns the cell's screen recording, or nil.
func (c Cell) Video() *Video {
	if c.Submission == nil {
		return nil
	}
	return c.Submission.Video
}
