package manual

import (
	"archive/zip"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

// UploadOf names the zip of a workspace's start files, which lies beside the workspace.
func UploadOf(dir string) string {
	dir = filepath.Clean(dir)
	if name := filepath.Base(dir); name == "." || name == ".." {
		dir, _ = filepath.Abs(dir)
	}
	return dir + "-start.zip"
}

// WriteUpload packs a scenario's start files and its stamp, without git's files and the skill.
func WriteUpload(path string, scenario *scenarios.Scenario, of *skill.Skill) error {
	modes := map[tree.Kind]fs.FileMode{tree.Regular: 0o644, tree.Executable: 0o755, tree.Link: fs.ModeSymlink | 0o777}
	var data strings.Builder
	archive := zip.NewWriter(&data)
	for _, file := range scenario.Start.Tree.With(StampOf(scenario, of).file()).Files() {
		header := &zip.FileHeader{Name: file.Path, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(modes[file.Kind])
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = io.WriteString(entry, file.Data)
		}
		if err != nil {
			return disk.PathError(path, err)
		}
	}
	if err := archive.Close(); err != nil {
		return disk.PathError(path, err)
	}
	return disk.Write(path, data.String(), 0o644)
}
