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

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// row is one case of a table.
type row struct {
	line   int
	values map[string]value
	// isInArguments is true while the row fills a check's arguments.
	isInArguments bool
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
	case ".csv":
		rows, err = csvRows(name, text)
	case ".tsv":
		rows, err = tsvRows(name, text)
	default:
		err = fmt.Errorf("%s: a table of cases is a .jsonl, .csv or .tsv file", name)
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
		if strings.HasPrefix(strings.TrimSpace(line), "[") {
			return nil, fmt.Errorf("%s:%d: each line must be one JSON object, with no list around them", name, i+1)
		}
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

// record is the fields that begin at one line of a table.
type record struct {
	line   int
	fields []string
}

// separatorLine is how Excel is told a file's separator.
var separatorLine = lazy.MustCompile(`^"?sep=([,;|\t])"?[,;]*\n`)

func csvRows(name, text string) ([]row, error) {
	// A spreadsheet separates columns by what its locale does not use in numbers.
	separator := ','
	header, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if stated := separatorLine.FindStringSubmatch(text); stated != nil {
		separator, text = rune(stated[1][0]), "\n"+text[len(stated[0]):]
	} else if at := strings.IndexAny(header, ",;\t"); at >= 0 {
		separator = rune(header[at])
	}
	records, err := quotedRecords(name, text, separator)
	if err != nil {
		return nil, err
	}
	return rowsOf(name, records)
}

// tsvRows reads both dialects: Excel quotes values as in CSV, and most other programs never do.
func tsvRows(name, text string) ([]row, error) {
	records, err := quotedRecords(name, text, '\t')
	if err != nil {
		records = nil
		for i, line := range strings.Split(text, "\n") {
			records = append(records, record{i + 1, strings.Split(line, "\t")})
		}
	}
	return rowsOf(name, records)
}

func quotedRecords(name, text string, separator rune) (records []record, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.TrimLeadingSpace = separator != '\t'
	for {
		fields, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf(`%s:%d: %w; put a value that holds " in quotes, with each of its own doubled`, name, fault.StartLine, fault.Err)
		}
		line, _ := reader.FieldPos(0)
		records = append(records, record{line, fields})
	}
}

// rowsOf takes the first record that holds anything as the names of the columns.
func rowsOf(name string, records []record) (rows []row, err error) {
	var header record
	for _, r := range records {
		for i, field := range r.fields {
			r.fields[i] = strings.TrimSpace(field)
		}
		switch {
		case strings.Join(r.fields, "") == "":
		case header.fields == nil:
			header = r
		default:
			read, err := rowOf(header.fields, r.fields, r.line)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w (line %d must name the columns)", name, r.line, err, header.line)
			}
			rows = append(rows, read)
		}
	}
	return rows, nil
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
