package scenarios

import "slices"

// Folded returns the suite for a view of its graph: one scenario, which cannot be run, stands for each table.
// The cases of the open tables follow it as its children. cases has those of every table, by its id.
func (s *Suite) Folded(open ...string) (folded *Suite, cases map[string][]*Scenario) {
	folded = new(*s)
	folded.Scenarios, cases = nil, map[string][]*Scenario{}
	tableOf := map[string]string{}
	for _, scenario := range s.Scenarios {
		shown, table := *scenario, scenario.Table
		if parent := tableOf[shown.After]; parent != "" {
			shown.After = parent
		}
		if table.ID == "" {
			folded.Scenarios = append(folded.Scenarios, &shown)
			continue
		}
		if cases[table.ID] == nil {
			whole := &Scenario{ID: table.ID, Name: table.Name, Title: table.Title, Summary: shown.Summary, After: shown.After}
			folded.Scenarios = append(folded.Scenarios, whole)
		}
		tableOf[shown.ID], cases[table.ID] = table.ID, append(cases[table.ID], scenario)
		if slices.Contains(open, table.ID) {
			shown.After = table.ID
			folded.Scenarios = append(folded.Scenarios, &shown)
		}
	}
	return folded, cases
}
