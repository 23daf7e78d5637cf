// Package manual describes the runtimes that a person drives: how the skill
// gets into them, the procedure to follow, and how to recognise the result.
package manual

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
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
	CatalogGap string  `yaml:"catalog_gap"`
	StandsIn   StandIn `yaml:"stands_in"`
	// Result follows the workspace's name in that of what is handed in. It is empty when the work is done in place.
	Result string   `yaml:"result"`
	Needs  []string `yaml:"needs"`
	// NeedsForHELIX are the prerequisites of the steps that use HELIX's own scripts.
	NeedsForHELIX []string `yaml:"needs_for_helix"`
	// Layout moves the folders of a checkout to where the runtime finds them. The first holds SKILL.md.
	Layout       []move       `yaml:"layout"`
	Instructions instructions `yaml:"instructions"`
	Steps        []stepSpec   `yaml:"steps"`
}

// StandIn lets a runtime's pass count for a program's, in the scenarios where
// the suite allows that program further turns.
type StandIn struct {
	For  string `yaml:"for"`
	Note string `yaml:"note"`
}

type move struct {
	From string `yaml:"from"`
	To   string `yaml:"to"`
}

// instructions are a file that leads the runtime to the skill.
type instructions struct {
	Path string `yaml:"path"`
	Text string `yaml:"text"`
}

// Runtimes returns the built-in manual runtimes.
func Runtimes() []Runtime {
	var data struct {
		Shared   []stepSpec `yaml:"shared"`
		Runtimes []Runtime  `yaml:"runtimes"`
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

// Find returns the runtime with a built-in name.
func Find(name string) (Runtime, bool) {
	all := Runtimes()
	if i := slices.IndexFunc(all, func(r Runtime) bool { return r.Name == name }); i >= 0 {
		return all[i], true
	}
	return Runtime{}, false
}

// Unknown is the error for a runtime that no person drives, or for none.
func Unknown(name string) error {
	var names []string
	for _, r := range Runtimes() {
		names = append(names, r.Name)
	}
	advice := "give --runtime " + strings.Join(names, " or ")
	if name == "" {
		return errors.New("name a manual runtime: " + advice)
	}
	return fmt.Errorf("%s is not a manual runtime; %s", name, advice)
}
