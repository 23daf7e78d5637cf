package tools

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainTimeout bounds the wait for answers once the input has ended.
const drainTimeout = 15 * time.Second

// drainingTransport holds back the end of its input until every request has been
// answered. The SDK would drop the answers that a script with piped calls waits for.
type drainingTransport struct {
	mcp.Transport
	mcp.Connection
	// pending maps the id of each request under way to a channel that its answer closes.
	pending sync.Map
}

func (t *drainingTransport) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	t.Connection, err = t.Transport.Connect(ctx)
	return t, err
}

func (t *drainingTransport) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && !strings.HasPrefix(request.Method, "subscriptions/") {
		t.pending.Store(request.ID, make(chan struct{}))
	}
	if errors.Is(err, io.EOF) {
		wait, cancel := context.WithTimeout(ctx, drainTimeout)
		defer cancel()
		for _, answered := range t.pending.Range {
			select {
			case <-answered.(chan struct{}):
			case <-wait.Done():
			}
		}
	}
	return message, err
}

func (t *drainingTransport) Write(ctx context.Context, message jsonrpc.Message) error {
	err := t.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		if answered, ok := t.pending.LoadAndDelete(response.ID); ok {
			close(answered.(chan struct{}))
		}
	}
	return err
}
