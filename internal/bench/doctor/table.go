package doctor

import (
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/scenarios"
)

// checkTable says once what holds for several cases. A case whose control fails keeps its own name.
func (r *Report) checkTable(table *scenarios.Scenario, cases []*scenarios.Scenario, controls map[string][]scenarios.Control) {
	var each Report
	for _, scenario := range cases {
		each.checkControls(scenario, controls[scenario.ID])
	}
	for len(each.Items) > 0 {
		item, before := each.Items[0], len(each.Items)
		each.Items = slices.DeleteFunc(each.Items[1:], func(other Item) bool {
			return item.Status != Fail && other.Status == item.Status && other.Text == item.Text
		})
		switch alike := before - len(each.Items); {
		case alike == 1:
		case alike == len(cases):
			item.Name = fmt.Sprintf("%s (%d cases)", table.Label(), alike)
		default:
			item.Name = fmt.Sprintf("%s (%d of %d cases)", table.Label(), alike, len(cases))
		}
		r.add(item.Group, item.Name, item.Status, "%s", item.Text)
	}
}
