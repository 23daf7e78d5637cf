package recordings

import (
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// labelsDir holds the labels that a run was given after it began. The last one counts.
const labelsDir = "labels"

type labelFile struct {
	Text string `json:"text"`
}

func (labelFile) complete() bool { return true }

// CleanLabel puts a label on one line of at most 200 characters.
func CleanLabel(text string) string { return printable.Clip(text, 200) }

// SetLabel gives the run another label; an empty one removes it.
func (r *Recording) SetLabel(text string) error {
	return appendToSeries(r.store, filepath.Join(r.dir, labelsDir), "label", labelFile{CleanLabel(text)})
}

// readLabel keeps the run's first label where the later ones cannot be read, since a label decides nothing.
func (r *Recording) readLabel() {
	if labels, _ := readSeries[labelFile](filepath.Join(r.dir, labelsDir), "label"); len(labels) > 0 {
		r.Label = labels[len(labels)-1].Text
	}
}
