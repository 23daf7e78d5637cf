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
	"regexp"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/qa/database"
	"github.com/helix-bench/helix-bench/internal/system/disk"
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

// Eval returns the inspected value of Elixir code or, if it raised an exception, that exception's message.
func (c Client) Eval(ctx context.Context, code string) (text string, raised bool, err error) {
	const resultHeading = "\n\nResult:\n\n"
	text, err = c.call(ctx, "project_eval", arguments{Code: code})
	if at := strings.LastIndex(text, resultHeading); at >= 0 && strings.HasPrefix(text, "IO:\n") {
		text = text[at+len(resultHeading):]
	}
	// Tidewave reports an exception as an ordinary value.
	raised = strings.HasPrefix(text, `"** (`)
	if raised {
		text, _, _ = strings.Cut(Unquote(text), "\n")
	}
	return text, raised, err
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
	const allThatItKeeps = 1024
	return c.call(ctx, "get_logs", arguments{Tail: allThatItKeeps})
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
	err = json.NewDecoder(io.LimitReader(response.Body, 16*disk.MiB)).Decode(&reply)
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

// readRows reads a driver's result struct, as Elixir's inspect prints it.
func readRows(text string) (database.Rows, error) {
	var rows database.Rows
	start := strings.Index(text, "{")
	counted := false
	for _, field := range items(text[max(start, 0):]) {
		name, value, _ := strings.Cut(field, ": ")
		switch name {
		case "columns":
			rows.Columns = cells(value)
		case "rows":
			for _, row := range items(value) {
				rows.Values = append(rows.Values, cells(row))
			}
		case "num_rows":
			count, err := strconv.Atoi(strings.ReplaceAll(value, "_", ""))
			rows.Count, counted = count, err == nil
		}
	}
	if !counted || len(rows.Columns) == 0 {
		return rows, fmt.Errorf("cannot read Tidewave's answer as rows: %s", text)
	}
	return rows, nil
}

func cells(list string) []string {
	var row []string
	// Inspect prints a list of small integers as text.
	if characters, ok := strings.CutPrefix(strings.Replace(list, "~c", "", 1), `"`); ok || strings.HasPrefix(list, "'") {
		for _, r := range Unquote(`"` + strings.TrimPrefix(characters[:len(characters)-1], "'") + `"`) {
			row = append(row, strconv.Itoa(int(r)))
		}
		return row
	}
	wrapped := regexp.MustCompile(`^(?:~[A-Z]\[(.*)\]|Decimal\.new\("(.*)"\)|#Decimal<(.*)>)$`)
	for _, item := range items(list) {
		switch {
		case item == "nil":
			item = database.Null
		case wrapped.MatchString(item):
			item = wrapped.ReplaceAllString(item, "$1$2$3")
		default:
			item = Unquote(item)
		}
		row = append(row, item)
	}
	return row
}

// items splits what stands between a pair of brackets at its outermost commas.
func items(text string) []string {
	var found []string
	depth, start := 0, 1
	cut := func(end int) {
		if item := strings.TrimSpace(text[start:end]); item != "" {
			found = append(found, item)
		}
		start = end + 1
	}
	for _, at := range regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|<<|>>|[\[\]{}(),]`).FindAllStringIndex(text, -1) {
		switch text[at[0]] {
		case '[', '{', '(', '<':
			depth++
		case ']', '}', ')', '>':
			depth--
			if depth == 0 {
				cut(at[0])
				return found
			}
		case ',':
			if depth == 1 {
				cut(at[0])
			}
		}
	}
	return nil
}
