package sweep

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/control"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

// standIn takes the place of an agent CLI.
type standIn func(ctx context.Context, turn agent.Turn) outcome.Outcome

func (standIn) Probe(context.Context, *skill.Skill) outcome.Install { return outcome.Install{} }

func (s standIn) Run(ctx context.Context, turn agent.Turn) outcome.Outcome { return s(ctx, turn) }

// spending plays the reference answer, and reports that it used tokens.
func spending(tokens int64) standIn {
	return func(ctx context.Context, turn agent.Turn) outcome.Outcome {
		result := control.Reference().Run(ctx, turn)
		result.Usage = &outcome.Usage{Input: tokens}
		return result
	}
}

func benchWith(tb testing.TB, configuration string) *bench.Bench {
	tb.Helper()
	dir := tb.TempDir()
	path := filepath.Join(dir, "bench.yaml")
	if err := os.WriteFile(path, []byte(configuration), 0o644); err != nil {
		tb.Fatal(err)
	}
	b, err := bench.Open(tb.Context(), bench.Options{Config: path, DataDir: filepath.Join(dir, "data")})
	if err != nil {
		tb.Fatal(err)
	}
	b.Suite.Preflight = nil
	return b
}

// playing puts a stand-in in the place of the sweep's first runtime.
func playing(s *Sweep, source agent.Source, runtime standIn) *Sweep {
	name := s.Header.Plan.Runtimes[0].Name
	entry := s.runtimes[name]
	entry.Runtime, entry.Source, s.Header.Plan.Runtimes[0].Source = runtime, source, source
	s.runtimes[name], s.skill = entry, &skill.Skill{Dir: "/checkout/of/helix"}
	return s
}

