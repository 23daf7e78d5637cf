package child

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// engineTimeout bounds a request to the engine, whose daemon may never answer.
const engineTimeout = time.Minute

// Engines lists the programs that run containers, the preferred one first.
func Engines() []string { return []string{"podman", "docker"} }

// engine is Podman or Docker.
type engine struct {
	name string
	// rootIsUser is true where a container's root is the user outside it, and any other user is a stranger.
	rootIsUser bool
	// inVM is true where containers run in a virtual machine, which has a loopback of its own.
	inVM bool
}

func findEngine(ctx context.Context, name string) (engine, error) {
	wanted := slices.DeleteFunc(Engines(), func(known string) bool { return name != "" && name != known })
	at := slices.IndexFunc(wanted, func(program string) bool {
		_, err := proc.Find(program)
		return err == nil
	})
	if at < 0 {
		missing := cmp.Or(name, strings.Join(Engines(), " or "))
		return engine{}, proc.NotInstalled(fmt.Errorf("a container needs %s on the PATH; install it", missing))
	}
	e := engine{name: wanted[at]}
	output, err := e.ask(ctx, runUnwatched, "info", "--format", "{{json .}}")
	if err != nil {
		return e, fmt.Errorf("%s does not work here: %w", e.name, err)
	}
	return e, e.readInfo(output, runtime.GOOS)
}

func (e *engine) readInfo(output []byte, system string) error {
	var info struct {
		// These are Docker's.
		OperatingSystem               string
		SecurityOptions, ServerErrors []string
		// This is Podman's.
		Host struct{ Security struct{ Rootless bool } }
	}
	if err := json.Unmarshal(output, &info); err != nil {
		return fmt.Errorf("cannot read the output of `%s info`: %w", e.name, err)
	}
	if len(info.ServerErrors) > 0 {
		return proc.NotInstalled(fmt.Errorf("%s does not work here: %s", e.name, info.ServerErrors[0]))
	}
	isDesktop := info.OperatingSystem == "Docker Desktop"
	e.inVM = isDesktop || system != "linux"
	e.rootIsUser = isDesktop || info.Host.Security.Rootless || slices.Contains(info.SecurityOptions, "name=rootless")
	return nil
}

// runUnwatched lets a command leave a process behind. The first command of rootless
// Podman leaves one that holds the namespace of all the user's containers.
func runUnwatched(ctx context.Context, command proc.Command) error {
	cmd := exec.CommandContext(ctx, command.Args[0], command.Args[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = command.Stdout, command.Stderr, time.Second
	return cmd.Run()
}

// ask runs a command of the engine's own, and returns its output.
func (e engine) ask(ctx context.Context, run Runner, args ...string) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, engineTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	err := run(limited, proc.Command{Args: append([]string{e.name}, args...), Dir: "/", Stdout: &stdout, Stderr: &stderr})
	switch {
	case err == nil:
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, agent.Stopped(ctx)
	case limited.Err() != nil:
		return nil, fmt.Errorf("%s did not answer within %s", e.name, engineTimeout)
	case stderr.Len() > 0:
		return nil, proc.NotInstalled(errors.New(printable.Clip(stderr.String(), tailLength/2)))
	}
	return nil, err
}

// remove ends a container, if it still exists.
func (e engine) remove(ctx context.Context, name string) error {
	_, err := e.ask(ctx, proc.Run, "rm", "--force", "--volumes", name)
	if err == nil {
		return nil
	}
	// Engines differ in how they complain of a container that is gone, or going.
	left, listErr := e.ask(ctx, proc.Run, "ps", "--quiet", "--filter", "name="+name)
	if listErr == nil && len(bytes.TrimSpace(left)) == 0 {
		return nil
	}
	return fmt.Errorf("the container %s may still be running, since %s could not remove it: %s", name, e.name, err.Error())
}
