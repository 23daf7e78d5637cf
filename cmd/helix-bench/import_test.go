package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/helix-bench/helix-bench/internal/agent/claude"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

// pluginBench holds a plugin, the suite imported from it, and a model that plays one script for both.
type pluginBench struct {
	testing.TB
	dir, claude, endpoint string
}

// graderVerdict is that of one run.
type graderVerdict struct {
	name   string
	passed bool
}

func newPluginBench(tb testing.TB) pluginBench {
	tb.Helper()
	p := pluginBench{TB: tb, dir: tb.TempDir(), claude: testenv.Tool(tb, "claude")}
	archive, err := txtar.ParseFile("testdata/import/plugin.txtar")
	p.check(err)
	// Both sides offer the same tools. Bash, which there needs a sandbox, is refused by both, and its call still counts.
	const runtimes = `runtimes: {played: {use: claude-code, program: %q, script: script.yaml, args: ["--tools=Read,Glob,Skill,Write"]}}`
	config := fmt.Sprintf(runtimes, p.claude)
	archive.Files = append(archive.Files, txtar.File{Name: "helix-bench.yaml", Data: []byte(config)})
	p.check(txtar.Write(archive, p.dir))
	script, err := scripted.Load(filepath.Join(p.dir, "script.yaml"))
	p.check(err)
	server := httptest.NewServer(p.modelPerWorkspace(script))
	tb.Cleanup(server.Close)
	p.endpoint = server.URL
	var imported struct{ Rubrics int }
	p.run(&imported, "helix-bench", "import", "plugin", "--out", "suite", "--scaffold", "--json")
	if imported.Rubrics > 0 {
		tb.Fatalf("%d graders became rubrics", imported.Rubrics)
	}
	return p
}

func (p pluginBench) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// modelPerWorkspace plays the script anew for each run of `claude plugin eval`, which it knows by the folder that the request names.
func (p pluginBench) modelPerWorkspace(script scripted.Script) http.HandlerFunc {
	workspace := regexp.MustCompile(`working directory: (/[^\s\\"]+)`)
	about := claude.Adapter{}.About()
	var mu sync.Mutex
	models := map[string]*scripted.Server{}
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		dir := ""
		if found := workspace.FindSubmatch(body); found != nil {
			dir = string(found[1])
		}
		mu.Lock()
		defer mu.Unlock()
		if models[dir] == nil {
			model, err := scripted.Serve(scripted.Play{Script: script, Dir: dir, Wire: about.Wire, Tools: about.Tools})
			if err != nil {
				p.Error(err)
				return
			}
			p.Cleanup(model.Close)
			models[dir] = model
		}
		models[dir].ServeHTTP(w, r)
	}
}

// run decodes what a command prints. Its exit code does not matter, since some graders are meant to fail.
func (p pluginBench) run(result any, program string, args ...string) {
	p.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(p.Context(), program, args...)
	cmd.Dir, cmd.Stderr = p.dir, &stderr
	cmd.Env = []string{"PATH=" + ownPath(os.Getenv("PATH")), "HOME=" + p.TempDir()}
	if program == p.claude {
		cmd.Env = append(cmd.Env, "ANTHROPIC_BASE_URL="+p.endpoint, "ANTHROPIC_API_KEY="+cli.DummyKey, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	}
	printed, err := cmd.Output()
	if json.Unmarshal(printed, result) != nil {
		p.Fatalf("%v: %v\n%s%s", cmd, err, printed, &stderr)
	}
}

func (p pluginBench) ours(runs, jobs int) (verdicts []graderVerdict) {
	p.Helper()
	var run struct {
		Cells []struct {
			Checks []struct{ ID, Status string }
		}
	}
	p.run(&run, "helix-bench", "run", "--suite", "suite", "--skill", "plugin", "--runtime", "played", "--json",
		"--trials", strconv.Itoa(runs), "--jobs", strconv.Itoa(jobs))
	for _, cell := range run.Cells {
		for _, check := range cell.Checks {
			if check.Status != "skip" {
				verdicts = append(verdicts, graderVerdict{check.ID, check.Status == "pass"})
			}
		}
	}
	return verdicts
}

func (p pluginBench) theirs(runs, jobs int) (verdicts []graderVerdict) {
	p.Helper()
	var result struct {
		Cases []struct {
			Arms map[string][]struct {
				Error   string
				Graders []struct {
					Name   string
					Passed bool
				}
			}
		}
	}
	p.run(&result, p.claude, "plugin", "eval", "./plugin", "--trust-plugin", "--scaffold", "--ablation", "none", "--no-publish",
		"--runs", strconv.Itoa(runs), "--concurrency", strconv.Itoa(jobs), "--allow-tools", "Write", "--json")
	for _, c := range result.Cases {
		for _, run := range c.Arms["with"] {
			if run.Error != "" {
				p.Fatal(run.Error)
			}
			for _, grader := range run.Graders {
				verdicts = append(verdicts, graderVerdict{grader.Name, grader.Passed})
			}
		}
	}
	return verdicts
}

// requireAsNamed requires of each run every grader's verdict, and that its name foretells it.
func (p pluginBench) requireAsNamed(side string, runs int, verdicts []graderVerdict) {
	p.Helper()
	const graders = 49
	if len(verdicts) != runs*graders {
		p.Errorf("%s: %d verdicts, want %d", side, len(verdicts), runs*graders)
	}
	for _, verdict := range verdicts {
		if verdict.passed != strings.HasPrefix(verdict.name, "pass-") {
			p.Errorf("%s: %s: passed is %v", side, verdict.name, verdict.passed)
		}
	}
}

func TestImportedGradersAgreeWithPluginEval(t *testing.T) {
	t.Parallel()
	p := newPluginBench(t)
	p.requireAsNamed("helix-bench", 1, p.ours(1, 1))
	p.requireAsNamed("claude plugin eval", 1, p.theirs(1, 1))
}

// BenchmarkPluginEval reports the median times of both programs, which take turns at going first.
func BenchmarkPluginEval(b *testing.B) {
	const runs = 8
	for _, jobs := range []int{1, 4} {
		b.Run(fmt.Sprint("jobs=", jobs), func(b *testing.B) {
			p := newPluginBench(b)
			sides := map[string]func(runs, jobs int) []graderVerdict{"helix-bench": p.ours, "plugin-eval": p.theirs}
			order := []string{"helix-bench", "plugin-eval"}
			times := map[string][]time.Duration{}
			for b.Loop() {
				for _, side := range order {
					began := time.Now()
					verdicts := sides[side](runs, jobs)
					times[side] = append(times[side], time.Since(began))
					p.requireAsNamed(side, runs, verdicts)
				}
				slices.Reverse(order)
			}
			b.ReportMetric(0, "ns/op")
			for side, samples := range times {
				slices.Sort(samples)
				b.ReportMetric(samples[len(samples)/2].Seconds(), side+"-s")
			}
		})
	}
}
