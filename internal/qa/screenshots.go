package qa

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/qa/bees"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// screenshotLife is how long a screenshot is kept when nothing cites it.
const screenshotLife = 7 * 24 * time.Hour

func (p *Project) screenshotDir() string { return filepath.Join(p.dataDir, "qa", "screenshots") }

// keepScreenshot names an image by its content, so that an issue's picture is never replaced.
func (p *Project) keepScreenshot(image []byte) (string, error) {
	path := filepath.Join(p.screenshotDir(), fmt.Sprintf("%.6x.png", sha256.Sum256(image)))
	if err := datadir.Make(p.dataDir); err != nil {
		return "", err
	}
	if err := disk.Write(path, string(image), 0o600); err != nil {
		return "", err
	}
	return append(p.inside(path), path)[0], nil
}

// pruneScreenshots deletes the old screenshots that neither an open issue nor a scenario's last result cites.
// If it cannot tell which those are, it deletes none.
func (p *Project) pruneScreenshots() {
	var old []string
	entries, _ := os.ReadDir(p.screenshotDir())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > screenshotLife {
			old = append(old, entry.Name())
		}
	}
	if len(old) == 0 {
		return
	}
	last, errLast := p.Last()
	texts, errIssues := bees.OpenBodies(p.Root)
	if errLast != nil || errIssues != nil {
		return
	}
	for _, scenario := range last.Scenarios {
		for _, step := range scenario.Steps {
			texts = append(texts, step.Screenshot)
		}
	}
	cited := strings.Join(texts, "\n")
	for _, name := range old {
		if filepath.Ext(name) == ".png" && !strings.Contains(cited, name) {
			_ = os.Remove(filepath.Join(p.screenshotDir(), name)) // the next run tries again
		}
	}
}
