package steps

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
)

func tidewaveSteps() []definition {
	return []definition{
		action("I evaluate [{code}]", "I evaluate `Shop.Seeds.run()`", evaluate),
		subject("(the [Elixir] expression|evaluating) {code}", "the expression `Shop.total(1)` returns 1500", lookAtValue),
	}
}

func lookAtValue(ctx context.Context, w *World, c Call) (observation, error) {
	const resultHeading = "\n\nResult:\n\n"
	value, err := w.callTidewave(ctx, "project_eval", toolArguments{Code: c.text("code")})
	if at := strings.LastIndex(value, resultHeading); at >= 0 && strings.HasPrefix(value, "IO:\n") {
		value = value[at+len(resultHeading):]
	}
	seen := observation{what: "the value of " + c.text("code"), text: unquote(value), aliases: []string{value}, isProse: true, holds: true}
	if strings.HasPrefix(value, `"** (`) { // Tidewave reports an exception as an ordinary value
		value, _, _ = strings.Cut(seen.text, "\n")
		seen.text, seen.unreadable = "", value
	} else if strings.Contains(value, " ...") {
		seen.doubt = "Tidewave cut the value short"
	}
	w.show("tidewave project_eval", c.text("code")+"\n"+value)
	return seen, err
}

func evaluate(ctx context.Context, w *World, c Call) error {
	seen, err := lookAtValue(ctx, w, c)
	if seen.unreadable != "" {
		return &Mismatch{"the code to run", seen.unreadable}
	}
	return err
}

// unquote returns the content of an inspected string, and any other value as it is.
func unquote(inspected string) string {
	if text, err := strconv.Unquote(strings.ReplaceAll(inspected, `\#{`, "#{")); err == nil && inspected[0] == '"' {
		return text
	}
	return inspected
}

// tidewaveLog returns all of the 1024 entries that Tidewave keeps, oldest first.
func (w *World) tidewaveLog(ctx context.Context) (string, error) {
	return w.callTidewave(ctx, "get_logs", toolArguments{Tail: 1024})
}

type toolArguments struct {
	Query string `json:"query,omitempty"`
	Code  string `json:"code,omitempty"`
	Tail  int    `json:"tail,omitempty"`
}

// callTidewave uses one of the MCP tools that Tidewave adds to a Phoenix app.
// Tidewave keeps no session, so each call is one POST with no MCP handshake.
func (w *World) callTidewave(ctx context.Context, tool string, with toolArguments) (string, error) {
	app, err := w.address("")
	if err != nil {
		return "", err
	}
	given, _ := json.Marshal(with) // strings and numbers always encode
	message := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, given)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, app, strings.NewReader(message))
	if err != nil {
		return "", err
	}
	request.URL.Path, request.URL.RawQuery = "/tidewave/mcp", ""
	request.Header.Set("Content-Type", "application/json")
	got, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer got.Body.Close()
	var reply struct {
		Error  *struct{ Message string }
		Result struct {
			Content []struct{ Text string }
			IsError bool
		}
	}
	err = json.NewDecoder(io.LimitReader(got.Body, bodyLimit)).Decode(&reply)
	switch {
	case err == nil && reply.Error != nil:
		return "", fmt.Errorf("the app's Tidewave refused %s: %s", tool, reply.Error.Message)
	case err != nil || len(reply.Result.Content) == 0:
		return "", fmt.Errorf("no Tidewave answers at %s (HTTP %.3s); add it to the app, or set qa.database and qa.log", app, got.Status)
	case reply.Result.IsError:
		return "", errors.New(cmp.Or(reply.Result.Content[0].Text, tool+" failed"))
	}
	return reply.Result.Content[0].Text, nil
}

// tidewaveQuery runs a query as a subquery, in which a database refuses a statement that writes.
// The answer is a driver's result struct, as Elixir's inspect prints it.
func (w *World) tidewaveQuery(ctx context.Context, query string) (rows database.Rows, err error) {
	text, err := w.callTidewave(ctx, "execute_sql_query", toolArguments{Query: "SELECT * FROM (" + query + ") AS q"})
	if err != nil {
		return rows, err
	}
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

func cells(list string) (row []string) {
	// Inspect prints a list of small integers as text.
	if characters, ok := strings.CutPrefix(strings.Replace(list, "~c", "", 1), `"`); ok || strings.HasPrefix(list, "'") {
		for _, r := range unquote(`"` + strings.TrimPrefix(characters[:len(characters)-1], "'") + `"`) {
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
			item = unquote(item)
		}
		row = append(row, item)
	}
	return row
}

// items splits what stands between a pair of brackets at its outermost commas.
func items(text string) (found []string) {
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
