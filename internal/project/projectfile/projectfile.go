// Package projectfile reads the optional files in which a project keeps its settings.
// A missing file reads as an empty one.
package projectfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Text returns a file's decoded text. For a file in another encoding it returns an error too.
func Text(root, name string) (string, error) {
	data, err := disk.Read(filepath.Join(root, name), yamlfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if line := textfile.Undecodable(data); line > 0 {
		err = fmt.Errorf("%s:%d: %s", name, line, textfile.OtherEncoding)
	}
	return textfile.Decode(data), err
}

// TOMLKeys returns the sorted keys of a top-level table of a TOML file.
func TOMLKeys(root, name, table string) ([]string, error) {
	text, err := Text(root, name)
	if err != nil {
		return nil, err
	}
	var document map[string]any
	err = toml.Unmarshal([]byte(text), &document)
	if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := invalid.Position()
		name = fmt.Sprint(name, ":", line)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	entries, _ := document[table].(map[string]any)
	return slices.Sorted(maps.Keys(entries)), nil
}

// NPMScripts returns the scripts of the package.json in dir. A malformed file has none, since npm would run none.
func NPMScripts(dir string) map[string]string {
	var manifest struct{ Scripts map[string]string }
	text, _ := Text(dir, "package.json")
	_ = json.Unmarshal([]byte(text), &manifest)
	return manifest.Scripts
}
