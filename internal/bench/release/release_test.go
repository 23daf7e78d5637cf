package release

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

const tested = "hash-of-the-skill"

// stage is a run whose cells a test writes itself.
type stage struct {
	*testing.T
	bench     *bench.Bench
	recording *recordings.Recording
}

// newStage plans one scenario on some runtimes.
func newStage(t *testing.T, configuration, scenario, runtimes string, alter func(*recordings.Run)) stage {
	t.Helper()
	s, dir := stage{T: t}, t.TempDir()
	file := filepath.Join(dir, "bench.yaml")
	s.must(os.WriteFile(file, []byte(configuration), 0o644))
	var err error
	s.bench, err = bench.Open(t.Context(), bench.Options{Config: file, DataDir: filepath.Join(dir, "data")})
	s.must(err)
	planned, err := sweep.Plan(t.Context(), s.bench, sweep.Request{Scenarios: []string{scenario}, Runtimes: strings.Fields(runtimes)})
	s.must(err)
	run := planned.Header
	if run.Skill = (&recordings.SkillInfo{Version: skill.Version{Hash: tested}}); alter != nil {
		alter(&run)
	}
	recording, release, err := s.bench.Store.Create(run)
	s.must(err)
	t.Cleanup(release)
	s.recording = recording
	return s
}

func (s stage) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// add records a cell that lacks nothing, unless alter makes it, and accepts it.
func (s stage) add(runtime string, alter ...func(*recordings.Cell)) recordings.Cell {
	entry, err := s.bench.Runtimes.Get(runtime, false)
	s.must(err)
	cell := recordings.Cell{
		Key:    recordings.Key{Scenario: s.recording.Plan.Scenarios[0], Runtime: runtime, Trial: 1, Arm: recordings.WithSkill},
		Source: entry.Source, Status: recordings.Pass, Versions: recordings.Versions{Skill: tested},
	}
	if entry.Source == agent.FromPerson {
		cell.Submission = &recordings.Submission{Base: entry.Base}
		cell.Submission.Video, err = s.bench.Store.PutVideo("screen.mp4", "mp4", strings.NewReader("frames"))
		s.must(err)
	}
	for _, change := range alter {
		change(&cell)
	}
	cell, err = s.recording.Add(cell, &recordings.Work{Reply: cell.Detail})
	s.must(err)
	if cell.Status.Graded() && cell.Key != s.recording.PreflightKey(runtime) {
		s.sign(cell, Opinion{})
	}
	return cell
}

func (s stage) sign(cell recordings.Cell, opinion Opinion) {
	_, err := SignOff(s.bench, s.recording, cell, opinion)
	s.must(err)
}

func (s stage) waive(runtime string) {
	_, err := Waive(s.bench, s.recording, WaiverRequest{Scenario: s.recording.Plan.Scenarios[0], Runtime: runtime, Reason: "A reason."})
	s.must(err)
}

// expect requires the kinds of the blockers, in order.
func (s stage) expect(want string) Check {
	s.Helper()
	check, err := Of(s.bench, s.recording)
	s.must(err)
	var kinds []string
	for _, finding := range check.Blockers {
		kinds = append(kinds, string(finding.Kind))
	}
	if got := strings.Join(kinds, " "); got != want || check.Ready != (want == "") {
		s.Errorf("ready is %v with the blockers %q, want %q: %+v", check.Ready, got, want, check.Blockers)
	}
	listed := 0
	for _, group := range check.Groups() {
		if group.Blocks {
			listed += len(group.Findings)
		}
	}
	if listed != len(kinds) {
		s.Errorf("%d of the blockers %q are in a group", listed, kinds)
	}
	return check
}

func failing(ids ...string) func(*recordings.Cell) {
	return func(cell *recordings.Cell) {
		cell.Status = recordings.Fail
		for _, id := range ids {
			cell.Checks = append(cell.Checks, verify.Result{ID: id, Status: verify.Fail})
		}
	}
}

func shaped(facts ...string) func(*recordings.Cell) {
	return func(cell *recordings.Cell) { cell.Shape.Must = facts }
}

