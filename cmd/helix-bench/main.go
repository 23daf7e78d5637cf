// Command helix-bench tests a skill on coding agents. Each command turns
// flags into one call of an engine, and prints what comes back.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	_ "github.com/helix-bench/helix-bench/internal/system/ballast"
	"github.com/helix-bench/helix-bench/recordings"
)

// exit is an error that sets the exit code and prints no message.
type exit int

// The exit codes. Where several apply, the order is 130, 2, 1, 3.
const (
	// exitQuit is a clean end, even after a Ctrl-C that was meant for the user's editor.
	exitQuit        exit = 0
	exitFailed      exit = 1
	exitUsage       exit = 2
	exitIncomplete  exit = 3
	exitInterrupted exit = 130
	// exitClosedPipe is what a shell reports for any program whose reader, such as head, has exited.
	exitClosedPipe exit = 141
)

func (e exit) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

func exitFor(result verdict.Verdict) error {
	if result == verdict.Passed || result == verdict.Failed {
		return failIf(result == verdict.Failed)
	}
	return exitIncomplete
}

// exitForStatus is the exit code of one graded cell. A known gap does not fail.
func exitForStatus(status recordings.Status) error {
	if status == recordings.Skipped || status == recordings.Error {
		return exitIncomplete
	}
	return failIf(status == recordings.Fail)
}

func failIf(failed bool) error {
	if failed {
		return exitFailed
	}
	return nil
}

func main() { os.Exit(int(execute())) }

func execute() exit {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // under nohup, a sweep outlives its terminal
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	// A Ctrl-C ends the tee of a pipeline too. Our next line of progress must
	// not kill us before the children are ended and their work is rolled back.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	out := newOutput()
	a := &app{output: out}
	err := a.rootCommand().ExecuteContext(ctx)
	code, isExit := errors.AsType[exit](err)
	switch {
	case ctx.Err() != nil && !errors.Is(err, exitQuit), errors.Is(err, context.Canceled):
		return exitInterrupted
	case isClosedPipe(err):
		return exitClosedPipe
	case err != nil && !isExit && !errors.Is(err, out.raw.err):
		fmt.Fprintln(out.stderr, "helix-bench:", printable.Line(a.hints().Explain(err)))
		code = exitUsage
	}
	if out.raw.err != nil && !isClosedPipe(out.raw.err) {
		fmt.Fprintln(out.stderr, "helix-bench: cannot write the output:", out.raw.err)
		return exitUsage
	}
	return code
}

func isClosedPipe(err error) bool {
	failed, ok := errors.AsType[*fs.PathError](err)
	return ok && failed.Path == os.Stdout.Name() && errors.Is(err, syscall.EPIPE)
}

// released is set by the linker for a packaged build.
var released string //nolint:gochecknoglobals // only the linker writes it

func version() string {
	if released != "" {
		return released
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "0.0.0-dev"
}
