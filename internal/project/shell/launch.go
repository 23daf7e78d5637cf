package shell

import (
	"context"
	"errors"
	"os"
	"os/exec"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Launch is Run for a command whose purpose is to leave a server behind. Its
// output goes to a file, since a server would hold a pipe open for ever.
func (c Command) Launch(ctx context.Context) (Result, error) {
	ctx, cancel := c.withTimeout(ctx)
	defer cancel()
	log, err := os.CreateTemp("", "helix-bench-launch-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(log.Name())
	defer log.Close()
	spec := c.process(log, log)
	cmd := exec.CommandContext(ctx, spec.Args[0], spec.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = spec.Dir, spec.Env, log, log
	detach(cmd)
	err = cmd.Run()
	var result Result
	result.Output, _ = disk.Read(log.Name(), outputLimit) // it only explains a failure
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		result.Code, err = exit.ExitCode(), context.Cause(ctx)
	}
	return result, err
}
