package score_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

type triggerCase struct {
	table  string
	wanted bool
	status recordings.Status
	check  verify.Result
}

func triggerCard(cases ...triggerCase) score.Card {
	var run recordings.Run
	var cells []recordings.Cell
	for i, c := range cases {
		one := cell("a", 1, c.status)
		one.Scenario = strconv.Itoa(i)
		c.check.ID = "loads"
		if c.check.Status != "" {
			one.Checks = verify.Results{c.check}
		}
		unaided := one
		unaided.Arm = recordings.WithoutSkill
		cells = append(cells, one, unaided)
		info := recordings.ScenarioInfo{ID: one.Scenario, Table: c.table, Trigger: verify.Trigger{Check: "loads", Expected: c.wanted}}
		run.Suite.Scenarios = append(run.Suite.Scenarios, info)
	}
	return score.OfCells(run, nil, slices.Values(cells))
}

func TestTriggersCountOnlyAnswers(t *testing.T) {
	passes, fails := verify.Result{Status: verify.Pass}, verify.Result{Status: verify.Fail}
	card := triggerCard(
		triggerCase{"t", true, recordings.Pass, passes},
		triggerCase{"t", true, recordings.Fail, passes}, // another check failed
		triggerCase{"t", true, recordings.Fail, fails},
		triggerCase{"t", true, recordings.KnownGap, fails},
		triggerCase{"t", false, recordings.Fail, verify.Result{Status: verify.Fail, Unsure: true}},
		triggerCase{"t", false, recordings.Pass, passes},
		triggerCase{"t", false, recordings.Fail, verify.Result{Status: verify.Fail, Evidence: []verify.Evidence{{Path: verify.InReply}}}},
		triggerCase{"t", true, recordings.Skipped, verify.Result{Status: verify.Skip, Unseen: true, Unsure: true}},
		triggerCase{"t", true, recordings.Error, fails},
		triggerCase{"t", true, recordings.Blocked, verify.Result{}},
		triggerCase{"", true, recordings.Pass, passes},
	)
	if len(card.Triggers) != 1 {
		t.Fatalf("got %+v, want the arm with the skill alone", card.Triggers)
	}
	all := card.Triggers[0]
	for _, c := range []struct{ got, want string }{
		{all.Summary(), "precision 75% (3/4), recall 60% (3/5)"},
		{all.Tables[0].Summary(), "precision 67% (2/3), recall 50% (2/4)"},
		{all.Tables[0].Basis(), "6 of 10 answered (1 unsure); not counted: 1 not seen, 1 error, 1 empty turn, 1 skipped"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestARatioOfNothingIsUndefined(t *testing.T) {
	got := triggerCard(triggerCase{"t", false, recordings.Pass, verify.Result{Status: verify.Pass}}).Triggers[0]
	if got.Precision != nil || got.Recall != nil || got.Summary() != "precision undefined, recall undefined" {
		t.Errorf("got %+v: %s", got, got.Summary())
	}
}

func TestPercentIsNeverRoundedToAllOrNone(t *testing.T) {
	for share, want := range map[score.Share]string{
		{Passed: 499, Of: 500}: "99% (499/500)", {Passed: 1, Of: 500}: "1% (1/500)", {Passed: 0, Of: 2}: "0% (0/2)",
	} {
		if got := share.Percent(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
