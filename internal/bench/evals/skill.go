package evals

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// chooseSkill takes the skill that was asked for, or the only one, or the one that the cases speak of most.
func (im *importer) chooseSkill(cases []*pluginCase, lists []string) (string, error) {
	known := slices.Sorted(maps.Keys(im.source.skills))
	var owners []string
	for _, file := range lists {
		if owner := im.source.owner(file); owner != "" && !slices.Contains(owners, owner) {
			owners = append(owners, owner)
		}
	}
	switch {
	case im.SkillName != "" && len(known) > 0 && !slices.Contains(known, im.SkillName):
		return "", suggest.Unknown("skill", im.SkillName, known)
	case im.SkillName != "":
		return im.SkillName, nil
	case len(owners) > 1:
		return "", fmt.Errorf("%s: holds the cases of %d skills, and a suite tests one; give its folder, or one of these as --skill-name: %s",
			im.Path, len(owners), strings.Join(owners, ", "))
	case len(owners) == 1:
		return owners[0], nil
	case len(known) == 0:
		return im.source.guessName(lists), nil
	}
	mentions := map[string]int{}
	for _, c := range cases {
		for _, name := range c.skillsCalled(im.source) {
			mentions[name]++
		}
	}
	chosen := slices.MaxFunc(known, func(a, b string) int { return mentions[a] - mentions[b] })
	if len(known) > 1 {
		im.note(at(im.source.skills[chosen], skillFile), Changed,
			"a suite tests one skill, and this is taken of the plugin's %d; the others are installed too, and --skill-name chooses", len(known))
	}
	return chosen, nil
}

// owner names the skill that a list of cases is for, or is empty if that is not known.
func (s *source) owner(list string) string {
	for name, dir := range s.skills {
		if _, inside := within(dir, list); inside {
			return name
		}
	}
	if name := s.statedSkill(list); s.skills[name] != "" {
		return name
	}
	return ""
}

func (s *source) statedSkill(list string) string {
	file, _ := s.document(list)
	if name, _ := yamlfile.Lookup(file.Root, "skill_name"); name != nil && !yamlfile.IsNull(name) {
		return name.Value
	}
	return ""
}

// guessName names a skill whose SKILL.md is not there.
func (s *source) guessName(lists []string) string {
	names := []string{s.manifest.Name, folderName(s.root)}
	if folderName(s.root) == evalsFolder {
		names[1] = folderName(filepath.Join(s.root, ".."))
	}
	for _, list := range lists {
		names = slices.Insert(names, 0, s.statedSkill(list))
	}
	return slug(cmp.Or(names...))
}

// skillSpec keeps the cases, which hold their answers, from the agent.
func (im *importer) skillSpec() skill.Spec {
	spec := skill.Spec{Name: im.skill, Files: tree.Globs{"**", "!**/node_modules/**", "!evals/**", "!skills/*/evals/**"}}
	s := im.source
	top, prefix := s.root, ""
	switch {
	case s.skills[im.skill] == s.root && s.isInCheckout():
		top = filepath.Join(s.root, "..", "..")
	case s.skills[im.skill] == s.root:
		prefix = path.Dir(spec.Entry())
	}
	hidden := []string{s.evalDir(), im.Out}
	for _, imported := range im.scenarios {
		hidden = append(hidden, filepath.Join(s.root, imported.origin))
	}
	for _, name := range hidden {
		relative, inside := within(top, name)
		relative = path.Join(prefix, relative)
		holdsSkill := strings.HasPrefix(spec.Entry(), relative+"/") || relative == "."
		if inside && !holdsSkill && spec.Files.Match(relative+"/any") {
			spec.Files = append(spec.Files, "!"+tree.EscapeGlob(relative)+"/**")
		}
	}
	return spec
}

// noteSkill says when there is no skill to run the cases with.
func (im *importer) noteSkill(ctx context.Context, spec skill.Spec) {
	dir := im.source.skills[im.skill]
	if dir == "" {
		im.note(at(im.source.root), Changed, "no SKILL.md was found, so the skill is taken to be %q; --skill-name chooses", im.skill)
		return
	}
	if _, err := skill.Load(ctx, dir, spec); err != nil {
		im.note(at(dir, skillFile), Changed, "the skill does not load: %v", err)
	}
}
