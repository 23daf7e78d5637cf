package manual

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Progress is how far a person has come with a procedure. It is not
// evidence, so unlike a run's files it is overwritten.
type Progress struct {
	Format int `json:"format"`
	// Done holds the ids of the steps that are ticked.
	Done []string `json:"done"`
	// Dir is the workspace, as an absolute path, or empty before one is chosen.
	Dir string `json:"dir"`
}

// ReadProgress gives no progress for a file that is not there.
func ReadProgress(file string) (progress Progress, err error) {
	data, err := disk.Read(file, disk.MiB)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return progress, nil
	case err != nil:
		return progress, err
	}
	err = json.Unmarshal([]byte(data), &progress)
	switch {
	case err != nil:
		return Progress{}, fmt.Errorf("%s: damaged: %w", file, err)
	case progress.Format > progressFormat:
		return Progress{}, fmt.Errorf("%s: has format %d; upgrade helix-bench", file, progress.Format)
	case progress.Format < 1:
		return Progress{}, fmt.Errorf("%s: damaged: it names no format", file)
	}
	return progress, nil
}

// Write replaces the file whole or not at all.
func (p Progress) Write(file string) error {
	p.Format = progressFormat
	data, _ := json.MarshalIndent(p, "", "  ") // strings always encode
	if tree.IsFolder(file) == nil {
		tree.Remove(file)
	}
	return disk.Write(file, string(data)+"\n", 0o644)
}
