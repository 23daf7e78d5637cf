package recordings_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// attempt is a piece of work with one check, which a test may alter before it is recorded.
type attempt struct {
	suite, scenario string
	check           verify.Result
	work            recordings.Work
}

func unsureFailure() attempt {
	cited := []verify.Evidence{{Path: verify.InTranscript, Line: 1, Text: "Bash echo"}}
	return attempt{
		suite: "suite", scenario: "1",
		check: verify.Result{ID: "1.1", Title: "It asks", Status: verify.Fail, Unsure: true, Doubt: "no known phrase", Evidence: cited},
		work:  recordings.Work{Reply: "Say more.", Events: []outcome.Event{{Kind: outcome.Call, AtMS: 1}}},
	}
}

func (a attempt) record(t *testing.T, store *recordings.Store) (*recordings.Recording, recordings.Cell) {
	t.Helper()
	plan := recordings.Plan{Scenarios: []string{a.scenario}, Runtimes: []recordings.RuntimeInfo{{Name: "mine"}}, Trials: 1}
	run, release, err := store.Create(recordings.Run{Suite: recordings.SuiteInfo{Name: a.suite}, Plan: plan})
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	key := recordings.Key{Scenario: a.scenario, Runtime: "mine", Trial: 1, Arm: recordings.WithSkill}
	cell, err := run.Add(run.WithChecks(recordings.Cell{Key: key}, verify.Results{a.check}), &a.work)
	if err != nil {
		t.Fatal(err)
	}
	return run, cell
}

func rule(t *testing.T, run *recordings.Recording, cell recordings.Cell, status verify.Status) {
	t.Helper()
	ruling := recordings.Ruling{Subject: run.SubjectOf(cell, cell.Checks[0]), Status: status, Ruling: verify.Ruling{By: "me", Note: "read it"}}
	if err := run.Store().AddRuling(ruling); err != nil {
		t.Fatal(err)
	}
}

func judge(t *testing.T, run *recordings.Recording, cell recordings.Cell, status verify.Status) {
	t.Helper()
	judgement := recordings.Judgement{Subject: run.SubjectOf(cell, cell.Checks[0]), Judgement: verify.Judgement{Status: status}}
	if err := run.AddJudgement(judgement); err != nil {
		t.Fatal(err)
	}
}

func TestARulingHoldsForTheSameWorkOnly(t *testing.T) {
	store := recordings.NewStore(t.TempDir())
	run, cell := unsureFailure().record(t, store)
	rule(t, run, cell, verify.Pass)
	otherTime := []outcome.Event{{Kind: outcome.Call, AtMS: 2}}
	file := tree.New(tree.Text("a.md", "text"))
	for name, c := range map[string]struct {
		alter func(*attempt)
		want  string
	}{
		"the same":              {func(*attempt) {}, "pass (ruled)"},
		"at another time":       {func(a *attempt) { a.work.Events = otherTime }, "pass (ruled)"},
		"with reworded proof":   {func(a *attempt) { a.check.Evidence[0].Text = "a call of Bash" }, "pass (ruled)"},
		"by other tool calls":   {func(a *attempt) { a.work.Events, a.check.Evidence[0].Text = otherTime, "Write main.go" }, "fail (unsure)"},
		"another reply":         {func(a *attempt) { a.work.Reply = "Say less." }, "fail (unsure)"},
		"other files":           {func(a *attempt) { a.work.End = file }, "fail (unsure)"},
		"another start":         {func(a *attempt) { a.work.Start = file }, "fail (unsure)"},
		"another scenario":      {func(a *attempt) { a.scenario = "2" }, "fail (unsure)"},
		"another suite":         {func(a *attempt) { a.suite = "other" }, "fail (unsure)"},
		"another check":         {func(a *attempt) { a.check.ID = "1.2" }, "fail (unsure)"},
		"the id with a new use": {func(a *attempt) { a.check.Title = "It refuses" }, "fail (unsure)"},
	} {
		again := unsureFailure()
		c.alter(&again)
		if _, cell := again.record(t, store); cell.Verdict() != c.want {
			t.Errorf("%s: got %s, want %s", name, cell.Verdict(), c.want)
		}
	}
}

func TestAPersonOutranksAJudgeWhoOutranksOnlyAGuess(t *testing.T) {
	store := recordings.NewStore(t.TempDir())
	sure := unsureFailure()
	sure.check.Unsure, sure.check.Doubt = false, ""
	run, cell := sure.record(t, store)
	judge(t, run, cell, verify.Pass)
	expect := func(want string) {
		t.Helper()
		if got := run.Cell(cell.Key); got.Verdict() != want || got.Checks[0].AsGraded().Status != verify.Fail {
			t.Errorf("got %s with %+v, want %s on a check that failed", got.Verdict(), got.Checks, want)
		}
	}
	expect("fail")

	run, cell = unsureFailure().record(t, store)
	expect("fail (unsure)")
	judge(t, run, cell, verify.Pass)
	expect("pass (judged)")
	rule(t, run, cell, verify.Fail)
	judge(t, run, cell, verify.Pass)
	expect("fail (ruled)")
	rule(t, run, cell, verify.Pass)
	expect("pass (ruled)")
	if rulings, err := store.Rulings(); err != nil || len(rulings) != 1 || rulings[0].Status != verify.Pass {
		t.Errorf("got %+v and %v, want only the later ruling", rulings, err)
	}
}

func TestACopiedCellLeavesItsRulingBehind(t *testing.T) {
	store := recordings.NewStore(t.TempDir())
	run, cell := unsureFailure().record(t, store)
	rule(t, run, cell, verify.Pass)
	copied, err := recordings.NewStore(t.TempDir()).Build(run.Run, func(into *recordings.Recording) error {
		return into.Copy(run.Cell(cell.Key), store)
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := copied.Cell(cell.Key).Verdict(); got != "fail (unsure)" {
		t.Errorf("got %s, want the cell as it was graded", got)
	}
}

func TestADamagedRulingIsNeverAPass(t *testing.T) {
	store := recordings.NewStore(t.TempDir())
	passing := unsureFailure()
	passing.check.Status = verify.Pass
	run, cell := passing.record(t, store)
	rule(t, run, cell, verify.Fail)
	files, _ := filepath.Glob(filepath.Join(store.Dir(), "rulings", "*.json"))
	for _, damage := range []string{"", `{"format": 1}`} {
		if err := os.WriteFile(files[0], []byte(damage), 0o644); err != nil {
			t.Fatal(err)
		}
		got := run.Cell(cell.Key)
		if got.Status != recordings.Error || !strings.Contains(got.Detail, files[0]) || got.Resumable() {
			t.Errorf("with %q: got %s (%s), want an error that names the file and spends no turn", damage, got.Verdict(), got.Detail)
		}
	}
}
