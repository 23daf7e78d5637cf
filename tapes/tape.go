package tapes

import (
	"image"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Format is a reel's kind of file.
type Format string

// The formats.
const (
	GIF  Format = "gif"
	MP4  Format = "mp4"
	WebM Format = "webm"
)

// Formats lists the names of the formats.
func Formats() []string { return []string{string(GIF), string(MP4), string(WebM)} }

func (f Format) validate() error {
	if !slices.Contains(Formats(), string(f)) {
		return suggest.Unknown("format", string(f), Formats())
	}
	return nil
}

// The names in a folder of tapes.
const (
	prefix      = "record-"
	suiteFolder = prefix + "suite"
	stillFolder = "stills"
)

// Tape is a storyboard made into a tape, with the files that it needs beside it.
type Tape struct {
	Name, Title string
	// Scenarios are the ids of those that it films.
	Scenarios []string
	Beats     []Beat
	// Text is the tape itself, and Video the name of the file that it films into.
	Text, Video string

	beside tree.Tree
	// size is the reel's, in pixels.
	size image.Point
	// path, unless empty, is the file that the tape was read from.
	path string
}

// Beat is one screen of a reel, as its tape films it.
type Beat struct {
	Caption string
	// Note says whose work is on the screen.
	Note string
	// Commands are those that are typed on the screen.
	Commands []string
	// Still is the path of its picture, relative to the tape.
	Still string
}

// File is the name of the tape's own file.
func (t Tape) File() string {
	if t.path != "" {
		return filepath.Base(t.path)
	}
	return prefix + t.Name + ".tape"
}

// Dir is the folder of a tape that Open read, and is empty for any other.
func (t Tape) Dir() string {
	if t.path == "" {
		return ""
	}
	return filepath.Dir(t.path)
}

// Files are the tape and all that it needs beside it.
func (t Tape) Files() tree.Tree { return t.beside.With(tree.Text(t.File(), t.Text)) }

// Write puts the tape's files in a folder, in place of any that it wrote before.
func (t Tape) Write(dir string) error {
	if t.beside.Under(suiteFolder).Len() > 0 {
		// A scenario that the suite has since lost must not stay in its copy.
		tree.Remove(filepath.Join(dir, suiteFolder))
	}
	return t.Files().Write(dir)
}

// Folder is where tapes and reels go when a user names no place: in the data
// folder, which it creates.
func Folder(b *bench.Bench) (string, error) {
	return datadir.Reels(b.Store.Dir()), datadir.Make(b.Store.Dir())
}
