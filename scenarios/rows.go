package scenarios

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// row is one case of a table.
type row struct {
	line   int
	values map[string]value
}

// value is what a row holds in one column.
type value struct {
	text string
	// isStructure is true when the text is a JSON list or object.
	isStructure bool
}

// readRows reads a table by the ending of its name. Its errors begin with the name.
func readRows(name, text string) (rows []row, err error) {
	switch strings.ToLower(path.Ext(name)) {
	case ".jsonl", ".ndjson":
		rows, err = jsonRows(name, text)
	case ".csv", ".tsv":
		rows, err = csvRows(name, text)
	default:
		err = fmt.Errorf("%s: a table of cases is a .jsonl or a .csv file", name)
	}
	if err == nil && len(rows) == 0 {
		err = fmt.Errorf("%s: holds no case", name)
	}
	return rows, err
}

func jsonRows(name, text string) (rows []row, err error) {
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var columns map[string]json.RawMessage
		if err := json.Unmarshal([]byte(line), &columns); err != nil {
			return nil, fmt.Errorf("%s:%d: each line must be one JSON object: %w", name, i+1, err)
		}
		read := row{line: i + 1, values: map[string]value{}}
		for column, raw := range columns {
			var held value
			if json.Unmarshal(raw, &held.text) != nil {
				held = value{text: string(raw), isStructure: raw[0] == '[' || raw[0] == '{'}
			}
			read.values[column] = held
		}
		rows = append(rows, read)
	}
	return rows, nil
}

func csvRows(name, text string) (rows []row, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord = -1
	// A spreadsheet separates columns by what its locale does not use in numbers.
	header, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if at := strings.IndexAny(header, ",;\t"); at >= 0 {
		reader.Comma = rune(header[at])
	}
	reader.TrimLeadingSpace = reader.Comma != '\t'
	var columns []string
	for {
		fields, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf(`%s:%d: %w; put a value that holds " in quotes, with each of its own doubled`, name, fault.StartLine, fault.Err)
		}
		line, _ := reader.FieldPos(0)
		for i, field := range fields {
			fields[i] = strings.TrimSpace(field)
		}
		switch {
		case strings.Join(fields, "") == "":
		case columns == nil:
			columns = fields
		default:
			read, err := rowOf(columns, fields, line)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, line, err)
			}
			rows = append(rows, read)
		}
	}
}

func rowOf(columns, fields []string, line int) (row, error) {
	read := row{line: line, values: map[string]value{}}
	if len(fields) < len(columns) && columns[len(fields)] != "" {
		return read, fmt.Errorf("the row has no value for %q", columns[len(fields)])
	}
	for i, field := range fields {
		isNamed := i < len(columns) && columns[i] != ""
		switch {
		case !isNamed && field != "":
			return read, fmt.Errorf("%q stands in a column without a name; put a value that holds the separator in quotes", field)
		case isNamed && slices.Index(columns, columns[i]) < i:
			return read, fmt.Errorf("two columns have the name %q", columns[i])
		case isNamed:
			read.values[columns[i]] = value{text: field}
		}
	}
	return read, nil
}
