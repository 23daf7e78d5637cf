package manual

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

// stampFile is written into a staged workspace, and comes back with it.
const stampFile = ".helix-bench-stage.json"

const stampFormat = 1

// Stamp says what a workspace was staged with.
type Stamp struct {
	Format int `json:"format"`
	// Task stands for the scenario, whose name would hint at the answer.
	Task  string        `json:"task"`
	Skill skill.Version `json:"skill"`
	// Text is the digest of SKILL.md.
	Text string `json:"skill_text"`
}

// StampOf is the stamp of a workspace that is staged now.
func StampOf(scenario *scenarios.Scenario, of *skill.Skill) Stamp {
	return Stamp{Format: stampFormat, Task: task(scenario), Skill: of.Version, Text: digest(of.Text())}
}

func task(scenario *scenarios.Scenario) string {
	return digest(scenario.Start.Tree.Hash() + scenario.Prompt())
}

// digest ignores the encoding, line ends and white space.
func digest(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(printable.Squeeze(textfile.Decode(text)))))
}

// Equipment returns the files that are added to a scenario's start tree: the skill where the runtime finds it, and the stamp.
func (r Runtime) Equipment(scenario *scenarios.Scenario, of *skill.Skill) tree.Tree {
	stamp, _ := json.MarshalIndent(StampOf(scenario, of), "", "  ") // strings always encode
	files := tree.New(tree.Text(stampFile, string(stamp)+"\n"))
	for _, m := range r.Layout {
		files = files.With(of.Tree.Under(withSkillName(m.From, of.Spec)).Into(withSkillName(m.To, of.Spec)).Files()...)
	}
	if own, brought := of.Tree.Get(r.Instructions.Path); brought {
		return files.With(own)
	}
	if r.Instructions.Path != "" {
		return files.With(tree.Text(r.Instructions.Path, withSkillName(r.Instructions.Text, of.Spec)))
	}
	return files
}

func withSkillName(text string, spec skill.Spec) string {
	return strings.ReplaceAll(text, "{{.Skill}}", spec.Name)
}

// entry is where SKILL.md is installed.
func (r Runtime) entry(spec skill.Spec) string {
	return path.Join(withSkillName(r.Layout[0].To, spec), "SKILL.md")
}

// WithoutEquipment is a person's workspace without the stamp and the skill, whether
// staged or copied in by hand. Folders with names as plain as "library"
// are the skill's only where its SKILL.md is installed beside them.
func WithoutEquipment(end, start tree.Tree, spec skill.Spec) tree.Tree {
	equipment := tree.Globs{stampFile}
	for _, r := range Runtimes() {
		_, copied := end.Get(r.entry(spec))
		_, linked := end.Get(path.Dir(r.entry(spec)))
		if !copied && !linked {
			continue
		}
		for _, m := range r.Layout {
			equipment = append(equipment, withSkillName(m.To, spec))
		}
		if r.Instructions.Path != "" {
			equipment = append(equipment, r.Instructions.Path)
		}
	}
	work := end.Ignoring(equipment)
	var staged []tree.File
	for _, file := range start.Files() {
		if now, kept := end.Get(file.Path); kept {
			staged = append(staged, now)
		}
	}
	return work.With(staged...)
}
