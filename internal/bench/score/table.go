package score

import (
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// Row is a scenario, or a table in place of all its cases.
type Row struct {
	recordings.ScenarioInfo
	// Cases is empty unless the row is a table.
	Cases []recordings.ScenarioInfo
}

// Gather puts the items that share a key in one list, at the place of the first. An item with an empty key stays alone.
func Gather[T any](items []T, keyOf func(T) string) (lists [][]T) {
	at := map[string]int{}
	for _, item := range items {
		key := keyOf(item)
		if i, seen := at[key]; seen && key != "" {
			lists[i] = append(lists[i], item)
			continue
		}
		at[key] = len(lists)
		lists = append(lists, []T{item})
	}
	return lists
}

// Fold puts one row in place of each table's cases, where the first of them stood.
func Fold(infos []recordings.ScenarioInfo) (rows []Row) {
	for _, cases := range Gather(infos, func(info recordings.ScenarioInfo) string { return info.Table }) {
		first := cases[0]
		if first.Table == "" {
			rows = append(rows, Row{ScenarioInfo: first})
		} else {
			rows = append(rows, Row{ScenarioInfo: recordings.ScenarioInfo{ID: first.Table, Title: first.TableTitle}, Cases: cases})
		}
	}
	return rows
}

// IsTable reports whether the row stands for cases.
func (r Row) IsTable() bool { return len(r.Cases) > 0 }

// Scenarios are a table's cases, or else the row's one scenario.
func (r Row) Scenarios() []recordings.ScenarioInfo {
	if r.IsTable() {
		return r.Cases
	}
	return []recordings.ScenarioInfo{r.ScenarioInfo}
}

// RateOfRow is a scenario's rate, or the sum over a table's cases. It is nil where there is no cell.
func (c Card) RateOfRow(row Row, column Column) *Rate {
	if !row.IsTable() {
		return c.Rate(row.ID, column)
	}
	sum := &Rate{Scenario: row.ID, Column: column, Counts: Counts{}, Standings: map[string]int{}, isTable: true}
	for _, info := range row.Cases {
		if rate := c.Rate(info.ID, column); rate != nil {
			sum.addCase(rate)
		}
	}
	if sum.Counts.Total() == 0 {
		return nil
	}
	return sum
}

// addCase adds a case to its table's sum. It leaves the statistics out, since a table's cases are not trials of one thing.
func (r *Rate) addCase(one *Rate) {
	if r.Counts.Total() == 0 || Severity(one.Worst) > Severity(r.Worst) {
		r.Worst = one.Worst
	}
	for status, count := range one.Counts {
		r.Counts[status] += count
	}
	for standing, count := range one.Standings {
		r.Standings[standing] += count
	}
	r.Graded += one.Graded
	r.Passed += one.Passed
	r.Flaky = r.Flaky || one.Flaky
	r.Usage = outcome.Sum(r.Usage, one.Usage)
	r.DurationMS += one.DurationMS
}

// RowParity is the parity of a scenario, or of all the cases of a table.
type RowParity struct {
	Status  verify.Status
	Summary string
	// Differing are the scenarios on which the runtimes disagree.
	Differing []Parity
}

// ParityOfRow reports false where no runtimes were compared.
func (c Card) ParityOfRow(row Row) (RowParity, bool) {
	var compared []Parity
	wanted := map[string]bool{}
	for _, info := range row.Scenarios() {
		wanted[info.ID] = true
	}
	for _, parity := range c.Parity {
		if wanted[parity.Scenario] {
			compared = append(compared, parity)
		}
	}
	if len(compared) == 0 {
		return RowParity{}, false
	}
	sum := RowParity{Status: compared[0].Status, Summary: compared[0].Summary()}
	sum.Differing = slices.DeleteFunc(slices.Clone(compared), func(p Parity) bool { return !p.Fails() })
	switch {
	case row.IsTable() && len(sum.Differing) > 0:
		sum.Status, sum.Summary = verify.Fail, fmt.Sprintf("differ in %d of %d", len(sum.Differing), len(compared))
	case row.IsTable():
		sum.Summary = fmt.Sprintf("agree in %d", len(compared))
	}
	return sum, true
}
