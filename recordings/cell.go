package recordings

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// Arm says whether a cell had the skill.
type Arm string

// The arms of a run.
const (
	WithSkill    Arm = "with-skill"
	WithoutSkill Arm = "without-skill"
)

// Key names a cell within a run.
type Key struct {
	Scenario string `json:"scenario"`
	Runtime  string `json:"runtime"`
	Trial    int    `json:"trial"`
	Arm      Arm    `json:"arm"`
}

func (k Key) String() string {
	text := k.Scenario + " on " + k.Runtime
	if k.Trial > 1 {
		text += fmt.Sprintf(", trial %d", k.Trial)
	}
	if k.Arm == WithoutSkill {
		text += ", without the skill"
	}
	return text
}

// Pair is the key's scenario and runtime.
func (k Key) Pair() Pair { return Pair{k.Scenario, k.Runtime} }

// Matches reports whether the key has each field that is set in want.
func (k Key) Matches(want Key) bool {
	want.Scenario, want.Runtime = cmp.Or(want.Scenario, k.Scenario), cmp.Or(want.Runtime, k.Runtime)
	want.Trial, want.Arm = cmp.Or(want.Trial, k.Trial), cmp.Or(want.Arm, k.Arm)
	return k == want
}

// Status is how a cell ended.
type Status string

// The statuses of a cell.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	// Error is a turn that could not be judged; it is never a pass or a fail.
	Error Status = "error"
	// Blocked is a cell whose runtime failed its preflight or was stopped, or whose parent in a chain did not pass.
	Blocked Status = "blocked"
	// KnownGap is a failure where a listed gap applies.
	KnownGap Status = "known-gap"
	// Awaiting is a manual cell that is not yet handed in.
	Awaiting Status = "awaiting"
	Skipped  Status = "skipped"
)

// Graded reports whether a turn finished and its checks were run.
func (s Status) Graded() bool { return s == Pass || s == Fail || s == KnownGap }

// Mark is the status as one character, so that colour is not its only sign.
func (s Status) Mark() string { return verdict.Mark(s) }

// StatusOf converts the verdict of one check, or of all, to a status.
func StatusOf(status verify.Status) Status {
	if status == verify.Skip {
		return Skipped
	}
	return Status(status)
}

// Reason says why a cell was skipped.
type Reason string

// The reasons for skipping.
const (
	// NotRun is a cell of the plan that has no file: its run was stopped, or is still going.
	NotRun Reason = "not-run"
	Budget Reason = "budget"
	// NothingApplies is a cell, or a preflight, all of whose checks were skipped.
	NothingApplies Reason = "nothing-applies"
	// Unsupported is a scenario that asks for what its runtime cannot do, such as to hold a conversation.
	Unsupported Reason = "unsupported"
)

// Cell is one attempt at a scenario by a runtime. A preflight has the same form.
type Cell struct {
	Key
	Source agent.Source `json:"source"`
	Status Status       `json:"status"`
	// Unsure is true when the status hangs on a check that is a guess.
	Unsure bool          `json:"unsure,omitempty"`
	Cause  outcome.Cause `json:"cause,omitempty"`
	Reason Reason        `json:"reason,omitempty"`
	// Detail explains any status other than pass and fail.
	Detail string `json:"detail,omitempty"`
	// Tag names the known gap.
	Tag        string         `json:"tag,omitempty"`
	Checks     verify.Results `json:"checks"`
	DurationMS int64          `json:"duration_ms"`
	// Usage is nil when it is not known.
	Usage *outcome.Usage `json:"usage"`
	// EarlierUsage is what the attempts before this one used.
	EarlierUsage *outcome.Usage `json:"earlier_usage,omitempty"`
	// JudgeUsage is what a judge used on the cell's checks.
	JudgeUsage *outcome.Usage `json:"judge_usage,omitempty"`
	Attempt    int            `json:"attempt,omitempty"`
	Started    time.Time      `json:"started,omitzero"`
	Turns      int            `json:"turns,omitempty"`
	Versions   Versions       `json:"versions,omitzero"`
	// Confinement names what kept the runtime's writes in the workspace, or is Unconfined.
	Confinement string   `json:"confinement,omitempty"`
	Warnings    []string `json:"warnings,omitempty"`
	// Image is that of the container in which the runtime and the checks' commands ran, or nil.
	Image *outcome.Image `json:"image,omitempty"`
	// Endpoint and Login are where a preflight found that paid turns go, and with what kind of credentials.
	Endpoint string `json:"endpoint,omitempty"`
	Login    string `json:"login,omitempty"`
	// Struck lists the checks whose verdict rests on text that was redacted afterwards.
	Struck []string `json:"struck,omitempty"`
	// Submission is nil unless a person handed the cell in.
	Submission *Submission `json:"submission,omitempty"`

	Shape parity.Shape `json:"-"`
	// objects locate the cell's work in the store; they are nil when no turn was taken.
	objects *workObjects
	readErr error
	// graded is the cell as stored, where it has rulings or judgements.
	graded   *Cell
	replaced bool
}

