package qa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/project/shell"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// app is the program under test, where the configuration says how to start or restart it.
type app struct {
	*lead
	// life is the run's, and an app that we started ends with it.
	life context.Context
	// log takes the output of an app that we started. It is nil for one that is the user's.
	log     *os.File
	process *proc.Process
}

// open starts the app if that is ours to do. Without a URL, it gets a free port.
func (a *app) open(ctx context.Context) (err error) {
	if a.config.QA.Start == "" || a.settings.ForceURL {
		a.settings.BaseURL = cmp.Or(a.settings.BaseURL, a.Stack.URL)
		return nil
	}
	if a.settings.BaseURL == "" {
		if a.settings.BaseURL, err = freeURL(); err != nil {
			return err
		}
	} else if steps.Probe(ctx, a.settings.BaseURL) == nil {
		return fmt.Errorf("something answers at %s before qa.start has run; stop it, or test it with --base-url", a.settings.BaseURL)
	}
	if a.log, err = os.CreateTemp("", "helix-bench-app-"); err != nil {
		return err
	}
	a.settings.Log = cmp.Or(a.settings.Log, a.log.Name())
	return a.start(ctx)
}

func freeURL() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return "http://" + listener.Addr().String(), listener.Close()
}

func (a *app) command(line string) shell.Command {
	command := shell.Command{Line: line, Dir: a.Root, Timeout: a.request.Timeout}
	if address, err := url.Parse(a.settings.BaseURL); err == nil && a.log != nil {
		command.Env = []string{"PORT=" + address.Port()}
	}
	return command
}

func (a *app) start(ctx context.Context) (err error) {
	a.tell(Event{Note: "starting the app: " + a.secrets.Hide(a.config.QA.Start)})
	if a.process, err = a.command(a.config.QA.Start).Start(a.life, a.log); err != nil {
		return err
	}
	if err := a.await(ctx, a.settings.BaseURL, a.process.Done()); err != nil {
		output, _ := disk.Read(a.log.Name(), 64*disk.MiB) // it only explains the failure
		return fmt.Errorf("qa.start: %w; it printed: %s", err, a.lastWords(output))
	}
	return nil
}

func (a *app) lastWords(output string) string {
	output = a.secrets.Hide(output)
	return cmp.Or(printable.Line(output[max(0, len(output)-400):]), "nothing")
}

// await waits for the app to answer. It has two steps' time, since it may have to compile.
func (a *app) await(ctx context.Context, address string, ended <-chan struct{}) error {
	for deadline := time.Now().Add(2 * a.settings.Timeout); ; {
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

// restart has the app take up changed code. It does nothing for an app that reloads by itself.
func (a *app) restart(ctx context.Context) error {
	line := a.config.QA.Restart
	if line == "" && a.process != nil {
		a.process.Stop()
		return a.start(ctx)
	} else if line == "" {
		return nil
	}
	ran, err := a.command(line).Launch(ctx)
	if err == nil && ran.Code != 0 {
		err = fmt.Errorf("qa.restart exited with %d: %s", ran.Code, a.lastWords(ran.Output))
	}
	for _, address := range a.reached() {
		if err == nil {
			err = a.await(ctx, address, nil)
		}
	}
	return err
}

// reached are the apps that the scenarios have turned to.
func (a *app) reached() (addresses []string) {
	for _, result := range a.report.Scenarios {
		if result.App != "" && !slices.Contains(addresses, result.App) {
			addresses = append(addresses, result.App)
		}
	}
	return addresses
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
