package proc

import (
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

// streams copies a child's input and output. The copying in os/exec would not
// do, since it waits for every process that holds a pipe before it reports an exit.
type streams struct {
	theirs, ours []*os.File
	copying      errgroup.Group
	ended        atomic.Bool
}

func attach(cmd *exec.Cmd, command Command, fail func(error)) (*streams, error) {
	var (
		s    streams
		errs [3]error
	)
	cmd.Stdin, errs[0] = s.feed(command.Stdin)
	cmd.Stdout, errs[1] = s.collect(command.Stdout, fail)
	cmd.Stderr, errs[2] = s.collect(command.Stderr, fail)
	return &s, errors.Join(errs[:]...)
}

func (s *streams) feed(from io.Reader) (io.Reader, error) {
	if _, direct := from.(*os.File); direct || from == nil {
		return from, nil
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.theirs, s.ours = append(s.theirs, r), append(s.ours, w)
	go func() {
		defer w.Close()
		_, _ = io.Copy(w, from) // a child may leave its input unread
	}()
	return r, nil
}

func (s *streams) collect(to io.Writer, fail func(error)) (io.Writer, error) {
	if _, direct := to.(*os.File); direct || to == nil {
		return to, nil
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.theirs, s.ours = append(s.theirs, w), append(s.ours, r)
	s.copying.Go(func() error {
		err := s.copy(to, r)
		if err != nil {
			fail(err)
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

// release closes our copies of the child's ends of the pipes.
func (s *streams) release() {
	for _, file := range s.theirs {
		file.Close()
	}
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
