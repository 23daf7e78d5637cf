package lint

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Disabled is the rules that a configuration turns off. The zero value turns off none.
type Disabled struct {
	// dir is the folder of the configuration.
	dir        string
	exemptions []exemption
}

// exemption holds for every rule when it names none.
type exemption struct {
	rules []string
	paths tree.Globs
}

// ReadDisabled checks a configuration's lint.disable. Its errors have the file and line.
func ReadDisabled(settings config.Config) (Disabled, error) {
	dir, err := realPath(filepath.Dir(settings.Path()))
	if err != nil {
		return Disabled{}, err
	}
	disabled := Disabled{dir: dir}
	for i, entry := range settings.Lint.Disable {
		at := func(err error, steps ...string) error {
			return settings.At(err, append([]string{"lint", "disable", strconv.Itoa(i)}, steps...)...)
		}
		if len(entry.Rules) == 0 && len(entry.Paths) == 0 {
			return Disabled{}, at(errors.New("give the rules to turn off, the paths to leave alone, or both"))
		}
		for j, rule := range entry.Rules {
			if err := checkRuleName(rule); err != nil {
				return Disabled{}, at(err, "rules", strconv.Itoa(j))
			}
		}
		var paths tree.Globs
		for j, pattern := range entry.Paths {
			globs, err := globsOf(pattern)
			if err != nil {
				return Disabled{}, at(err, "paths", strconv.Itoa(j))
			}
			paths = append(paths, globs...)
		}
		if paths == nil {
			paths = tree.Globs{"**"}
		}
		disabled.exemptions = append(disabled.exemptions, exemption{rules: entry.Rules, paths: paths})
	}
	return disabled, nil
}

// globsOf makes a pattern that names a folder match all that is in it.
func globsOf(pattern string) (tree.Globs, error) {
	name, negated := strings.CutPrefix(pattern, "!")
	if name == "" || !fs.ValidPath(path.Clean(name)) {
		return nil, fmt.Errorf("%q must be a path within the project, such as docs/helix/04-build or docs/**/ADR-*.md", pattern)
	}
	globs := tree.Globs{path.Clean(name), path.Join(name, "**")}
	if negated {
		globs = tree.Globs{"!" + globs[0], "!" + globs[1]}
	}
	return globs, globs.Validate()
}

// drop removes the findings that are turned off. Patterns start at the configuration's
// folder or, where that does not hold the project, at the project's top.
func (d Disabled) drop(findings []Finding, p project) []Finding {
	prefix, err := filepath.Rel(d.dir, p.dir)
	if err != nil || !filepath.IsLocal(prefix) {
		prefix = "."
	}
	return slices.DeleteFunc(findings, func(finding Finding) bool {
		name := path.Join(filepath.ToSlash(prefix), finding.Path)
		return slices.ContainsFunc(d.exemptions, func(e exemption) bool {
			hasRule := len(e.rules) == 0 || slices.Contains(e.rules, string(finding.Rule))
			return hasRule && e.paths.Match(name)
		})
	})
}
