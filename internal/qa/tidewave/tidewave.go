// Package tidewave asks a running Phoenix app for its rows, values and logs,
// through the MCP tools that Tidewave adds to it.
package tidewave

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/qa/database"
)

const (
	replyLimit = 16 << 20
	// logEntries is all that Tidewave keeps.
	logEntries = 1024
)

// Client is the base URL of an app. Tidewave keeps no session, so each call is one POST with no MCP handshake.
type Client string

type arguments struct {
	Query string `json:"query,omitempty"`
	Code  string `json:"code,omitempty"`
	Tail  int    `json:"tail,omitempty"`
}

// Query runs as a subquery, in which a database refuses a statement that writes.
func (c Client) Query(ctx context.Context, query string) (database.Rows, error) {
	text, err := c.call(ctx, "execute_sql_query", arguments{Query: "SELECT * FROM (" + query + ") AS q"})
	if err != nil {
		return database.Rows{}, err
	}
	return readRows(text)
}

// RaisedError is an exception in evaluated code.
type RaisedError struct{ Message string }

func (e *RaisedError) Error() string { return e.Message }

// Eval returns the inspected value of Elixir code.
func (c Client) Eval(ctx context.Context, code string) (string, error) {
	text, err := c.call(ctx, "project_eval", arguments{Code: code})
	if at := strings.LastIndex(text, "\n\nResult:\n\n"); at >= 0 && strings.HasPrefix(text, "IO:\n") {
		text = text[at+len("\n\nResult:\n\n"):]
	}
	// Tidewave reports an exception as an ordinary value.
	if strings.HasPrefix(text, `"** (`) {
		message, _, _ := strings.Cut(Unquote(text), "\n")
		return "", &RaisedError{Message: message}
	}
	return text, err
}

// Unquote returns the content of an inspected string, and any other value as it is.
func Unquote(inspected string) string {
	if text, err := strconv.Unquote(strings.ReplaceAll(inspected, `\#{`, "#{")); err == nil && inspected[0] == '"' {
		return text
	}
	return inspected
}

// Logs returns the entries that the app still holds, oldest first.
func (c Client) Logs(ctx context.Context) (string, error) {
	return c.call(ctx, "get_logs", arguments{Tail: logEntries})
}

func (c Client) call(ctx context.Context, tool string, with arguments) (string, error) {
	given, _ := json.Marshal(with) // strings and numbers always encode
	message := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, given)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, string(c), strings.NewReader(message))
	if err != nil {
		return "", err
	}
	request.URL.Path, request.URL.RawQuery = "/tidewave/mcp", ""
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var reply struct {
		Error  *struct{ Message string }
		Result struct {
			Content []struct{ Text string }
			IsError bool
		}
	}
	err = json.NewDecoder(io.LimitReader(response.Body, replyLimit)).Decode(&reply)
	switch {
	case err == nil && reply.Error != nil:
		return "", fmt.Errorf("the app's Tidewave refused %s: %s", tool, reply.Error.Message)
	case err != nil || len(reply.Result.Content) == 0:
		return "", fmt.Errorf("no Tidewave answers at %s (HTTP %.3s); add it to the app, or set qa.database and qa.log", c, response.Status)
	case reply.Result.IsError:
		return "", errors.New(cmp.Or(reply.Result.Content[0].Text, tool+" failed"))
	}
	return reply.Result.Content[0].Text, nil
}
