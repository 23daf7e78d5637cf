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

// patience bounds the wait for answers once the input has ended.
const patience = 15 * time.Second

// patient is a transport that holds back the end of its input until every
// request has been answered. The SDK would drop them, so that a script which
// pipes its calls in could not tell whether they had been carried out.
type patient struct {
	mcp.Transport
	mcp.Connection
	// open maps the id of each request under way to a channel that its answer closes.
	open sync.Map
}

func (p *patient) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	p.Connection, err = p.Transport.Connect(ctx)
	return p, err
}

func (p *patient) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := p.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && !strings.HasPrefix(request.Method, "subscriptions/") {
		p.open.Store(request.ID, make(chan struct{}))
	}
	if errors.Is(err, io.EOF) {
		wait, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		for _, answered := range p.open.Range {
			select {
			case <-answered.(chan struct{}):
			case <-wait.Done():
			}
		}
	}
	return message, err
}

func (p *patient) Write(ctx context.Context, message jsonrpc.Message) error {
	err := p.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		if answered, ok := p.open.LoadAndDelete(response.ID); ok {
			close(answered.(chan struct{}))
		}
	}
	return err
}
