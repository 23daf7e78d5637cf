// Package release decides whether a run, or all runs of one version, show that a skill is ready for release.
// It records sign-offs and waivers. A wrong "ready" is the worst result, so any doubt blocks.
package release

import (
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
)

// Kind says what a finding is about.
type Kind string

// What blocks a release.
const (
	// Partial is a run that is one shard of a plan.
	Partial Kind = "shard"
	// Outdated is a run that another version of the suite graded.
	Outdated        Kind = "outdated"
	PreflightFailed Kind = "preflight"
	Failed          Kind = "fail"
	// Unjudged is a cell that ended in an error, or was blocked or skipped.
	Unjudged Kind = "not-judged"
	NotRun   Kind = "not-run"
	Awaiting Kind = "awaiting"
	// Stale is a scenario whose inputs have changed since its cells ran.
	Stale Kind = "stale"
	// OtherSkill is a cell that was made with another version of the skill.
	OtherSkill Kind = "other-skill"
	Differs    Kind = "parity"
	Rejected   Kind = "rejected"
	Unsigned   Kind = "no-signoff"
	NoVideo    Kind = "no-video"
	// Unsure is a cell with a check that is a guess, which nobody has settled.
	Unsure Kind = "unsure"
	// Unfit is a cell that fails an advisory check which a release requires, such as that the skill was loaded.
	Unfit Kind = "does-not-count"
)

// StandIn is a manual pass that counts for a program's cell. A known gap and a
// waiver keep the kind of what they excuse.
const StandIn Kind = "stand-in"

// NotAsked is a scenario that a runtime cannot take, such as a trigger case on a manual one.
const NotAsked Kind = "not-asked"

// The kinds of settled check.
const (
	Ruled  Kind = "ruled"
	Judged Kind = "judged"
)

// Finding is one thing that blocks a release, or would if it were not excused.
type Finding struct {
	Kind Kind `json:"kind"`
	// Run, Scenario, Runtime and Trial are left out where the finding is about more than one.
	Run      string `json:"run,omitempty"`
	Scenario string `json:"scenario,omitempty"`
	Runtime  string `json:"runtime,omitempty"`
	Trial    int    `json:"trial,omitempty"`
	Text     string `json:"text"`
	// Details are the failed checks, or the differences.
	Details []string `json:"details,omitempty"`
	// Tag names the known gap, or the rule by which a cell stands in.
	Tag string `json:"tag,omitempty"`
	// Reason is that of the known gap or the waiver, and By who gave the waiver.
	Reason string `json:"reason,omitempty"`
	By     string `json:"by,omitempty"`
}

// Key is the cell that the finding is about, as far as it names one.
func (f Finding) Key() recordings.Key {
	return recordings.Key{Scenario: f.Scenario, Runtime: f.Runtime, Trial: f.Trial, Arm: recordings.WithSkill}
}

// Waivable reports whether Waive can excuse the finding.
func (f Finding) Waivable() bool { return f.Kind == Failed || f.Kind == Differs }

// Check compares a run with what a release requires.
type Check struct {
	// Run has no id in the check of a candidate.
	Run   recordings.Run `json:"-"`
	Ready bool           `json:"ready"`
	// Runtimes and Scenarios are the required ones.
	Runtimes  []string  `json:"runtimes"`
	Scenarios []string  `json:"scenarios"`
	Blockers  []Finding `json:"blockers"`
	KnownGaps []Finding `json:"known_gaps"`
	Waivers   []Finding `json:"waivers"`
	StandIns  []Finding `json:"stand_ins"`
	NotAsked  []Finding `json:"not_asked,omitempty"`
	// Settled are the cells that count, and have a check whose status is a person's or a judge's.
	Settled []Finding `json:"settled"`
	Notes   []string  `json:"notes"`
	// SkillNow is the version in the checkout, where that is known to be another than the run's.
	SkillNow *skill.Version `json:"skill_now,omitempty"`
	// Parity compares only the cells that count, and leaves out what waived failures cause.
	Parity []score.Parity `json:"-"`
	// Compared are the trials that Parity is about. In a candidate there is one for each square, and its number is 1.
	Compared []recordings.Entry `json:"-"`
	// Readings are the trials that count, with their sign-offs.
	Readings []Reading `json:"-"`

	// byHand are the required runtimes that a person drives.
	byHand []string
}

// Reading is a trial as the spot-check sees it.
type Reading struct {
	recordings.Entry
	// Required is set where the release asks a person to read it.
	Required bool
	// Signoff is nil until someone has.
	Signoff *recordings.Signoff
}

// Is reports whether the reading is of the same attempt as a trial.
func (r Reading) Is(t recordings.Entry) bool {
	return r.Cell.Key == t.Cell.Key && r.Cell.Attempt == t.Cell.Attempt && r.Recording.ID == t.Recording.ID
}
