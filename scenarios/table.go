package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// Table is a scenario's file whose rows are each a scenario.
type Table struct {
	ID, Name, Title string
}

var notInID = lazy.MustCompile(`[^\pL\pN_.-]+`)

// readTable makes a scenario of each row.
func (l *loader) readTable(file yamlfile.File) (nodes []node, err error) {
	name := textOf(file, "cases")
	text, err := l.fixture.Text(name)
	if err != nil {
		return nil, file.At(err, "cases")
	}
	rows, err := readRows(name, text)
	if err != nil {
		return nil, file.At(err, "cases")
	}
	lines := map[string]int{}
	for i, row := range rows {
		ownID, _ := row.value("id") // the column is optional
		id := cmp.Or(notInID.ReplaceAllString(ownID.text, "-"), strconv.Itoa(i+1))
		if line, twice := lines[strings.ToLower(id)]; twice {
			return nil, file.At(fmt.Errorf("%s:%d: the id %q is also that of line %d", name, row.line, id, line), "cases")
		}
		lines[strings.ToLower(id)] = row.line
		read, err := l.readCase(file, row, id)
		if fault, ok := errors.AsType[*yamlfile.Error](err); ok {
			fault.Err = fmt.Errorf("%w (for the case at %s:%d)", fault.Err, name, row.line)
		}
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, read)
	}
	return nodes, nil
}

func (l *loader) readCase(file yamlfile.File, row row, id string) (node, error) {
	title := textOf(file, "title")
	file.Root = yamlfile.Copy(file.Root)
	for key, value := range yamlfile.Pairs(file.Root) {
		if slices.Contains([]string{"id", "name", "cases"}, key.Value) {
			continue
		}
		if err := row.fillNode(file, key.Value, value); err != nil {
			return node{}, err
		}
	}
	n, err := l.readScenario(file, &row)
	if err != nil {
		return n, err
	}
	if n.spec.Preflight {
		return n, file.At(errors.New("the preflight has no cases"), "cases")
	}
	n.Table = Table{ID: n.ID, Name: n.Name, Title: n.spec.Name}
	if !placeholder.MatchString(title) {
		const longestTitle = 60
		n.Table.Title = cmp.Or(title, n.spec.Name)
		n.Title = printable.Clip(n.Request, longestTitle)
	}
	n.ID, n.Name = n.ID+"."+id, n.Name+"."+id
	return n, nil
}
