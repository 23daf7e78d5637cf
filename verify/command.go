package verify

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
)

// commandRule asks for the result of a shell command, which the bench runs on
// a copy of the files that the runtime left.
type commandRule struct {
	// Run is given to sh -c.
	Run string `yaml:"run"`
	// Exit is the exit code that it must end with.
	Exit int `yaml:"exit"`
	// Timeout is one minute unless set, as in 30s.
	Timeout     time.Duration `yaml:"timeout"`
	expectation `yaml:",inline"`
}

func (r *commandRule) Prepare(SuiteData) error {
	if strings.TrimSpace(r.Run) == "" || r.Timeout < 0 || r.Exit < 0 {
		return errors.New("run must be a shell command, with no negative timeout or exit code")
	}
	r.Timeout = cmp.Or(r.Timeout, time.Minute)
	return r.compile()
}

// Commands lists what must be run on the end tree before the checks can be graded.
func Commands(checks []Check) []outcome.Command {
	var commands []outcome.Command
	for _, check := range checks {
		if r, ok := check.rule.(*commandRule); ok {
			commands = append(commands, outcome.Command{Run: r.Run, Timeout: r.Timeout})
		}
	}
	return commands
}

func (r *commandRule) judge(work *Work, t *tally) {
	i := slices.IndexFunc(work.Commands, func(result outcome.CommandResult) bool { return result.Run == r.Run })
	if i < 0 {
		t.fail("", 0, "`%s` has not been run", r.Run)
		return
	}
	result := work.Commands[i]
	switch {
	case result.TimedOut:
		t.fail("", 0, "`%s` did not finish within %s", r.Run, r.Timeout)
	case result.Exit != r.Exit:
		t.fail("", 0, "`%s` exited with %d, not %d: %s", r.Run, result.Exit, r.Exit, result.Output[max(0, len(result.Output)-maxText/2):])
	case result.Clipped && len(r.needles) > 0:
		t.fail("", 0, "`%s` printed more than is kept, so its output cannot be searched", r.Run)
	default:
		t.pass("", 0, "`%s` exited with %d", r.Run, result.Exit)
		r.apply("", 0, result.Output, textfile.Undecodable(result.Output), t)
	}
}
