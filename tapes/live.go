package tapes

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

// A live tape holds neither a path of this machine nor the consent to spend
// tokens. Both reach it through the environment of whoever films it.
const (
	skillVariable   = "HELIX_BENCH_SKILL"
	configVariable  = "HELIX_BENCH_CONFIG"
	dataVariable    = "HELIX_BENCH_DATA"
	consentVariable = "TEST_FUNCTIONAL"
)

func (s *Set) usesSkill() bool { return s.Live.Header.Skill != nil || len(s.Live.LacksSkill()) > 0 }

func (s *Set) usesConfig() bool {
	_, configured := s.bench.Config.Runtimes[s.runtime.Name]
	return configured
}

// LiveNeeds says what plain vhs needs in its environment to film a live tape.
func (s *Set) LiveNeeds() string {
	var needs []string
	if s.usesSkill() {
		needs = append(needs, skillVariable+" to a checkout of the skill")
	}
	if s.usesConfig() {
		needs = append(needs, configVariable+" to the absolute path of the configuration")
	}
	if len(s.Live.Paid()) > 0 {
		needs = append(needs, consentVariable+"=1 to agree to spend tokens")
	}
	text := "Filming runs " + s.runtime.Name
	if len(needs) > 0 {
		text += ": set " + strings.Join(needs, ", and ")
	}
	return text + "."
}

// liveCommand runs the scenarios and, if all could be judged, presents that run.
// The run is kept beside the tape unless the environment names a data folder.
func (s *Set) liveCommand(board scenarios.Storyboard) string {
	arguments := " " + Words(board.Scenarios()...) + " --runtime " + Words(s.runtime.Name) + suiteFlag(s.bench.Suite, suiteFolder)
	config := os.DevNull
	if s.usesConfig() {
		config = `"${` + configVariable + `:?set it to the absolute path of the configuration}"`
	}
	run := "helix-bench run" + arguments + " --config " + config
	if s.usesSkill() {
		run += ` --skill "${` + skillVariable + `:?set it to a checkout of the skill}"`
	}
	if s.request.Rehearse {
		run += " --rehearse"
	}
	show := "helix-bench present" + arguments + " --run latest"
	if len(board.Files) > 0 {
		show += " --storyboard " + Words(board.Name)
	}
	return fmt.Sprintf(`export %s="${%[1]s:-.helix-bench}"; %s; [ $? -le 1 ] && %s`, dataVariable, run, show)
}

// livePaths sets the variables that LiveNeeds asks for to this machine's paths.
func (s *Set) livePaths() (env []string, _ error) {
	paths := map[string]string{dataVariable: s.bench.Store.Dir()}
	if skill := s.Live.Header.Skill; skill != nil {
		paths[skillVariable] = skill.Dir
	}
	if path := s.bench.Config.Path(); path != "" && s.usesConfig() {
		paths[configVariable] = path
	}
	for name, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		env = append(env, name+"="+absolute)
	}
	return env, nil
}

// variable is the shell array that holds a named set of files in a live tape.
func variable(name string) string { return strings.ReplaceAll(name, "-", "_") + "_files" }

// Assignments is shell code that sets an array for each of a storyboard's sets
// of files. Live tapes from before `helix-bench present` evaluate it.
// An empty set holds the null device, so that no command waits for input.
func Assignments(suite *scenarios.Suite, board string, start, end tree.Tree) (string, error) {
	found, ok := storyboard(suite, board)
	if !ok {
		return "", fmt.Errorf("the suite has no storyboard %q", board)
	}
	var code strings.Builder
	for _, name := range slices.Sorted(maps.Keys(found.Files)) {
		paths := found.Files[name].Pick(suite.Terms.Catalog, start, end)
		if len(paths) == 0 {
			paths = []string{os.DevNull}
		}
		fmt.Fprintf(&code, "%s=(%s)\n", variable(name), Path(paths...))
	}
	return code.String(), nil
}
