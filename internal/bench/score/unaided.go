package score

import (
	"github.com/helix-bench/helix-bench/recordings"
)

// Unaided is what a runtime passed of one scenario without the skill. Those criteria say nothing about the skill.
type Unaided struct {
	Scenario string `json:"scenario"`
	Runtime  string `json:"runtime"`
	// Share counts the trials that passed as a whole.
	Share
	// NeedsSkill is true when a pass as a whole fails the run.
	NeedsSkill bool `json:"needs_skill,omitempty"`
	// Criteria are those that can block, and passed in at least one trial.
	Criteria []UnaidedCriterion `json:"criteria"`
}

// UnaidedCriterion counts one criterion's passes without the skill.
type UnaidedCriterion struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Share
}

// NeedlessSkill lists the rates without the skill that have a pass in a scenario which should need it. Each fails the run.
func (c Card) NeedlessSkill() (rates []*Rate) {
	for _, rate := range c.Rates {
		if rate.Arm != recordings.WithoutSkill || rate.Passed == 0 {
			continue
		}
		if info, _ := c.Run.Suite.Scenario(rate.Scenario); info.NeedsSkill {
			rates = append(rates, rate)
		}
	}
	return rates
}

// Unaided lists what passed in the arm without the skill.
func (c Card) Unaided() (all []Unaided) {
	for _, rate := range c.Rates {
		unaided := Unaided{Scenario: rate.Scenario, Runtime: rate.Runtime, Share: Share{rate.Passed, rate.Graded}}
		for _, criterion := range rate.Criteria {
			if !criterion.Advisory && criterion.Passed > 0 {
				unaided.Criteria = append(unaided.Criteria, UnaidedCriterion{criterion.ID, criterion.Title, criterion.Share})
			}
		}
		if rate.Arm == recordings.WithoutSkill && len(unaided.Criteria) > 0 {
			info, _ := c.Run.Suite.Scenario(rate.Scenario)
			unaided.NeedsSkill = info.NeedsSkill
			all = append(all, unaided)
		}
	}
	return all
}
