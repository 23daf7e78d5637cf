package config

import (
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
)

// Lint sets up the checks on a real HELIX project.
type Lint struct {
	Disable []LintExemption `yaml:"disable"`
}

// LintExemption turns rules off at some paths. Without rules it holds for all of them, and without paths everywhere.
type LintExemption struct {
	Rules yamlfile.Strings `yaml:"rules"`
	Paths yamlfile.Strings `yaml:"paths"`
}

// LoadLint reads the file at path. With no path it takes the nearest file with a lint section, from the
// folder that is to be checked up to its repository's root. Finding nothing is no error.
func LoadLint(path, dir string) (Config, error) {
	if path != "" {
		return Load(path)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Config{}, err
	}
	top, _ := gitrepo.Top(dir)
	for {
		path = filepath.Join(dir, FileName)
		if _, err := os.Lstat(path); err == nil {
			config, err := Load(path)
			section, _ := yamlfile.Lookup(config.file.Root, "lint")
			if err != nil || section != nil {
				return config, err
			}
		}
		if dir == top || dir == filepath.Dir(dir) {
			return Config{}, nil
		}
		dir = filepath.Dir(dir)
	}
}
