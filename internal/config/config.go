// Package config reads helix-bench.yaml.
package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
)

// FileName is the name under which the configuration is looked for.
const FileName = "helix-bench.yaml"

// Config is the configuration, with every path in it made absolute.
type Config struct {
	// Skill is a checkout of the skill under test.
	Skill string `yaml:"skill"`
	// Suite is a suite's folder, or the name of a built-in suite, in place of the default one.
	Suite     string                    `yaml:"suite"`
	Runtimes  map[string]agent.Settings `yaml:"runtimes"`
	KnownGaps KnownGaps                 `yaml:"known_gaps"`
	Release   Release                   `yaml:"release"`
	QA        QA                        `yaml:"qa"`
	TDD       TDD                       `yaml:"tdd"`
	Lint      Lint                      `yaml:"lint"`

	file yamlfile.File
}

// KnownGaps changes the suite's list of known gaps.
type KnownGaps struct {
	Add []agent.Gap `yaml:"add"`
	// Lift names, by tag, the suite's gaps that no longer excuse a failure.
	Lift []string `yaml:"lift"`
}

// Release is what a release requires.
type Release struct {
	Runtimes  []string `yaml:"runtimes"`
	Scenarios []string `yaml:"scenarios"`
	// MinPassRate and Signoffs are for a candidate. Signoffs is "sample" or "all".
	MinPassRate *float64 `yaml:"min_pass_rate"`
	Signoffs    string   `yaml:"signoffs"`
}

// Load reads the file at path. With no path it looks from the current folder
// up to the repository's root, and finding nothing is no error.
func Load(path string) (Config, error) {
	var config Config
	if path == "" {
		path = find()
	}
	if path == "" {
		return config, nil
	}
	file, err := yamlfile.Read(path)
	if err != nil {
		return config, err
	}
	if err := file.Decode(&config); err != nil {
		return config, err
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	config.file = file
	config.resolvePaths(dir)
	if err != nil {
		return config, err
	}
	return config, config.CheckTDD()
}

// Path is the file that was read, or "" when there was none.
func (c Config) Path() string { return c.file.Path }

// At adds to an error the file and line of the value at a path of keys.
func (c Config) At(err error, steps ...string) error { return c.file.At(err, steps...) }

// find returns a path relative to the current folder, so that messages stay short.
func find() string {
	dir, err := os.Getwd()
	if err != nil {
		return ""
	}
	top, inRepository := gitrepo.Top(dir)
	path := FileName
	for {
		if _, err := os.Lstat(path); err == nil {
			return path
		}
		if !inRepository || dir == top {
			return ""
		}
		path = filepath.Join("..", path)
		dir = filepath.Dir(dir)
	}
}

func (c *Config) resolvePaths(dir string) {
	c.Skill = Resolve(dir, c.Skill)
	// A bare name that no folder has may be that of a built-in suite.
	if _, err := os.Stat(Resolve(dir, c.Suite)); err == nil || filepath.Base(c.Suite) != c.Suite {
		c.Suite = Resolve(dir, c.Suite)
	}
	for name, settings := range c.Runtimes {
		settings.Script = Resolve(dir, settings.Script)
		settings.Program = resolveProgram(dir, settings.Program)
		for i, word := range settings.Command {
			if i == 0 {
				settings.Command[i] = resolveProgram(dir, word)
			} else {
				settings.Command[i] = resolveArgument(dir, word)
			}
		}
		c.Runtimes[name] = settings
	}
}

// Resolve reads a path that a person typed as relative to dir, with ~ for their home.
func Resolve(dir, path string) string {
	if rest, ok := strings.CutPrefix(path+"/", "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// resolveProgram leaves a bare name to be found on the PATH.
func resolveProgram(dir, program string) string {
	if filepath.Base(program) == program {
		return program
	}
	return Resolve(dir, program)
}

// resolveArgument serves commands such as [python3, ./agent.py]. A command
// starts in the workspace, so every other argument is left as it is.
func resolveArgument(dir, word string) string {
	if strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../") {
		if _, err := os.Stat(Resolve(dir, word)); err == nil && filepath.Clean(word) != "." {
			return Resolve(dir, word)
		}
	}
	return word
}

// Schema describes helix-bench.yaml.
func Schema() yamlfile.Schema {
	return yamlfile.SchemaOf(reflect.TypeFor[Config](), "helix-bench configuration")
}
