package htmlreport

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/recordings"
)

// reel is a film of some of the report's cells. Its files are named as in the data folder, and may be missing.
type reel struct {
	Title string
	// Whose says whose work it replays.
	Whose string
	// Videos are the same film in several formats.
	Videos                []string
	GIF, Poster, Captions string
	// Prefix goes before their names in the report, since reels of several folders have the same names.
	Prefix string
	dir    string
}

func (r reel) files() []string {
	all := append([]string{r.GIF, r.Poster, r.Captions}, r.Videos...)
	return slices.DeleteFunc(all, func(name string) bool { return name == "" })
}

func (r reel) isFilmed() bool { return r.GIF != "" || len(r.Videos) > 0 }

var (
	tapeName = lazy.MustCompile(`^record-[\w.-]+\.tape$`)
	// replayedFile matches the name of a cell's export in a tape.
	replayedFile = lazy.MustCompile(`record-[\w.-]+\.json`)
)

// reelFolders are where the reel command writes by default, and where the workbench puts the reels of the report's runs.
func (r *Report) reelFolders() []string {
	top := datadir.Reels(r.store.Dir())
	dirs := []string{top}
	for _, t := range r.trials.all {
		ofRun := filepath.Join(top, t.Recording.ID)
		for _, dir := range []string{ofRun, filepath.Join(ofRun, t.Cell.Runtime)} {
			if !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// findReels takes the filmed reels that replay the report's cells. It says why it leaves out any other.
func (r *Report) findReels() (reels []reel, leftOut []string) {
	for _, dir := range r.reelFolders() {
		entries, _ := os.ReadDir(dir) // most are not there
		for _, entry := range entries {
			name := strings.TrimSuffix(entry.Name(), ".tape")
			if !tapeName.MatchString(entry.Name()) || !filmsOf(dir, name, time.Time{}).isFilmed() {
				continue
			}
			found, err := r.readReel(dir, name)
			if err != nil {
				leftOut = append(leftOut, fmt.Sprintf("the reel %s is left out: %v", name, err))
				continue
			}
			found.Prefix = fmt.Sprintf("reel-%d-", len(reels)+1)
			reels = append(reels, found)
		}
	}
	return reels, leftOut
}

func (r *Report) readReel(dir, name string) (reel, error) {
	tape, err := disk.Read(filepath.Join(dir, name+".tape"), disk.MiB)
	if err != nil {
		return reel{}, err
	}
	sources := append(replayedFile.FindAllString(tape, -1), name+".tape")
	var written time.Time
	var shown []*trial
	for _, source := range sources {
		path := filepath.Join(dir, source)
		info, err := os.Stat(path)
		if err != nil {
			return reel{}, disk.PathError(path, err)
		}
		written = slices.MaxFunc([]time.Time{written, info.ModTime()}, time.Time.Compare)
		if filepath.Ext(source) != ".json" {
			continue
		}
		t, err := r.replayedTrial(path)
		if err != nil {
			return reel{}, err
		}
		if !slices.Contains(shown, t) {
			shown = append(shown, t)
		}
	}
	if len(shown) == 0 {
		return reel{}, errors.New("it replays no recorded cell")
	}
	found := filmsOf(dir, name, written)
	if !found.isFilmed() {
		return reel{}, errors.New("its tape was written again after it was filmed")
	}
	return r.describe(found, shown), nil
}

// replayedTrial finds the trial whose work an export holds.
func (r *Report) replayedTrial(path string) (*trial, error) {
	export, err := recordings.ReadExport(path)
	if err != nil {
		return nil, err
	}
	pair := recordings.Pair{Scenario: export.Scenario, Runtime: export.Runtime}
	for _, t := range r.trials.bySquare[square{pair, export.Arm}] {
		if t.Recording.ID != export.Run {
			continue
		}
		work, err := r.store.WorkWithoutTranscript(t.Cell)
		if err == nil && work.End.Hash() == export.End.Hash() && strings.ToValidUTF8(work.Reply, "\uFFFD") == export.Reply {
			return t, nil
		}
	}
	if export.Run == "" {
		return nil, errors.New("it replays a prepared answer; film it again with --run")
	}
	return nil, fmt.Errorf("it shows work by %s that is not in this report (from run %s)", export.Runtime, export.Run)
}

// filmsOf finds a reel's files, less those that were filmed before a time: they show what an earlier tape replayed.
func filmsOf(dir, name string, since time.Time) reel {
	find := func(extension string) string {
		info, err := os.Stat(filepath.Join(dir, name+extension))
		if err != nil || info.ModTime().Before(since) {
			return ""
		}
		return name + extension
	}
	found := reel{dir: dir, Poster: find(".png"), Captions: find(".vtt")}
	found.Videos = reel{Videos: []string{find(".webm"), find(".mp4")}}.files()
	if len(found.Videos) == 0 {
		return reel{dir: dir, GIF: find(".gif")}
	}
	return found
}

func (r *Report) describe(found reel, shown []*trial) reel {
	var labels []string
	for _, t := range shown {
		labels = append(labels, r.scenarioLabel(t.Cell.Scenario))
	}
	first := shown[0]
	found.Title = strings.Join(labels, ", ")
	found.Whose = fmt.Sprintf("A replay of %s in run %s", first.Cell.Runtime, first.Recording.ID)
	if first.Cell.Arm == recordings.WithoutSkill {
		found.Whose += ", without the skill"
	}
	if why := caveat(first.Cell.Source); why != "" {
		found.Whose += ": " + why
	}
	return found
}
