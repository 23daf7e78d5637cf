package tapes

import (
	"fmt"
	"path/filepath"
	"strings"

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

func (s *Set) liveRuntime() string { return s.Live.Header.Plan.Runtimes[0].Name }
func (s *Set) usesSkill() bool     { return s.Live.Header.Skill != nil || len(s.Live.LacksSkill()) > 0 }

func (s *Set) usesConfig() bool {
	_, configured := s.bench.Config.Runtimes[s.liveRuntime()]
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
	if len(needs) == 0 {
		return "Filming runs " + s.liveRuntime() + "."
	}
	return "Filming runs " + s.liveRuntime() + ": set " + strings.Join(needs, ", and ") + "."
}

// beginLive keeps the run beside the tape unless the environment names a data
// folder, and returns the flags that every command of the tape needs.
func (b *builder) beginLive() (flags string) {
	b.script.Prepare(fmt.Sprintf(`mkdir -p "${%s:=.helix-bench}" && export %[1]s="$(cd "$%[1]s" && pwd)"`, dataVariable))
	if b.set.usesSkill() {
		b.script.Prepare(fmt.Sprintf(`skill=$(cd "${%s:?set it to a checkout of the skill}" && pwd)`, skillVariable))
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
	if b.request.Rehearse {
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
	b.script.Hide()
	b.script.Prepare("helix-bench runs replay latest " + Words(c.scenario.Name, "--runtime", c.work.Runtime) + " --json > " + recordingFile)
	b.script.Prepare(c.replay("--into . > /dev/null"))
	b.script.Prepare(c.replay("--files-of " + Words(b.board.Name) + " > ../files.sh && . ../files.sh"))
}

// liveEnvironment is what LiveNeeds asks for, with this machine's paths.
func (s *Set) liveEnvironment(consent bool) ([]string, error) {
	if err := s.Live.Ready(consent); err != nil {
		return nil, err
	}
	paths := map[string]string{dataVariable: s.bench.Store.Dir()}
	if skill := s.Live.Header.Skill; skill != nil {
		paths[skillVariable] = skill.Dir
	}
	if path := s.bench.Config.Path(); path != "" && s.usesConfig() {
		paths[configVariable] = path
	}
	var env []string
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
