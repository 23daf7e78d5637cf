package score

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// Triggering says how well one runtime chose when to load the skill, over all of a run's trigger cases.
type Triggering struct {
	Column
	TriggerCounts
	// Tables has the same for each table of cases. A trigger case need not be in one.
	Tables []TableTriggering `json:"tables,omitempty"`
}

// TableTriggering is the part of a Triggering that one table gives.
type TableTriggering struct {
	Table string `json:"table"`
	Title string `json:"title"`
	TriggerCounts
}

// TriggerCounts counts each trial of some trigger cases.
type TriggerCounts struct {
	// Precision is the part of the loads that were wanted, and is nil when the skill was never loaded.
	Precision *float64 `json:"precision"`
	// Recall is the part of the wanted loads that happened, and is nil when no answered case wanted one.
	Recall *float64 `json:"recall"`

	TruePositives  int `json:"true_positives"`
	FalsePositives int `json:"false_positives"`
	FalseNegatives int `json:"false_negatives"`
	TrueNegatives  int `json:"true_negatives"`
	// Unsure counts those of the answers above that are guesses.
	Unsure int `json:"unsure"`

	// These gave no answer, and are in neither ratio. Empty is a turn with no reply and no change.
	NotSeen int `json:"not_seen"`
	Errors  int `json:"errors"`
	Empty   int `json:"empty"`
	Skipped int `json:"skipped"`
}

func (c *Card) addTrigger(info recordings.ScenarioInfo, cell recordings.Cell) {
	column := ColumnOf(cell)
	i := slices.IndexFunc(c.Triggers, func(t Triggering) bool { return t.Column == column })
	if i < 0 {
		i = len(c.Triggers)
		c.Triggers = append(c.Triggers, Triggering{Column: column})
	}
	all := &c.Triggers[i]
	all.add(info.Trigger, cell)
	if info.Table == "" {
		return
	}
	j := slices.IndexFunc(all.Tables, func(t TableTriggering) bool { return t.Table == info.Table })
	if j < 0 {
		j = len(all.Tables)
		all.Tables = append(all.Tables, TableTriggering{Table: info.Table, Title: info.TableTitle})
	}
	all.Tables[j].add(info.Trigger, cell)
}

func (t *TriggerCounts) add(trigger verify.Trigger, cell recordings.Cell) {
	check := verify.Result{Status: verify.Skip}
	if i := slices.IndexFunc(cell.Checks, func(r verify.Result) bool { return r.ID == trigger.Check }); i >= 0 {
		check = cell.Checks[i]
	}
	// A trigger check points at the reply only to say that there was none.
	isEmpty := len(check.Evidence) > 0 && check.Evidence[0].Path == verify.InReply
	switch {
	case cell.Status == recordings.Error:
		t.Errors++
	case check.Status == verify.Skip && check.Unseen:
		t.NotSeen++
	case check.Status == verify.Skip:
		t.Skipped++
	case check.Status == verify.Fail && isEmpty:
		t.Empty++
	default:
		t.addAnswer(trigger.Expected, check)
	}
}

func (t *TriggerCounts) addAnswer(wanted bool, check verify.Result) {
	passed := check.Status == verify.Pass
	switch {
	case wanted && passed:
		t.TruePositives++
	case wanted:
		t.FalseNegatives++
	case passed:
		t.TrueNegatives++
	default:
		t.FalsePositives++
	}
	if check.Unsure {
		t.Unsure++
	}
	t.Precision, t.Recall = t.PrecisionShare().ratio(), t.RecallShare().ratio()
}

// PrecisionShare is the wanted loads out of all loads.
func (t TriggerCounts) PrecisionShare() Share {
	return Share{t.TruePositives, t.TruePositives + t.FalsePositives}
}

// RecallShare is the loads out of the answered cases that wanted one.
func (t TriggerCounts) RecallShare() Share {
	return Share{t.TruePositives, t.TruePositives + t.FalseNegatives}
}

// Answered counts the trials that the ratios rest on.
func (t TriggerCounts) Answered() int {
	return t.TruePositives + t.FalsePositives + t.FalseNegatives + t.TrueNegatives
}

// Total counts all trials.
func (t TriggerCounts) Total() int { return t.Answered() + t.NotSeen + t.Errors + t.Empty + t.Skipped }

// Basis is "57 of 60 answered (1 unsure); not counted: 2 not seen, 1 error".
func (t TriggerCounts) Basis() string {
	text := fmt.Sprintf("%d of %d answered", t.Answered(), t.Total())
	if t.Unsure > 0 {
		text += fmt.Sprintf(" (%d unsure)", t.Unsure)
	}
	var others []string
	add := func(count int, words string) {
		if count > 0 {
			others = append(others, words)
		}
	}
	add(t.NotSeen, fmt.Sprintf("%d not seen", t.NotSeen))
	add(t.Errors, figure.Count(t.Errors, "error"))
	add(t.Empty, figure.Count(t.Empty, "empty turn"))
	add(t.Skipped, fmt.Sprintf("%d skipped", t.Skipped))
	if len(others) > 0 {
		text += "; not counted: " + strings.Join(others, ", ")
	}
	return text
}

// Summary is "precision 97% (28/29), recall 93% (28/30)".
func (t TriggerCounts) Summary() string {
	return "precision " + t.PrecisionShare().Percent() + ", recall " + t.RecallShare().Percent()
}

func (s Share) ratio() *float64 {
	if s.Of == 0 {
		return nil
	}
	return new(s.Rate())
}

// Percent is "93% (28/30)", or "undefined" for a share of none. It never rounds to 100% or to 0%.
func (s Share) Percent() string {
	if s.Of == 0 {
		return "undefined"
	}
	percent := math.Round(100 * s.Rate())
	if 0 < s.Passed && s.Passed < s.Of {
		percent = min(max(percent, 1), 99)
	}
	return fmt.Sprintf("%.0f%% (%s)", percent, s)
}
