package tidewave

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/qa/database"
)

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
