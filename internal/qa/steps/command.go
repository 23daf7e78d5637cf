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

type ranCommand struct {
	line string
	shell.Result
	// checked is set once a step has judged the exit code.
	checked bool
}

func commandSteps() []definition {
	const what = " [the] [command|script] [{command}] [with [the] input {input}]"
	running := func(pattern, example string, traits trait) definition {
		return action(pattern+what, example, run).with(standalone | traits).validatedBy(validateCommand)
	}
	exitCode := func(pattern, example string, implies test) definition {
		return claim(pattern, example, implies, lookAtExit).with(judgesStatus).validatedBy(validateNumber)
	}
	return []definition{
		saving("[the] (output|stdout)", "I save the output as VERSION", output("stdout")),
		running("I successfully run~", "I successfully run `make seed`", proves),
		running("I (run~|try~ [to run]|execute~)", "I run `recipes scale pancakes 8`", 0),
		exitCode("[the] (exit|return) (code|status)", "the exit code should be 0", ""),
		exitCode("(the command|it) exit~ with [code|status] {value}", "the command exits with 2", equals),
		claim("(the command|it) (succeed~|pass~)", "the command should succeed", holds, ending("succeed", true)),
		claim("(the command|it) fail~", "the command should fail", holds, ending("fail", false)).with(judgesStatus),
		subject("the [command] output", `the output should contain "500 g flour"`, output("the output")),
		claim("I see {value} in the output", `I should see "done" in the output`, contains, output("the output")),
		subject("[the] (stdout|standard output)", `stdout should be "ok"`, output("stdout")),
		subject("[the] (stderr|standard error|error output)", "stderr should be empty", output("stderr")),
	}
}

func validateCommand(c Call) error {
	if strings.TrimSpace(c.text("command")) == "" {
		return errors.New("the command is empty")
	}
	return nil
}

func run(ctx context.Context, w *World, c Call) error {
	command := shell.Command{Line: c.text("command"), Dir: w.settings.Root, Stdin: c.text("input"), Timeout: w.settings.Timeout}
	for name, value := range w.variables() {
		command.Env = append(command.Env, name+"="+value)
	}
	result, err := command.Run(ctx)
	w.command = &ranCommand{line: command.Line, Result: result}
	w.showCommand()
	switch {
	case err != nil:
	case result.NeverRan():
		err = fmt.Errorf("the command could not be started: %s", result.Stderr)
	case result.Code != 0 && c.is(proves):
		err = &Mismatch{"the exit code to be 0", strconv.Itoa(result.Code)}
	}
	return err
}

func (w *World) showCommand() {
	w.show("command", fmt.Sprintf("$ %s\n[exit %d]\n%s", w.command.line, w.command.Code, textfile.Decode(w.command.Output)))
}

func lookAtExit(_ context.Context, w *World, c Call) (observation, error) {
	w.showCommand()
	w.command.checked = true
	seen := observation{what: "the exit code", text: strconv.Itoa(w.command.Code), holds: true}
	if w.command.Crashed() && (c.test != equals || c.negated) {
		seen.unreadable = "a crash, with exit code " + seen.text + "; check for that very code, if it is meant"
	}
	return seen, nil
}

func ending(verb string, success bool) lookFunc {
	return func(ctx context.Context, w *World, c Call) (observation, error) {
		seen, err := lookAtExit(ctx, w, c)
		seen.holds = (seen.text == "0") == success
		seen.what, seen.text = "the command to "+verb, "exit code "+seen.text
		return seen, err
	}
}

func output(stream string) lookFunc {
	return func(_ context.Context, w *World, _ Call) (observation, error) {
		w.showCommand()
		ran := w.command
		seen := observation{what: stream, holds: true}
		seen.text, seen.garbled = decode(map[string]string{"stdout": ran.Stdout, "stderr": ran.Stderr, "the output": ran.Output}[stream])
		if _, checkedNext := w.nextStatusCheck(Command); ran.Code != 0 && !ran.checked && !checkedNext {
			seen.doubt = fmt.Sprintf("the command exited with %d; check the exit code too, if that is meant", ran.Code)
		}
		return seen, nil
	}
}
