package sweep

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// shadowWarnings names each copy of the skill that a runtime would find in the workspace of
// one of the run's scenarios. A run of the preflight alone looks at every scenario.
func (s *Sweep) shadowWarnings(folders []string) (warnings []string) {
	planned := s.Header.Plan.Scenarios
	holders := map[string][]string{}
	for _, scenario := range s.bench.Suite.Scenarios {
		if len(planned) > 0 && !slices.Contains(planned, scenario.ID) {
			continue
		}
		for _, found := range copiesOfSkill(scenario.Start.Tree, folders, s.skill.Name) {
			holders[found] = append(holders[found], scenario.ID)
		}
	}
	for _, found := range slices.Sorted(maps.Keys(holders)) {
		ids := holders[found]
		const format = "%s, in the workspace of %s (%s), may shadow the skill under test and be loaded in its place; " +
			"take it out of the fixture"
		warnings = append(warnings, fmt.Sprintf(format, found, figure.Count(len(ids), "scenario"), strings.Join(ids, ", ")))
	}
	return warnings
}

// copiesOfSkill lists the skills and commands that have a name, in the given folders of the project or of any part of it.
func copiesOfSkill(workspace tree.Tree, folders []string, name string) (paths []string) {
	folders = withLinkTargets(workspace, folders)
	for _, file := range workspace.Files() {
		isFound := slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains("/"+file.Path, "/"+folder+"/") })
		if isFound && hasName(file, name) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// withLinkTargets adds where the folders lead, as when .claude/skills is a link to .agents/skills.
func withLinkTargets(workspace tree.Tree, folders []string) []string {
	all := slices.Clone(folders)
	for _, file := range workspace.Files() {
		for _, folder := range folders {
			if rest, ok := strings.CutPrefix(folder+"/", file.Path+"/"); ok && file.Kind == tree.Link {
				all = append(all, path.Join(path.Dir(file.Path), file.Data, rest))
			}
		}
	}
	return all
}

// hasName reports whether a program may list a file under a name. Some go by a skill's folder, and some by its frontmatter.
func hasName(file tree.File, name string) bool {
	base, folder := path.Base(file.Path), path.Base(path.Dir(file.Path))
	switch {
	case strings.EqualFold(base, "SKILL.md"):
		return folder == name || artifact.Parse(file.Path, file.Data).Frontmatter.Field("name").Value == name
	case file.Kind == tree.Link && base == name:
		return true
	}
	return base == name+".md" && strings.HasPrefix(folder, "command")
}