func TestOnlyARealPassCounts(t *testing.T) {
	for want, changes := range map[string][]func(*recordings.Cell){
		"": {func(*recordings.Cell) {}},
		"not-run": {
			func(c *recordings.Cell) { c.Source = agent.FromControl }, func(c *recordings.Cell) { c.Source = agent.FromRehearsal },
			func(c *recordings.Cell) { c.Arm = recordings.WithoutSkill },
		},
		"not-judged": {
			func(c *recordings.Cell) { c.Status, c.Cause = recordings.Error, outcome.Timeout }, func(c *recordings.Cell) { c.Status = recordings.Blocked },
			func(c *recordings.Cell) { c.Status, c.Reason = recordings.Skipped, recordings.NothingApplies }, func(c *recordings.Cell) { c.Source = "" },
		},
		"other-skill": {func(c *recordings.Cell) { c.Versions.Skill = "another" }, func(c *recordings.Cell) { c.Versions.Skill = "" }},
		// No gap is listed for this runtime today.
		"fail": {failing("1.1"), func(c *recordings.Cell) { c.Status = recordings.KnownGap }},
	} {
		for _, change := range changes {
			s := newStage(t, "release: {runtimes: [ddx], scenarios: ['1']}", "1", "ddx", nil)
			s.add("ddx", change)
			s.expect(want)
		}
	}
}

func TestTheRunAsAWholeMustBeFit(t *testing.T) {
	for want, alter := range map[string]func(*recordings.Run){
		"":         func(run *recordings.Run) { run.Plan.WithoutSkill, run.Shard = true, recordings.Shard{Index: 1, Of: 1} },
		"shard":    func(run *recordings.Run) { run.Shard = recordings.Shard{Index: 1, Of: 2} },
		"outdated": func(run *recordings.Run) { run.Suite.Hash = "older" },
		"not-run":  func(run *recordings.Run) { run.Plan.Trials = 2 },
	} {
		s := newStage(t, "release: {runtimes: [ddx], scenarios: ['1']}", "1", "ddx", alter)
		s.add("ddx")
		s.expect(want)
	}
}

func TestEveryTrialCounts(t *testing.T) {
	s := newStage(t, "release: {runtimes: [ddx], scenarios: ['1']}", "1", "ddx", func(run *recordings.Run) { run.Plan.Trials = 2 })
	s.add("ddx")
	s.add("ddx", failing("1.1"), func(c *recordings.Cell) { c.Trial = 2 })
	s.expect("fail")
	s.waive("ddx")
	s.expect("")
}

func TestARuntimeCountsOnlyAsItIsConfigured(t *testing.T) {
	const runtimes = "runtimes: {big: {use: claude-code, model: big}}\n"
	s := newStage(t, runtimes+"release: {runtimes: [claude-code], scenarios: ['1']}", "1", "big", nil)
	s.add("big")
	if check := s.expect("not-run"); len(check.Notes) != 1 || !strings.Contains(check.Notes[0], "big varies claude-code") {
		t.Errorf("the notes are %q", check.Notes)
	}
	for _, ran := range []recordings.RuntimeInfo{{Name: "big", Base: "claude-code", Model: "small"}, {Name: "big", Base: "command", Model: "big"}} {
		s = newStage(t, runtimes+"release: {runtimes: [big], scenarios: ['1']}", "1", "big", func(run *recordings.Run) { run.Plan.Runtimes[0] = ran })
		s.add("big")
		s.expect("not-run")
	}
}

func TestASignOffIsForOneContent(t *testing.T) {
	s := newStage(t, "release: {runtimes: [ddx], scenarios: ['1']}", "1", "ddx", nil)
	first := s.add("ddx")
	s.sign(first, Opinion{Reject: true})
	s.expect("rejected")
	retry, err := s.recording.Add(first, &recordings.Work{Reply: "other words"})
	s.must(err)
	s.expect("no-signoff")
	// Whoever still had the first attempt on their screen accepts that one.
	s.sign(first, Opinion{})
	s.expect("no-signoff")
	s.sign(retry, Opinion{})
	s.expect("")

	s.must(os.WriteFile(filepath.Join(s.bench.Store.Dir(), "runs", s.recording.ID, "signoffs", "00000009.json"), []byte(`{"format": 1`), 0o644))
	if _, err := Of(s.bench, s.recording); err == nil || !strings.Contains(err.Error(), "00000009.json: damaged") {
		t.Errorf("a damaged sign-off gives %v", err)
	}
}

func TestAWaiverCoversOnlyWhatItWasGivenFor(t *testing.T) {
	s := newStage(t, "release: {runtimes: [ddx, codex-cli], scenarios: ['1']}", "1", "ddx codex-cli", nil)
	s.add("ddx", failing("1.1"), shaped("a"))
	s.add("codex-cli", failing("1.1"), shaped("a", "b"))
	s.waive("ddx")
	s.expect("fail parity")
	s.waive("")
	s.add("codex-cli", shaped("a", "b"))
	if check := s.expect(""); len(check.Waivers) != 2 || check.Waivers[0].Reason != "A reason." {
		t.Errorf("the waivers are %+v", check.Waivers)
	}
	s.add("ddx", failing("1.1", "1.2"), shaped("a", "c"))
	s.expect("fail parity")
}

