// Package manual describes the runtimes that a person drives: how the skill
// gets into them, the procedure to follow, and how to recognise the result.
package manual

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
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
	// Uploads is set where the work is done elsewhere: the start files go there as a zip, and come back as one.
	Uploads bool `yaml:"uploads"`
	// TakesEnv is set where a person can start the runtime with a scenario's variables.
	TakesEnv bool     `yaml:"takes_env"`
	Needs    []string `yaml:"needs"`
	// NeedsForHELIX are the prerequisites of the steps that use HELIX's own scripts.
	NeedsForHELIX []string `yaml:"needs_for_helix"`
	HELIX         Layout   `yaml:"helix"`
	OtherSkill    Layout   `yaml:"other_skill"`
	Steps         []Step   `yaml:"steps"`
	// TurnSteps come before the last reply is saved, once for each earlier turn of a conversation.
	TurnSteps []Step `yaml:"turn_steps"`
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

func (s Stamp) file() tree.File {
	data, _ := json.MarshalIndent(s, "", "  ") // strings always encode
	return tree.Text(stampFile, string(data)+"\n")
}

// IsOutdated reports whether a folder was staged for other inputs, or with another version of the skill.
func IsOutdated(dir string, scenario *scenarios.Scenario, of *skill.Skill) bool {
	stamp, err := readStamp(peek(os.DirFS(dir), []string{stampFile}))
	if stamp == nil {
		return err != nil
	}
	return stamp.Task != task(scenario) || stamp.Skill.Hash != of.Version.Hash
}

func task(scenario *scenarios.Scenario) string {
	further := slices.Concat(scenario.Conversation, []string{scenario.Cwd}, scenario.Env)
	return digest(scenario.Start.Tree.Hash() + scenario.Prompt() + strings.Join(further, "\n"))
}

// digest ignores the encoding, line ends and white space.
func digest(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(printable.Squeeze(textfile.Decode(text)))))
}