// WithChecks returns a cell with checks, and the status that follows from them and the run's known gaps.
func (r Run) WithChecks(cell Cell, checks verify.Results) Cell {
	cell.Checks = checks
	cell.Status, cell.Unsure = StatusOf(checks.Status()), checks.Unsure()
	cell.Cause, cell.Reason, cell.Detail, cell.Tag = "", "", "", ""
	if cell.Status == Skipped {
		cell.Reason, cell.Detail = NothingApplies, "every check that could block was skipped"
	}
	if cell.Status == Skipped && cell.Unsure {
		cell.Detail = "not seen: this runtime shows nothing that the checks look at"
	}
	if gap, listed := r.GapOf(cell); listed && cell.Status == Fail {
		cell.Status, cell.Tag, cell.Detail = KnownGap, gap.Tag, gap.Reason
	}
	return cell
}

// Standing is "unsure" for a cell whose status is a guess, or "not seen" if that is only for checks that its runtime cannot observe.
// Otherwise it is "ruled" or "judged" if a person or a judge settled a check, or else "".
func (c Cell) Standing() string {
	isGuess := func(check verify.Result) bool { return check.Unsure && !check.Unseen && !check.Advisory }
	isUnseen := func(check verify.Result) bool { return check.Unsure && check.Unseen }
	switch {
	case c.Unsure && slices.ContainsFunc(c.Checks, isUnseen) && !slices.ContainsFunc(c.Checks, isGuess):
		return verify.NotSeen
	case c.Unsure:
		return "unsure"
	case slices.ContainsFunc(c.Checks, func(check verify.Result) bool { return check.Ruling != nil }):
		return "ruled"
	case slices.ContainsFunc(c.Checks, verify.Result.IsSettled):
		return "judged"
	}
	return ""
}

// Side is the cell as parity compares it.
func (c Cell) Side() parity.Side {
	return parity.Side{Runtime: c.Runtime, Shape: c.Shape.Settled(c.Checks)}
}

// ReadError says why the cell's file cannot be read, or is nil. It is a *FormatError for a newer format.
func (c Cell) ReadError() error { return c.readErr }

// PreflightTitle names the preflight of a suite that has no scenario for it.
const PreflightTitle = "Preflight"

// Unconfined is the confinement of a program that could write anywhere.
const Unconfined = "none"

// Versions say what made a cell.
type Versions struct {
	Runtime string `json:"runtime,omitempty"`
	Model   string `json:"model,omitempty"`
	// Skill and Suite are hashes.
	Skill string `json:"skill,omitempty"`
	Suite string `json:"suite,omitempty"`
	// Inputs identifies what the scenario gave the runtime, and Settings how the runtime was set up.
	Inputs   string `json:"inputs,omitempty"`
	Settings string `json:"settings,omitempty"`
}

// HasWork reports whether Store.Work has anything to read.
func (c Cell) HasWork() bool { return c.objects != nil }

// Replaced reports whether a later attempt has taken the cell's place in its run.
func (c Cell) Replaced() bool { return c.replaced }

// Ran reports whether the cell has a file.
func (c Cell) Ran() bool { return c.Reason != NotRun }

// Resumable reports whether resuming the run tries the cell again.
func (c Cell) Resumable() bool {
	c = c.AsGraded() // no new turn repairs a damaged ruling
	return c.Status == Error || c.Status == Blocked || c.Reason == NotRun || c.Reason == Budget
}

// Spent is the usage of all attempts so far, or nil.
func (c Cell) Spent() *outcome.Usage { return outcome.Sum(c.EarlierUsage, c.Usage) }

// Duration is how long the runtime took.
func (c Cell) Duration() time.Duration { return time.Duration(c.DurationMS) * time.Millisecond }

// Verdict is the status in a few words: "pass", "fail (unsure)", "error: auth", "known-gap: tag".
func (c Cell) Verdict() string {
	isUnseen := c.Reason == NothingApplies && c.Unsure
	if why := string(c.Cause) + string(c.Reason) + c.Tag; why != "" && !isUnseen {
		return string(c.Status) + ": " + why
	}
	if standing := c.Standing(); standing != "" {
		return string(c.Status) + " (" + standing + ")"
	}
	return string(c.Status)
}

// Account says where a preflight found that a paid run goes, and with what login. It is empty if neither is known.
func (c Cell) Account() string {
	switch {
	case c.Endpoint == "":
		return c.Login
	case c.Login == "":
		return "requests go to " + c.Endpoint
	}
	return c.Login + "; requests go to " + c.Endpoint
}

// Faults are the ids of the checks that fail a cell.
func (c Cell) Faults() (ids []string) {
	for _, check := range c.Checks {
		if check.Blocks() {
			ids = append(ids, check.ID)
		}
	}
	return ids
}

// FaultTitles are the titles of those checks.
func (c Cell) FaultTitles() (titles []string) {
	for _, check := range c.Checks {
		if check.Blocks() {
			titles = append(titles, check.Title)
		}
	}
	return titles
}
