package verify

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// commandRule asks for the result of a shell command, which the bench runs on
// a copy of the files that the runtime left.
type commandRule struct {
	// Run is given to sh -c.
	Run string `yaml:"run"`
	// Exit is the exit code that it must end with; 0 unless set.
	Exit int `yaml:"exit"`
	// Timeout is one minute unless set, as in 30s.
	Timeout     time.Duration `yaml:"timeout"`
	expectation `yaml:",inline"`
}

func (r *commandRule) prepare(s *setup) {
	valid := strings.TrimSpace(r.Run) != "" && r.Timeout >= 0 && r.Exit >= 0
	s.require(valid, "run must be a shell command, with no negative timeout or exit code")
	r.Timeout = cmp.Or(r.Timeout, time.Minute)
	r.compile(s)
}

// Commands lists what must be run on the end tree before the checks can be graded.
func Commands(checks []Check) (commands []outcome.Command) {
	for _, check := range checks {
		if r, ok := check.rule.(*commandRule); ok {
			commands = append(commands, outcome.Command{Run: r.Run, Timeout: r.Timeout, Turn: check.Turn})
		}
	}
	return commands
}

func (r *commandRule) judge(g *grading) {
	command := outcome.Command{Run: r.Run, Turn: g.turn}
	i := slices.IndexFunc(g.work.Commands, func(result outcome.CommandResult) bool { return result.IsOf(command) })
	if i < 0 {
		g.fail("", 0, "`%s` has not been run", r.Run)
		return
	}
	result := g.work.Commands[i]
	switch {
	case result.TimedOut:
		g.fail("", 0, "`%s` did not finish within %s", r.Run, r.Timeout)
	case result.Exit != r.Exit:
		g.fail("", 0, "`%s` exited with %d, not %d: %s", r.Run, result.Exit, r.Exit, result.Output[max(0, len(result.Output)-maxText/2):])
	case result.Clipped && len(r.needles) > 0:
		g.fail("", 0, "`%s` printed more than is kept, so its output cannot be searched", r.Run)
	default:
		g.pass("", 0, "`%s` exited with %d", r.Run, result.Exit)
		r.apply("", 0, result.Output, result.Output, g)
	}
}
