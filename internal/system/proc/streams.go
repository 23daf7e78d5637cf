package proc

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Once a family is gone its pipes are closed, unless a process that we could
// not follow holds them. These bound the wait for that one's output.
const (
	lingerTime  = 500 * time.Millisecond
	lingerReads = 64
)

// streams copies a child's input and output. Package os/exec can too, but it
// waits for every process that holds a pipe before it reports an exit.
type streams struct {
	// fail takes a writer's error, and ends the child.
	fail         func(error)
	theirs, ours []*os.File
	copying      errgroup.Group
	ended        atomic.Bool
}

// start connects cmd to the command's streams and starts it.
func (s *streams) start(cmd *exec.Cmd, command Command) (*family, error) {
	var errs [3]error
	cmd.Stdin, errs[0] = s.feed(command.Stdin)
	cmd.Stdout, errs[1] = s.collect(command.Stdout)
	cmd.Stderr, errs[2] = s.collect(command.Stderr)
	for _, file := range s.theirs {
		defer file.Close()
	}
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	return startFamily(cmd)
}

func (s *streams) feed(from io.Reader) (io.Reader, error) {
	if _, direct := from.(*os.File); direct || from == nil {
		return from, nil
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.theirs = append(s.theirs, r)
	s.ours = append(s.ours, w)
	go func() {
		defer w.Close()
		_, _ = io.Copy(w, from) // a child may leave its input unread
	}()
	return r, nil
}

func (s *streams) collect(to io.Writer) (io.Writer, error) {
	if _, direct := to.(*os.File); direct || to == nil {
		return to, nil
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.theirs = append(s.theirs, w)
	s.ours = append(s.ours, r)
	s.copying.Go(func() error {
		err := s.copy(to, r)
		if err != nil {
			s.fail(err)
		}
		return err
	})
	return w, nil
}

func (s *streams) copy(to io.Writer, from *os.File) error {
	buffer := make([]byte, 32<<10)
	for late := 0; late < lingerReads; {
		ended := s.ended.Load()
		if ended {
			late++
			_ = from.SetReadDeadline(time.Now().Add(lingerTime))
		}
		n, readErr := from.Read(buffer)
		if n > 0 {
			if _, err := to.Write(buffer[:n]); err != nil {
				return err
			}
		}
		if readErr != nil && (ended || !errors.Is(readErr, os.ErrDeadlineExceeded)) {
			break
		}
	}
	return nil
}

// drain waits for what is left in the pipes, and returns the first error of a writer.
func (s *streams) drain() error {
	s.ended.Store(true)
	for _, file := range s.ours {
		defer file.Close()
		_ = file.SetReadDeadline(time.Now().Add(lingerTime))
	}
	return s.copying.Wait()
}

// Conn is a long-running child that we talk to over its stdin and stdout.
type Conn struct {
	*Process
	in, out *os.File
}

// Connect starts a child with pipes in place of the command's Stdin and Stdout.
func Connect(ctx context.Context, command Command) (*Conn, error) {
	stdin, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	out, stdout, err := os.Pipe()
	if err != nil {
		in.Close()
		return nil, err
	}
	defer stdout.Close()
	command.Stdin, command.Stdout = stdin, stdout
	process, err := Start(ctx, command)
	if err != nil {
		in.Close()
		out.Close()
		return nil, err
	}
	return &Conn{Process: process, in: in, out: out}, nil
}

func (c *Conn) Read(p []byte) (int, error)  { return c.out.Read(p) }
func (c *Conn) Write(p []byte) (int, error) { return c.in.Write(p) }

// Close ends the child's input, gives it a moment to exit, and stops it. It may be called more than once.
func (c *Conn) Close() error {
	c.in.Close()
	select {
	case <-c.Done():
	case <-time.After(grace):
		c.Stop()
	}
	c.out.Close()
	return nil
}
