package steps

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/project/shell"
)

const (
	checksExit     = "the exit code should be 0"
	checksExitWith = "the command exits with 2"
	checksFailure  = "the command should fail"
)

type ranCommand struct {
	line string
	shell.Result
	// checked is set once a step has judged the exit code.
	checked bool
}

// stream names a part of a command's output.
type stream string

const (
	stdout stream = "stdout"
	stderr stream = "stderr"
	both   stream = "the output"
)

func commandSteps() []definition {
	const what = " [the] [command|script] [{command}] [with [the] input {input}]"
	return []definition{
		saving("[the] (output|stdout)", "I save the output as VERSION", output(stdout)),
		{
			pattern: "I successfully run~" + what, example: "I successfully run `make seed`",
			slot: "command", takes: docString, validate: validateCommand, act: (*World).runSuccessfully, proves: true,
		},
		{
			pattern: "I (run~|try~ [to run]|execute~)" + what, example: "I run `recipes scale pancakes 8`",
			slot: "command", takes: docString, validate: validateCommand, act: (*World).run,
		},
		{pattern: "[the] (exit|return) (code|status)", example: checksExit, validate: validateNumber, look: (*World).lookAtExit},
		{
			pattern: "(the command|it) exit~ with [code|status] {value}", example: checksExitWith,
			implies: equals, validate: validateNumber, look: (*World).lookAtExit,
		},
		claim("(the command|it) (succeed~|pass~)", "the command should succeed", ending("succeed", true)),
		claim("(the command|it) fail~", checksFailure, ending("fail", false)),
		subject("the [command] output", `the output should contain "500 g flour"`, output(both)),
		{pattern: "I see {value} in the output", example: `I should see "done" in the output`, implies: contains, look: output(both)},
		subject("[the] (stdout|standard output)", `stdout should be "ok"`, output(stdout)),
		subject("[the] (stderr|standard error|error output)", "stderr should be empty", output(stderr)),
	}
}

func validateCommand(c Call) error {
	if strings.TrimSpace(c.text("command")) == "" {
		return errors.New("the command is empty")
	}
	return nil
}

func (w *World) run(ctx context.Context, c Call) (Evidence, error) {
	command := w.shell(c.text("command"))
	command.Stdin = c.text("input")
	result, err := command.Run(ctx)
	w.command = &ranCommand{line: command.Line, Result: result}
	if err == nil && result.NeverRan() {
		err = fmt.Errorf("the command could not be started: %s", result.Stderr)
	}
	return w.command.evidence(), err
}

func (w *World) runSuccessfully(ctx context.Context, c Call) (Evidence, error) {
	evidence, err := w.run(ctx, c)
	if err == nil && w.command.Code != 0 {
		err = &Mismatch{Expected: "the exit code to be 0", Observed: strconv.Itoa(w.command.Code)}
	}
	return evidence, err
}

func (c *ranCommand) evidence() Evidence {
	return Evidence{Tool: "command", Text: fmt.Sprintf("$ %s\n[exit %d]\n%s", c.line, c.Code, textfile.Decode(c.Output))}
}

var errNoCommand = errors.New("no command has been run yet")

func (w *World) lookAtExit(_ context.Context, c Call) (observation, error) {
	if w.command == nil {
		return observation{}, errNoCommand
	}
	w.command.checked = true
	seen := observation{what: "the exit code", text: strconv.Itoa(w.command.Code), holds: true, evidence: w.command.evidence()}
	if w.command.Crashed() && (c.test != equals || c.negated) {
		seen.unreadable = "a crash, with exit code " + seen.text + "; check for that very code, if it is meant"
	}
	return seen, nil
}

func ending(verb string, success bool) lookFunc {
	return func(w *World, ctx context.Context, c Call) (observation, error) {
		seen, err := w.lookAtExit(ctx, c)
		seen.holds = (seen.text == "0") == success
		seen.what, seen.text = "the command to "+verb, "exit code "+seen.text
		return seen, err
	}
}

func output(of stream) lookFunc {
	return func(w *World, _ context.Context, _ Call) (observation, error) {
		ran := w.command
		if ran == nil {
			return observation{}, errNoCommand
		}
		seen := observation{what: string(of), holds: true, evidence: ran.evidence()}
		seen.text, seen.garbled = decode(map[stream]string{stdout: ran.Stdout, stderr: ran.Stderr, both: ran.Output}[of])
		_, checkedNext := w.nextCheck(checksExit, checksFailure, checksExitWith)
		if ran.Code != 0 && !ran.checked && !checkedNext {
			seen.doubt = fmt.Sprintf("the command exited with %d; check the exit code too, if that is meant", ran.Code)
		}
		return seen, nil
	}
}
