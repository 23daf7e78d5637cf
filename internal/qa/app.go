package qa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"time"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/project/shell"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// app starts and restarts the program under test, if the configuration says how.
type app struct {
	config config.QA
	// settings get the URL and the log of an app that we start.
	settings *steps.Settings
	timeout  time.Duration
	emit     func(Event)
	// life is the run's context. An app that we started ends with it.
	life context.Context
	// log takes the output of an app that we started. It is nil for one that the user started.
	log     *os.File
	process *proc.Process
}

// open runs qa.start, on a free port if there is no URL. Without that command, the app is expected at defaultURL.
func (a *app) open(defaultURL string) (err error) {
	if a.config.Start == "" || a.settings.ForceURL {
		a.settings.BaseURL = cmp.Or(a.settings.BaseURL, defaultURL)
		return nil
	}
	if a.settings.BaseURL == "" {
		if a.settings.BaseURL, err = freeURL(); err != nil {
			return err
		}
	} else if steps.Probe(a.life, a.settings.BaseURL) == nil {
		return fmt.Errorf("something answers at %s before qa.start has run; stop it, or test it with --base-url", a.settings.BaseURL)
	}
	if a.log, err = os.CreateTemp("", "helix-bench-app-"); err != nil {
		return err
	}
	a.settings.Log = cmp.Or(a.settings.Log, a.log.Name())
	return a.start(a.life)
}

func freeURL() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return "http://" + listener.Addr().String(), listener.Close()
}

func (a *app) command(line string) shell.Command {
	command := shell.Command{Line: line, Dir: a.settings.Root, Timeout: a.timeout}
	if address, err := url.Parse(a.settings.BaseURL); err == nil && a.log != nil {
		command.Env = []string{"PORT=" + address.Port()}
	}
	return command
}

func (a *app) start(ctx context.Context) (err error) {
	a.emit(Event{Note: "starting the app: " + a.settings.Secrets.Hide(a.config.Start)})
	if a.process, err = a.command(a.config.Start).Start(a.life, a.log); err != nil {
		return err
	}
	if err := a.await(ctx, a.settings.BaseURL, a.process.Done()); err != nil {
		output, _ := disk.Read(a.log.Name(), 64*disk.MiB) // it only explains the failure
		return fmt.Errorf("qa.start: %w; it printed: %s", err, a.lastOutput(output))
	}
	return nil
}

func (a *app) lastOutput(output string) string {
	return cmp.Or(printable.Line(a.settings.Secrets.Tail(output, 400)), "nothing")
}

// await waits for the app to answer. It allows twice the step timeout, since the app may have to compile.
func (a *app) await(ctx context.Context, address string, ended <-chan struct{}) error {
	deadline := time.Now().Add(2 * a.settings.Timeout)
	for {
		err := steps.Probe(ctx, address)
		if err == nil || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return errors.New("interrupted")
		case <-ended:
			return errors.New("it ended before the app answered; the command has to stay in the foreground")
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// restart makes the app load changed code, and waits for each URL that the scenarios used.
// It does nothing for an app that reloads by itself.
func (a *app) restart(ctx context.Context, scenarios []worker.Result) error {
	if a.config.Restart == "" {
		if a.process == nil {
			return nil
		}
		a.process.Stop()
		return a.start(ctx)
	}
	ran, err := a.command(a.config.Restart).Launch(ctx)
	if err == nil && ran.Code != 0 {
		err = fmt.Errorf("qa.restart exited with %d: %s", ran.Code, a.lastOutput(ran.Output))
	}
	answered := map[string]bool{"": true}
	for _, scenario := range scenarios {
		if err == nil && !answered[scenario.App] {
			err = a.await(ctx, scenario.App, nil)
			answered[scenario.App] = true
		}
	}
	return err
}

// reset runs qa.reset, and waits for an app that it may have restarted.
func (a *app) reset(ctx context.Context) error {
	if a.config.Reset == "" {
		return nil
	}
	command := a.command(a.config.Reset)
	command.Timeout = a.settings.Timeout
	command.Env = append(command.Env, "QA_APP_URL="+a.settings.BaseURL)
	wasUp := a.settings.Live && steps.Probe(ctx, a.settings.BaseURL) == nil
	ran, err := command.Launch(ctx)
	if err == nil && ran.Code != 0 {
		err = fmt.Errorf("it exited with %d: %s", ran.Code, a.lastOutput(ran.Output))
	}
	if err == nil && wasUp {
		err = a.await(ctx, a.settings.BaseURL, nil)
	}
	if err != nil {
		return fmt.Errorf("qa.reset: %w", err)
	}
	return nil
}

func (a *app) close() {
	if a.process != nil {
		a.process.Stop()
	}
	if a.log != nil {
		a.log.Close()
		os.RemoveAll(a.log.Name())
	}
}
