package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// File is the file that was read or, when there was none, the one that SaveSkill creates.
func (c Config) File() string { return cmp.Or(c.Path(), FileName) }

// SaveSkill sets skill to an absolute path in the file as it is now, and changes nothing else in it.
func (c Config) SaveSkill(dir string) error {
	path := c.File()
	data, err := disk.Read(path, yamlfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		data, err = "", nil
	}
	if err != nil {
		return err
	}
	if data, err = yamlfile.Set(path, data, "skill", relativeIfNear(path, dir)); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode()
	}
	if !mode.IsRegular() || mode&0o200 == 0 {
		return fmt.Errorf("%s: not a file that may be written", path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return disk.Write(path, data, mode)
}

// relativeIfNear writes a folder that is below the file's, or beside it, so that the two can move together.
func relativeIfNear(file, dir string) string {
	base, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return dir
	}
	relative, err := filepath.Rel(base, dir)
	relative = filepath.ToSlash(relative)
	if err != nil || strings.HasPrefix(relative, "../..") || Resolve(base, relative) != dir {
		return dir
	}
	return relative
}
