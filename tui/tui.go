// Package tui is the workbench. README.md says how it is put together.
package tui

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"golang.org/x/time/rate"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

const (
	// framesPerSecond is the most that Bubble Tea allows, so that a key is drawn at once.
	framesPerSecond = 120
	// drainInterval leaves the loop free for keys while background work floods it with updates.
	drainInterval = 15 * time.Millisecond
	// drainBurst is how many updates may come with no such pause, as those of the start do.
	drainBurst = 8
)

// Run shows the workbench until the user quits, ctx ends or a signal comes. It
// returns once the terminal is restored and all that it started has ended, with
// context.Canceled if ctx or a signal ended it.
func Run(ctx context.Context, bench *bench.Bench) error {
	m := newRoot(bench, task.NewRunner(context.WithoutCancel(ctx)))
	m.session.Recall()
	return run(ctx, m)
}

func run(ctx context.Context, m *root) error {
	options := []tea.ProgramOption{tea.WithoutSignalHandler(), tea.WithFPS(framesPerSecond)}
	// Any value of NO_COLOR counts. Bubble Tea takes only one that reads as true.
	if os.Getenv("NO_COLOR") != "" {
		options = append(options, tea.WithColorProfile(colorprofile.ASCII))
	}
	program := tea.NewProgram(m, options...)
	signals := make(chan os.Signal, 4)
	ended := make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	go m.forward(program, ended)
	go m.watchSignals(ctx, signals, ended)

	_, err := program.Run()
	close(ended)
	for _, message := range m.tasks.Close() {
		fmt.Fprintln(os.Stderr, printable.Text(message))
	}
	if m.interrupted.Load() {
		return context.Canceled
	}
	return err
}

// forward wakes the loop whenever background work has posted something.
func (m *root) forward(program *tea.Program, ended <-chan struct{}) {
	pace := rate.NewLimiter(rate.Every(drainInterval), drainBurst)
	for {
		select {
		case <-ended:
			return
		case <-m.tasks.Wake():
			program.Send(call(m.tasks.Drain))
			time.Sleep(pace.Reserve().Delay())
		}
	}
}

// watchSignals quits on a signal or at the end of ctx. While an editor or a shell
// has the terminal, it ignores Ctrl-C and the end of ctx that Ctrl-C causes.
func (m *root) watchSignals(ctx context.Context, signals <-chan os.Signal, ended <-chan struct{}) {
	for done := ctx.Done(); ; {
		cause := os.Interrupt
		select {
		case <-ended:
			return
		case <-done:
			done = nil
		case cause = <-signals:
		}
		if cause != os.Interrupt || !m.inExec.Load() {
			m.interrupted.Store(true)
			m.tasks.Stop()
			m.tasks.Post(m.quit)
		}
	}
}
