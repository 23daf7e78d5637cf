// Package manual describes the runtimes that a person drives: how the skill
// gets into them, the procedure to follow, and how to recognise the result.
package manual

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

//go:embed procedures.yaml
var procedures string

// Runtime is a built-in runtime that a person drives.
type Runtime struct {
	Name  string `yaml:"name"`
	Title string `yaml:"title"`
	// Mention, unless empty, goes before the skill's name to call it from a prompt.
	Mention string `yaml:"mention"`
	// CatalogGap tags the known gap, if there is one, that keeps it from reading templates.
	CatalogGap string `yaml:"catalog_gap"`
	// StandsIn lets its pass count for a program's, in the scenarios where the suite allows that program further turns.
	StandsIn struct {
		For  string `yaml:"for"`
		Note string `yaml:"note"`
	} `yaml:"stands_in"`
	// Result follows the workspace's name in that of what is handed in. It is empty when the work is done in place.
	Result string   `yaml:"result"`
	Needs  []string `yaml:"needs"`
	// NeedsForHELIX are the prerequisites of the steps that use HELIX's own scripts.
	NeedsForHELIX []string `yaml:"needs_for_helix"`
	// Layout moves the folders of a checkout to where the runtime finds them. The first holds SKILL.md.
	Layout []struct {
		From string `yaml:"from"`
		To   string `yaml:"to"`
	} `yaml:"layout"`
	// Instructions are a file that leads the runtime to the skill.
	Instructions struct {
		Path string `yaml:"path"`
		Text string `yaml:"text"`
	} `yaml:"instructions"`
	Steps []Step `yaml:"steps"`
}

// Runtimes returns the built-in manual runtimes.
func Runtimes() []Runtime {
	var data struct {
		Shared   []Step    `yaml:"shared"`
		Runtimes []Runtime `yaml:"runtimes"`
	}
	file, err := yamlfile.Parse("procedures.yaml", procedures)
	if err == nil {
		err = file.Decode(&data)
	}
	if err != nil {
		panic(err) // the file is embedded, and the tests read it
	}
	return data.Runtimes
}

// Find returns the built-in runtime base. Its error is about name, by which the user asked for it.
func Find(name, base string) (Runtime, error) {
	var names []string
	for _, r := range Runtimes() {
		if r.Name == base {
			return r, nil
		}
		names = append(names, r.Name)
	}
	advice := "give --runtime " + strings.Join(names, " or ")
	if name == "" {
		return Runtime{}, errors.New("name a manual runtime: " + advice)
	}
	return Runtime{}, fmt.Errorf("%s is not a manual runtime; %s", name, advice)
}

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
	return strings.ReplaceAll(text, "{{skill}}", spec.Name)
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
		copied, linked := holds(end, r.entry(spec)), holds(end, path.Dir(r.entry(spec)))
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
	staged := slices.DeleteFunc(end.Files(), func(file tree.File) bool { return !holds(start, file.Path) })
	return end.Ignoring(equipment).With(staged...)
}