func TestParityIsAmongRequiredRealCells(t *testing.T) {
	s := newStage(t, "release: {runtimes: [ddx, genie], scenarios: ['2']}", "2", "ddx genie flawed codex-cli", nil)
	s.add("ddx", shaped("a"))
	s.add("flawed", failing("2.1"), shaped("b"))
	s.add("codex-cli", failing("2.1"), shaped("c"))
	s.add("genie", failing("2.4"), shaped("d"), func(c *recordings.Cell) { c.Status, c.Tag = recordings.KnownGap, "genie:catalog-unreachable" })
	if check := s.expect(""); len(check.KnownGaps) != 1 {
		t.Errorf("the known gaps are %+v", check.KnownGaps)
	}
	s.bench.Gaps = nil
	s.expect("fail parity")
}

func TestAManualCellNeedsItsVideoAndAFitPreflight(t *testing.T) {
	s := newStage(t, "runtimes: {eu: {use: genie}}\nrelease: {runtimes: [eu], scenarios: ['1']}", "1", "ddx", nil)
	s.add("eu", func(c *recordings.Cell) { c.Submission.Video = nil })
	s.expect("no-video")
	path, err := s.bench.Store.VideoPath(*s.add("eu").Video())
	s.must(err)
	s.expect("")
	s.must(os.Truncate(path, 1))
	s.expect("no-video")
	s.add("eu", failing("0.6"), func(c *recordings.Cell) { c.Key = s.recording.PreflightKey("eu") })
	s.expect("preflight")
}

func TestAPassInTheIDEStandsInForTheCLI(t *testing.T) {
	for scenario, want := range map[string]string{"1": "fail", "2": "", "3": "", "4": "fail", "5": ""} {
		s := newStage(t, "release: {runtimes: [copilot-cli], scenarios: ['"+scenario+"']}", scenario, "copilot-cli", nil)
		s.add("copilot-cli", failing("x"), shaped("a"))
		s.add("copilot-ide", shaped("b"))
		if check := s.expect(want); want == "" && (len(check.StandIns) != 1 || check.StandIns[0].Tag != "manual-IDE-verified") {
			t.Errorf("scenario %s has the stand-ins %+v", scenario, check.StandIns)
		}
	}
	s := newStage(t, "release: {runtimes: [copilot-cli], scenarios: ['2']}", "2", "copilot-cli", nil)
	s.add("copilot-ide", failing("x"))
	s.expect("not-run")
	s.sign(s.add("copilot-ide", func(c *recordings.Cell) { c.Submission.Video = nil }), Opinion{Reject: true})
	s.expect("rejected no-video")
}

func checked(results ...verify.Result) func(*recordings.Cell) {
	return func(cell *recordings.Cell) { *cell = recordings.Run{}.WithChecks(*cell, results) }
}

func TestDoubtAndAnUnloadedSkillBlock(t *testing.T) {
	evidence := []verify.Evidence{{Text: "seen"}}
	pass := verify.Result{ID: "1.1", Status: verify.Pass}
	guess := verify.Result{ID: "1.2", Status: verify.Pass, Unsure: true, Doubt: "a hint"}
	advice := func(id string, status verify.Status) verify.Result {
		return verify.Result{ID: id, Status: status, Advisory: true, Unsure: id == "1.route", Evidence: evidence}
	}
	for _, c := range []struct {
		want   string
		checks []verify.Result
	}{
		{"unsure", []verify.Result{pass, guess}},
		{"unsure", []verify.Result{pass, {ID: "1.2", Status: verify.Fail, Unsure: true}}},
		{"does-not-count", []verify.Result{pass, advice("1.skill", verify.Fail)}},
		{"", []verify.Result{pass, advice("1.skill", verify.Skip), advice("1.route", verify.Fail)}},
	} {
		s := newStage(t, "release: {runtimes: [claude-code], scenarios: ['1']}", "1", "claude-code", nil)
		s.add("claude-code", checked(c.checks...))
		s.expect(c.want)
	}

	s := newStage(t, "release: {runtimes: [claude-code], scenarios: ['1']}", "1", "claude-code", nil)
	s.add("claude-code", checked(verify.Result{ID: "1.1", Status: verify.Fail}, guess))
	s.expect("fail")
	s.waive("claude-code")
	s.expect("unsure")
}
