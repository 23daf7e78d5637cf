package tools

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

const maxLine = 16 * disk.MiB

// transport is the SDK's, with two changes. It answers a line that is no message, on which the SDK would end.
// And it holds back the end of its input until every request has been answered, since the SDK would
// drop the answers that a script with piped calls waits for.
type transport struct {
	mcp.Connection
	in  io.Reader
	out *lockedWriter
	// pending maps the id of each request under way to a channel that its answer closes.
	pending sync.Map
}

func (t *transport) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	reader, writer := io.Pipe()
	go t.forwardJSON(writer)
	t.Connection, err = (&mcp.IOTransport{Reader: reader, Writer: t.out, MaxLineLength: -1}).Connect(ctx)
	return t, err
}

// forwardJSON passes on the lines of the input that are JSON, and answers the others.
func (t *transport) forwardJSON(to *io.PipeWriter) {
	defer func() { _ = to.Close() }() // a pipe always closes
	lines := bufio.NewReaderSize(t.in, maxLine)
	for {
		line, err := lines.ReadSlice('\n')
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = lines.ReadSlice('\n')
			}
			t.refuse(jsonrpc.CodeParseError, "Parse error: "+(&disk.TooLargeError{Path: "the line", Limit: maxLine}).Error())
		case json.Valid(line):
			_, _ = fmt.Fprintf(to, "%s\n", line) // fails only once the server has ended
		case len(line) > 0:
			t.refuse(jsonrpc.CodeParseError, "Parse error: each line must be one JSON-RPC message, in UTF-8")
		}
		if err != nil {
			return
		}
	}
}

// refuse answers a request whose id is not known. The SDK cannot write the null that stands for it.
func (t *transport) refuse(code int64, message string) {
	body, _ := json.Marshal(jsonrpc.Error{Code: code, Message: message}) // a number and a text
	_, _ = fmt.Fprintf(t.out, `{"jsonrpc":"2.0","id":null,"error":%s}`+"\n", body)
}

func (t *transport) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := t.Connection.Read(ctx)
		switch {
		case err == nil:
			t.track(message)
			return message, nil
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrClosedPipe), ctx.Err() != nil:
			t.awaitAnswers(ctx)
			return nil, err
		}
		t.refuse(jsonrpc.CodeInvalidRequest, "Invalid request: "+err.Error())
	}
}

func (t *transport) track(message jsonrpc.Message) {
	request, ok := message.(*jsonrpc.Request)
	if ok && request.IsCall() && !strings.HasPrefix(request.Method, "subscriptions/") {
		t.pending.LoadOrStore(request.ID, make(chan struct{}))
	}
}

// awaitAnswers needs no limit of its own, since the tools that take long have one.
func (t *transport) awaitAnswers(ctx context.Context) {
	for _, answered := range t.pending.Range {
		select {
		case <-answered.(chan struct{}):
		case <-ctx.Done():
		}
	}
}

func (t *transport) Write(ctx context.Context, message jsonrpc.Message) error {
	err := t.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		if answered, ok := t.pending.LoadAndDelete(response.ID); ok {
			close(answered.(chan struct{}))
		}
	}
	return err
}

// lockedWriter keeps our answers and the SDK's from mixing.
type lockedWriter struct {
	io.WriteCloser
	mu sync.Mutex
}

func (w *lockedWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.WriteCloser.Write(data)
}
