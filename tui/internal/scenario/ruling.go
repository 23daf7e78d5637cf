package scenario

import (
	"cmp"
	"context"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/bench/ruling"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/verify"
)

// rulingKeys are in the footer while the check under the cursor fails or is unsure.
func (s *Screen) rulingKeys() (showRule, overrule, agree keys.Binding) {
	check := s.check()
	noCheck := keys.Unless(check.ID != "" && s.recording != nil, "there is no graded check here yet")
	skipped := hint.New("this check was skipped; to decide it", "rule RUN SCENARIO %s --pass|--fail --note TEXT", check.ID)
	noRuling := cmp.Or(noCheck,
		keys.Unless(!s.result.copied, "a ruling is on the recording; u shows it"),
		keys.Unless(s.result.cell.HasWork(), "this cell has no work to rule on"),
		keys.Unless(check.Status != verify.Skip, s.session.Hints().Show(skipped)))
	opposite := verify.Pass
	if check.Status == verify.Pass {
		opposite = verify.Fail
	}
	showRule = keys.Binding{Keys: "i", Help: "Show the check's rule", Why: noCheck, Do: s.showRule}
	overrule = keys.Binding{Keys: "o", Help: "Overrule the check, with a note", Why: noRuling}
	overrule.Do = func() { s.askRuling(check, opposite) }
	agree = keys.Binding{Keys: "a", Help: "Agree with the check, with a note; this settles an unsure one", Why: noRuling}
	agree.Do = func() { s.askRuling(check, check.Status) }
	if check.Blocks() || check.Unsure {
		showRule.Footer, overrule.Footer = "rule", "overrule"
	}
	if check.Unsure {
		agree.Footer = "agree"
	}
	return showRule, overrule, agree
}

func (s *Screen) showRule() {
	check := s.check()
	text := s.session.Bench.RuleOf(s.recording.Run, s.key.Scenario, check)
	if remark := check.Remark(); remark != "" {
		text = "Here it is " + remark + "\n\n" + text
	}
	s.session.Ask(&dialog.Notice{Title: check.ID + " " + check.Title, Text: text})
}

func (s *Screen) askRuling(check verify.Result, status verify.Status) {
	recording, cell := s.recording, s.result.cell
	s.session.Ask(&dialog.Input{
		Title: fmt.Sprintf("Rule %s a %s", check.ID, status), Prompt: "Note ", Required: "A ruling needs a note that says why.",
		Text: check.Title + "\n\nThe ruling holds your name, and stands wherever these files and this reply are graded.",
		Submit: func(note string) {
			s.session.Write("ruling", "Cannot rule", func(context.Context) (func(), error) {
				_, err := ruling.Add(s.session.Bench, recording, cell, ruling.Request{Check: check.ID, Status: status, Note: note})
				return func() { s.session.Say(fmt.Sprintf("%s is ruled a %s", check.ID, status)) }, err
			})
		},
	})
}
