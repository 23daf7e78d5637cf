package tapes

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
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

// beginLive keeps the run beside the tape unless the environment names a data
// folder, and returns the flags that every command of the tape needs.
func (b *builder) beginLive() (flags string) {
	b.Prepare(fmt.Sprintf(`mkdir -p "${%s:=.helix-bench}" && export %[1]s="$(cd "$%[1]s" && pwd)"`, dataVariable))
	if b.set.usesSkill() {
		b.Prepare(fmt.Sprintf(`skill=$(cd "${%s:?set it to a checkout of the skill}" && pwd)`, skillVariable))
	}
	if b.set.usesConfig() {
		flags = fmt.Sprintf(` --config "${%s:?set it to the absolute path of the configuration}"`, configVariable)
	}
	return flags
}

func (b *builder) liveTurn(c *recordedCell) string {
	command := "helix-bench run " + Words(c.scenario.Name, "--runtime", c.work.Runtime)
	if b.set.usesSkill() {
		command += ` --skill "$skill"`
	}
	if b.set.request.Rehearse {
		command += " --rehearse"
	}
	return command + " --verbose"
}

// liveCommand takes its files from variables. One that must succeed is skipped
// when the turn left no such file, so that a paid turn still gets its reel.
func liveCommand(step scenarios.Step) (command string) {
	if step.Run != "" {
		for _, name := range step.Needs() {
			command += `[ ! -f "$` + variable(name) + `" ] || `
		}
	}
	return command + step.Command(func(name string) string { return `"${` + variable(name) + `[@]}"` })
}

// collectLive brings what the run recorded into the workspace while filming is hidden.
func (b *builder) collectLive(c *recordedCell) {
	b.Hide()
	b.Prepare("helix-bench runs replay latest " + Words(c.scenario.Name, "--runtime", c.work.Runtime) + " --json > " + recordingFile)
	b.Prepare(c.replay("--into . > /dev/null"))
	b.Prepare(c.replay("--files-of " + Words(b.board.Name) + " > ../files.sh && . ../files.sh"))
}

// liveEnvironment is what LiveNeeds asks for, with this machine's paths.
func (s *Set) liveEnvironment(consent bool) (env []string, _ error) {
	paths := map[string]string{dataVariable: s.bench.Store.Dir()}
	if skill := s.Live.Header.Skill; skill != nil {
		paths[skillVariable] = skill.Dir
	}
	if path := s.bench.Config.Path(); path != "" && s.usesConfig() {
		paths[configVariable] = path
	}
	if consent {
		env = append(env, consentVariable+"=1")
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

func pick(catalog artifact.Catalog, choice scenarios.FileChoice, start, end tree.Tree) (paths []string) {
	project := artifact.NewProject(catalog, end)
	changed := map[string]tree.Op{}
	for _, change := range tree.Diff(start, end) {
		changed[change.Path] = change.Op
	}
	for _, file := range end.Files() {
		doc := project.ByPath(file.Path)
		typeFits := choice.Type == "" || doc != nil && doc.Is(choice.Type)
		pathFits := len(choice.Paths) == 0 || choice.Paths.Match(file.Path)
		changeFits := choice.Change == "" || choice.Change == changed[file.Path]
		if file.Readable() && typeFits && pathFits && changeFits {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// variable is the shell array that holds a named set of files in a live tape.
func variable(name string) string { return strings.ReplaceAll(name, "-", "_") + "_files" }

// Assignments is shell code that sets an array for each of a storyboard's sets
// of files. A live tape evaluates it, since they are known only after the turn.
// An empty set holds the null device, so that no command waits for input.
func Assignments(suite *scenarios.Suite, board string, start, end tree.Tree) (string, error) {
	found, ok := storyboard(suite, board)
	if !ok {
		return "", fmt.Errorf("the suite has no storyboard %q", board)
	}
	var code strings.Builder
	for _, name := range slices.Sorted(maps.Keys(found.Files)) {
		paths := pick(suite.Terms.Catalog, found.Files[name], start, end)
		if len(paths) == 0 {
			paths = []string{os.DevNull}
		}
		fmt.Fprintf(&code, "%s=(%s)\n", variable(name), Path(paths...))
	}
	return code.String(), nil
}
