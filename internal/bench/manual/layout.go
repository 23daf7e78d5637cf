package manual

import (
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Layout says where in a workspace a runtime finds a skill.
type Layout struct {
	// Folders move the parts of a checkout there. The first holds SKILL.md.
	Folders []struct {
		// From is empty for the checkout's top.
		From string `yaml:"from"`
		To   string `yaml:"to"`
		// Only, unless empty, selects among the files of From.
		Only tree.Globs `yaml:"only"`
	} `yaml:"folders"`
	// Instructions are a file that leads the runtime to the skill.
	Instructions struct {
		Path string `yaml:"path"`
		Text string `yaml:"text"`
	} `yaml:"instructions"`
}

// isHELIX reports whether the skill is HELIX, the only one that is known to have install guides and an installer.
func isHELIX(spec skill.Spec) bool { return spec.Name == "helix" }

func (r Runtime) layout(spec skill.Spec) Layout {
	if isHELIX(spec) {
		return r.HELIX
	}
	return r.OtherSkill
}

// Equipment returns the files that are added to a scenario's start tree: the skill where the runtime finds it, and the stamp.
func (r Runtime) Equipment(scenario *scenarios.Scenario, of *skill.Skill) tree.Tree {
	return r.layout(of.Spec).install(of).With(StampOf(scenario, of).file())
}

func (l Layout) install(of *skill.Skill) (files tree.Tree) {
	for _, folder := range l.Folders {
		part := of.Tree
		if folder.From != "" {
			part = part.Under(withSkillName(folder.From, of.Spec))
		}
		if len(folder.Only) > 0 {
			part = part.Only(folder.Only)
		}
		files = files.With(part.Into(withSkillName(folder.To, of.Spec)).Files()...)
	}
	if l.Instructions.Path == "" {
		return files
	}
	if own, brought := of.Tree.Get(l.Instructions.Path); brought {
		return files.With(own)
	}
	return files.With(tree.Text(l.Instructions.Path, withSkillName(l.Instructions.Text, of.Spec)))
}

func withSkillName(text string, spec skill.Spec) string {
	return strings.ReplaceAll(text, "{{skill}}", spec.Name)
}

// entry is where SKILL.md is installed.
func (l Layout) entry(spec skill.Spec) string {
	return path.Join(withSkillName(l.Folders[0].To, spec), "SKILL.md")
}

// pathsIn lists the layout's paths if a workspace holds its SKILL.md, or a link to the skill's folder.
func (l Layout) pathsIn(workspace tree.Tree, spec skill.Spec) (paths tree.Globs) {
	copied, linked := holds(workspace, l.entry(spec)), holds(workspace, path.Dir(l.entry(spec)))
	if !copied && !linked {
		return nil
	}
	for _, folder := range l.Folders {
		paths = append(paths, withSkillName(folder.To, spec))
	}
	if l.Instructions.Path != "" {
		paths = append(paths, l.Instructions.Path)
	}
	return paths
}

// WithoutEquipment is a person's workspace without the stamp and the skill, whether
// staged or copied in by hand in any layout. Folders with names as plain as "library"
// are the skill's only where its SKILL.md is installed beside them.
func WithoutEquipment(end, start tree.Tree, spec skill.Spec) tree.Tree {
	equipment := tree.Globs{stampFile}
	for _, r := range Runtimes() {
		equipment = slices.Concat(equipment, r.HELIX.pathsIn(end, spec), r.OtherSkill.pathsIn(end, spec))
	}
	staged := slices.DeleteFunc(end.Files(), func(file tree.File) bool { return !holds(start, file.Path) })
	return end.Ignoring(equipment).With(staged...)
}
