package release

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/helix-bench/helix-bench/internal/format/hint"
)

// Remedies are the commands that deal with blockers. Each is complete for the first blocker that needs it.
// A waiver is never spelt out for a cell, since it is no routine step.
func (c Check) Remedies(blockers []Finding) (remedies []hint.Hint) {
	var seen []Kind
	for _, f := range blockers {
		// What is missing has a remedy for each runtime.
		isMissing := f.Kind == NotRun || f.Kind == Stale || f.Kind == Awaiting
		if slices.Contains(seen, f.Kind) && !isMissing {
			continue
		}
		seen = append(seen, f.Kind)
		for _, remedy := range c.remedies(f) {
			if !slices.Contains(remedies, remedy) {
				remedies = append(remedies, remedy)
			}
		}
	}
	return remedies
}

func (c Check) remedies(f Finding) []hint.Hint {
	run := cmp.Or(f.Run, c.Run.ID, "RUN")
	// onCell takes a command whose first %s is for the run, and whose second is for the scenario.
	onCell := func(lead, command string) hint.Hint {
		command += " --runtime %s"
		if f.Trial > 1 || f.Trial > 0 && c.Run.Plan.Trials > 1 {
			command += " --trial " + strconv.Itoa(f.Trial)
		}
		return hint.New(lead, command, run, f.Scenario, f.Runtime)
	}
	read := onCell("To read the first", "runs show %s %s")
	switch f.Kind {
	case Partial:
		return []hint.Hint{hint.New("To join the shards", "merge DATA_DIR...")}
	case Outdated:
		return []hint.Hint{hint.New("To grade it again, with its sign-offs", "regrade %s", run)}
	case Failed:
		return []hint.Hint{read, c.waiver("SCENARIO --runtime NAME")}
	case Differs:
		return []hint.Hint{c.waiver("SCENARIO")}
	case Unsure:
		return []hint.Hint{read, onCell("To settle a check of it", "rule %s %s CHECK --pass|--fail --note TEXT")}
	case Unsigned:
		return []hint.Hint{read, onCell("To accept it", "signoff %s %s")}
	case NoVideo:
		return []hint.Hint{onCell("To add the first", "submit %s %s DIR --reply FILE --video FILE")}
	case Awaiting:
		return []hint.Hint{ProcedureHint("For the steps", f.Runtime, run)}
	case Unjudged, NotRun, Stale:
		return c.completion(f)
	}
	return nil
}

// ProcedureHint writes the steps of a manual runtime's cells in a run.
func ProcedureHint(lead, runtime, run string) hint.Hint {
	return hint.New(lead, "procedure --runtime %s --run %s --out %s", runtime, run, proceduresOf(runtime))
}

// proceduresOf is a folder for each runtime, since their files have the same names.
func proceduresOf(runtime string) string { return "procedures/" + runtime }

func (c Check) waiver(what string) hint.Hint {
	const lead = "To ship in spite of one"
	if c.IsCandidate() {
		return hint.New(lead, "waive candidate "+what+" --reason TEXT").WithVersion()
	}
	return hint.New(lead, "waive %s "+what+" --reason TEXT", c.Run.ID)
}

// completion gets the cell that a finding lacks. A run cannot gain cells that it did not plan.
func (c Check) completion(f Finding) []hint.Hint {
	switch {
	case c.IsCandidate() && slices.Contains(c.byHand, f.Runtime):
		lead := "For the steps"
		if c.Run.Skill.Ref != "" {
			lead = "Check out that version, and then for the steps" // a procedure stages the checkout
		}
		return []hint.Hint{hint.New(lead, "procedure --runtime %s --out %s", f.Runtime, proceduresOf(f.Runtime)).WithSkill()}
	case c.IsCandidate():
		return []hint.Hint{hint.New("To run them", "run --missing").WithVersion()}
	case f.Kind == Unjudged:
		return []hint.Hint{hint.New("To run them again", "run --resume %s", c.Run.ID)}
	}
	return nil
}
