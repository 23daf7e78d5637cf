package spotcheck

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

// Source lists the cells that can be read. It runs off the loop.
type Source func(context.Context, *bench.Bench) ([]release.Reading, error)

// ofRun lists what a release of the run counts, and then its other graded cells.
func ofRun(recording *recordings.Recording) Source {
	return func(_ context.Context, b *bench.Bench) ([]release.Reading, error) {
		check, err := release.Of(b, recording)
		if err != nil {
			return nil, err
		}
		decisions, err := recording.Decisions()
		readings := check.Readings
		for cell := range recording.Cells() {
			reading := release.Reading{Entry: recordings.Entry{Recording: recording, Cell: cell}}
			if signoff, signed := decisions.SignoffOf(cell); signed {
				reading.Signoff = &signoff
			}
			counts := slices.ContainsFunc(check.Readings, func(r release.Reading) bool { return r.Is(reading.Entry) })
			if !counts && cell.Status.Graded() && cell.Arm == recordings.WithSkill {
				readings = append(readings, reading)
			}
		}
		return readings, err
	}
}

// idOf tells one attempt from any other, in any run.
func idOf(r release.Reading) string {
	if r.Recording == nil {
		return ""
	}
	return fmt.Sprint(r.Recording.ID, " ", r.Cell.Key, "#", r.Cell.Attempt)
}

func isUnsigned(r release.Reading) bool { return r.Signoff == nil }

// cellWork is a cell's work as pages: each file that changed, and then the reply.
type cellWork struct {
	prompt, reply string
	changes       []tree.Change
}

func readWork(r release.Reading) (cellWork, error) {
	work, err := r.Recording.Store().WorkWithoutTranscript(r.Cell)
	messages := []string{work.Prompt}
	for i, message := range work.FurtherMessages() {
		messages = append(messages, fmt.Sprintf("Message %d: %s\n", i+2, message))
	}
	return cellWork{prompt: strings.Join(messages, "\n"), reply: work.Reply, changes: tree.Diff(work.Start, work.End)}, err
}

// sharingVideo names the other cells that have a reading's video.
func sharingVideo(r release.Reading, all []release.Reading) (others []string) {
	for _, other := range all {
		bothHaveOne := r.Cell.Video() != nil && other.Cell.Video() != nil
		if bothHaveOne && !other.Is(r.Entry) && other.Cell.Video().Same(*r.Cell.Video()) {
			others = append(others, other.Cell.String())
		}
	}
	return others
}

// copyVideo gives a video a name that a player knows, in a new temporary folder. The stored file has none.
func copyVideo(store *recordings.Store, video recordings.Video) (path string, err error) {
	stored, err := store.VideoPath(video)
	if err != nil {
		return "", err
	}
	file, err := os.Open(stored)
	if err != nil {
		return "", err
	}
	defer file.Close()
	dir, err := os.MkdirTemp("", "helix-bench-video-")
	if err != nil {
		return "", err
	}
	// The format is read from a run's file, and only a video's may choose the program.
	format := "mp4"
	if slices.Contains([]string{"mov", "webm"}, video.Format) {
		format = video.Format
	}
	path = filepath.Join(dir, "video."+format)
	if err := disk.Stream(path, file); err != nil {
		tree.Remove(dir)
		return "", err
	}
	return path, nil
}
