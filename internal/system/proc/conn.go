package proc

import (
	"context"
	"os"
	"time"
)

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

// Close ends the child's input, gives it a moment to exit, and
// stops it. It may be called more than once.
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