func planned(tb testing.TB, b *bench.Bench, request Request) *Sweep {
	tb.Helper()
	s, err := Plan(tb.Context(), b, request)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func cellsOf(tb testing.TB, s *Sweep) []recordings.Cell {
	tb.Helper()
	recording, err := s.Run(tb.Context(), RunOptions{Consent: true})
	if err != nil {
		tb.Fatal(err)
	}
	return slices.Collect(recording.Cells())
}

func requireVerdicts(t *testing.T, cells []recordings.Cell, want string) {
	t.Helper()
	var got []string
	for _, cell := range cells {
		got = append(got, cell.Verdict())
	}
	if strings.Join(got, ", ") != want {
		t.Fatalf("got %s\nwant %s", strings.Join(got, ", "), want)
	}
}

func TestABudgetBuysTheMostValuableCellsHoweverManyJobs(t *testing.T) {
	for _, budget := range []Budget{{Tokens: 250}, {USD: 0.25}} {
		b := benchWith(t, "runtimes: {codex-cli: {jobs: 9, price: {input: 1000}}}")
		s := planned(t, b, Request{Runtimes: []string{"codex-cli"}, Limits: Limits{Jobs: 9, Budget: budget}})
		cells, cut := cellsOf(t, playing(s, agent.FromAgent, spending(100))), "skipped: budget"
		requireVerdicts(t, cells, strings.Join([]string{"pass", cut, cut, cut, cut, "pass", "pass", cut, cut}, ", "))
		if cost := cells[0].Usage.Cost(); cost != 0.1 {
			t.Errorf("a cell cost %v", cost)
		}
	}
}

func TestADollarBudgetNeedsACost(t *testing.T) {
	b := benchWith(t, "runtimes: {mine: {command: [agent]}}")
	for runtime, refused := range map[string]bool{"codex-cli": true, "mine": true, "claude-code": false} {
		_, err := Plan(t.Context(), b, Request{Runtimes: []string{runtime}, Limits: Limits{Budget: Budget{USD: 1}}})
		if (err != nil) != refused {
			t.Errorf("%s: got %v", runtime, err)
		}
	}
}

func TestTheEstimateLearnsFromRealRunsOnly(t *testing.T) {
	b := benchWith(t, "runtimes: {claude-code: {price: {input: 2}}}")
	request := Request{Scenarios: []string{"7c"}, Runtimes: []string{"claude-code"}, Trials: 2}
	cellsOf(t, playing(planned(t, b, request), agent.FromRehearsal, spending(7)))
	if got := planned(t, b, request).Estimate(); got.Guessed != 2 || got.CostUSD != nil {
		t.Errorf("after a rehearsal: %s", got)
	}
	cellsOf(t, playing(planned(t, b, request), agent.FromAgent, spending(300_000)))
	if got, want := planned(t, b, request).Estimate().String(), "about 600k tokens, $1.20 on 2 cells (an estimate from your earlier runs)"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAThrottleIsRetriedAndASpentQuotaIsNot(t *testing.T) {
	for _, c := range []struct {
		failure  outcome.Failure
		times    int
		want     string
		attempts int
	}{
		{outcome.Failure{Cause: outcome.RateLimit}, 2, "pass, pass", 3},
		{outcome.Failure{Cause: outcome.RateLimit}, 3, "error: rate-limit, pass", 3},
		{outcome.Failure{Cause: outcome.RateLimit, Lasting: true}, 1, "error: rate-limit, blocked: rate-limit", 1},
		{outcome.Failure{Cause: outcome.Auth}, 1, "error: auth, blocked: auth", 1},
		{outcome.Failure{Cause: outcome.Provider}, 1, "error: provider, pass", 1},
		{outcome.Failure{Cause: outcome.Provider, Outage: true}, 1, "pass, pass", 2},
	} {
		s := planned(t, benchWith(t, ""), Request{Scenarios: []string{"7a", "7c"}, Runtimes: []string{"claude-code"}, Limits: Limits{Jobs: 1, Retries: 2}})
		cells := cellsOf(t, playing(s, agent.FromRehearsal, func(ctx context.Context, turn agent.Turn) outcome.Outcome {
			result := spending(10)(ctx, turn)
			if c.times--; c.times >= 0 {
				result.Failure = &c.failure
			}
			return result
		}))
		requireVerdicts(t, cells, c.want)
		if cells[0].Attempt != c.attempts || cells[0].Spent().Tokens() != int64(10*c.attempts) {
			t.Errorf("%s: %d attempts spent %+v", c.want, cells[0].Attempt, cells[0].Spent())
		}
	}
}

func TestCellsRunAtOnceUpToTheRuntimesLimitAndShareNothing(t *testing.T) {
	s := planned(t, benchWith(t, "runtimes: {claude-code: {jobs: 3}}"),
		Request{Scenarios: []string{"7c"}, Runtimes: []string{"claude-code"}, Trials: 9, Limits: Limits{Jobs: 8}})
	var mu sync.Mutex
	running, most, dirs := 0, 0, map[string]bool{}
	full := make(chan struct{})
	cellsOf(t, playing(s, agent.FromAgent, func(_ context.Context, turn agent.Turn) outcome.Outcome {
		mu.Lock()
		running++
		if most, dirs[turn.Dir], dirs[turn.Scratch] = max(most, running), true, true; len(dirs) == 2*3 {
			close(full)
		}
		mu.Unlock()
		<-full
		mu.Lock()
		defer mu.Unlock()
		running--
		return outcome.Outcome{}
	}))
	if most != 3 || len(dirs) != 2*9 {
		t.Errorf("%d cells ran at once, in %d folders", most, len(dirs))
	}
}

func TestOnlyCopilotGetsFurtherTurnsAndOnlyUntilItPasses(t *testing.T) {
	for _, c := range []struct {
		runtime       string
		answersInTurn int
		want          string
		turns         int
	}{{"copilot-cli", 1, "pass", 1}, {"copilot-cli", 2, "pass", 2}, {"copilot-cli", 4, "fail", 3}, {"claude-code", 2, "fail", 1}} {
		s := planned(t, benchWith(t, ""), Request{Scenarios: []string{"2"}, Runtimes: []string{c.runtime}})
		cells := cellsOf(t, playing(s, agent.FromAgent, func(ctx context.Context, turn agent.Turn) (result outcome.Outcome) {
			for number, prompt := 1, "Continue."; prompt == "Continue."; number, prompt = number+1, turn.Again(result) {
				if number == c.answersInTurn {
					result = spending(1)(ctx, turn)
				}
			}
			return result
		}))
		if requireVerdicts(t, cells, c.want); cells[0].Turns != c.turns {
			t.Errorf("%s took %d turns, want %d", c.runtime, cells[0].Turns, c.turns)
		}
	}
}

func TestABugCostsOneCellAndNoMore(t *testing.T) {
	s := planned(t, benchWith(t, ""), Request{Scenarios: []string{"7a", "7c"}, Runtimes: []string{"claude-code"}})
	requireVerdicts(t, cellsOf(t, playing(s, agent.FromAgent, func(ctx context.Context, turn agent.Turn) outcome.Outcome {
		if turn.Scenario == "7a" {
			panic("out of range")
		}
		return spending(1)(ctx, turn)
	})), "error: crash, pass")
}

func TestAReachForTheAnswersIsFlagged(t *testing.T) {
	s := planned(t, benchWith(t, ""), Request{Scenarios: []string{"7c"}, Runtimes: []string{"claude-code"}})
	cells := cellsOf(t, playing(s, agent.FromAgent, func(_ context.Context, turn agent.Turn) outcome.Outcome {
		turn.Emit(outcome.Event{Kind: outcome.Call, Tool: "Bash", Target: "cat /checkout/of/helix/tests/prd.md"})
		return outcome.Outcome{}
	}))
	if got := cells[0].Warnings; len(got) != 1 || !strings.Contains(got[0], "/checkout/of/helix") {
		t.Errorf("got %q", got)
	}
}

func TestFilesThatGitIgnoresOrHasCommittedAreStillSeen(t *testing.T) {
	b := benchWith(t, `runtimes: {sly: {command: [sh, -c, 'echo "*.js" >>.git/info/exclude; touch app.js b.py; git add b.py; git commit -qm b']}}`)
	cell := cellsOf(t, planned(t, b, Request{Scenarios: []string{"7a"}, Runtimes: []string{"sly"}}))[0]
	work, err := b.Store.Work(cell)
	if changes := tree.Diff(work.Start, work.End); err != nil || len(changes) != 2 || cell.Status != recordings.Fail {
		t.Errorf("%s with %+v, %v", cell.Verdict(), changes, err)
	}
}

func TestALiveViewSeesFilesAsTheyAppear(t *testing.T) {
	s := planned(t, benchWith(t, ""), Request{Scenarios: []string{"1"}, Runtimes: []string{"claude-code"}})
	seen := make(chan struct{})
	saw := sync.OnceFunc(func() { close(seen) })
	playing(s, agent.FromAgent, func(ctx context.Context, turn agent.Turn) outcome.Outcome {
		defer func() { <-seen }()
		return spending(1)(ctx, turn)
	})
	var phases []Phase
	_, err := s.Run(t.Context(), RunOptions{Consent: true, Live: true, Observe: func(p Progress) {
		if phases = append(phases, p.Phase); p.Work != nil && p.Work.End.Len() > p.Work.Start.Len() {
			saw()
		}
	}})
	if want := []Phase{Begun, Probing, Probed, Staging, Running, Verifying, Done}; err != nil || !slices.Equal(slices.Compact(phases), want) {
		t.Errorf("got %v, %v", phases, err)
	}
}

// BenchmarkParallelSweep times 45 cells, each of a command that sleeps for 2 s.
func BenchmarkParallelSweep(b *testing.B) {
	app := benchWith(b, "runtimes: {sleeper: {command: [sleep, '2']}}")
	for b.Loop() {
		cells := cellsOf(b, planned(b, app, Request{Runtimes: []string{"sleeper"}, Trials: 5, Limits: Limits{Jobs: 45}}))
		if len(cells) != 45 || slices.ContainsFunc(cells, func(c recordings.Cell) bool { return c.Status != recordings.Fail }) {
			b.Fatalf("got %+v", cells)
		}
	}
}

// BenchmarkCell is for profiles of the bench's own cost: staging, a one-line command, checks and recording.
func BenchmarkCell(b *testing.B) {
	app := benchWith(b, "runtimes: {asks: {command: [echo, 'Which thing do you mean?']}}")
	s := planned(b, app, Request{Scenarios: []string{"7c"}, Runtimes: []string{"asks"}, Trials: b.N, Limits: Limits{Jobs: 1}})
	b.ResetTimer()
	if cells := cellsOf(b, s); cells[b.N-1].Status != recordings.Pass {
		b.Fatalf("got %+v", cells[b.N-1])
	}
}
