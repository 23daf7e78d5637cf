package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/helix-bench/helix-bench/internal/testenv"
	"github.com/helix-bench/helix-bench/internal/testenv/standin"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"helix-bench": main})
}

// TestScripts runs the transcripts in testdata/script. Beside testscript's own commands they have:
//
//	exits CODE ARG...      run helix-bench, and require that exit code
//	json PATH VALUE        require a value in the last stdout; PATH is like cells.0.status, cells.*.status or cells.len
//	capture NAME PATH      set a variable to such a value
//	await FILE...          wait until the files exist
//	gone PIDFILE...        require that the process whose id a file holds is no more
//	tool NAME...           put programs from HELIX_BENCH_TOOLS on the PATH, or skip the script
//	skill DIR              write a stand-in for HELIX that passes scenario 0
//	corpus NAME PATH       set a variable to a path in HELIX_BENCH_CORPUS, or skip the script
//
// $FIXTURE is the built-in fixture's folder, and $MODULE the root of the module.
func TestScripts(t *testing.T) { testscript.Run(t, scriptParams(t)) }

func scriptParams(t *testing.T) testscript.Params {
	t.Helper()
	module, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			env.Setenv("MODULE", module)
			env.Setenv("FIXTURE", filepath.Join(module, "fixtures", "recipe-app"))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("PATH", ownPath(env.Getenv("PATH")))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return os.Mkdir(env.Getenv("HOME"), 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "json": requireJSON, "capture": capture, "await": await, "gone": gone, "tool": tool, "corpus": corpus,
			"skill": standInSkill,
		},
	}
}

type testKey struct{}

// ownPath keeps helix-bench, git and the system's programs, and so none of the developer's agent CLIs.
func ownPath(path string) string {
	git, _ := exec.LookPath("git")
	bin := filepath.SplitList(path)[0]
	_ = os.Symlink(git, filepath.Join(bin, "git")) // the first script makes it for all
	return strings.Join([]string{bin, "/usr/bin", "/bin"}, string(filepath.ListSeparator))
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	err, code := ts.Exec("helix-bench", args[1:]...), 0
	if exited, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exited.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func requireJSON(ts *testscript.TestScript, negated bool, args []string) {
	if got := lookup(ts, args[0]); (got == args[1]) == negated {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

func capture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], lookup(ts, args[1]))
}

func lookup(ts *testscript.TestScript, path string) string {
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	return follow(document, strings.Split(path, "."))
}

// follow joins the values that a * leads to with spaces.
func follow(value any, steps []string) string {
	list, isList := value.([]any)
	switch {
	case len(steps) == 0 && value == nil:
		return "null"
	case len(steps) == 0:
		return fmt.Sprint(value)
	case isList && steps[0] == "len":
		return strconv.Itoa(len(list))
	case isList:
		var found []string
		for i, item := range list {
			if steps[0] == "*" || steps[0] == strconv.Itoa(i) {
				found = append(found, follow(item, steps[1:]))
			}
		}
		return strings.Join(found, " ")
	}
	object, _ := value.(map[string]any)
	if next, ok := object[steps[0]]; ok {
		return follow(next, steps[1:])
	}
	return "absent"
}

func eventually(ts *testscript.TestScript, what string, holds func() bool) {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("still waiting for %s", what)
		}
	}
}

func await(ts *testscript.TestScript, _ bool, patterns []string) {
	for _, pattern := range patterns {
		eventually(ts, pattern, func() bool {
			found, _ := filepath.Glob(ts.MkAbs(pattern))
			return len(found) > 0
		})
	}
}

func gone(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		pid := strings.TrimSpace(ts.ReadFile(file))
		if _, err := strconv.Atoi(pid); err != nil {
			ts.Fatalf("%s holds no process id", file)
		}
		// A zombie that nobody has reaped is dead all the same.
		if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil && strings.Contains(string(stat), ") Z ") {
			continue
		}
		if exec.Command("sh", "-c", "kill -0 "+pid).Run() == nil {
			ts.Fatalf("process %s, of %s, is alive", pid, file)
		}
	}
}

func tool(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		dir := filepath.Dir(testenv.Tool(ts.Value(testKey{}).(testing.TB), name))
		ts.Setenv("PATH", ts.Getenv("PATH")+string(filepath.ListSeparator)+dir)
	}
}

func corpus(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], testenv.Corpus(ts.Value(testKey{}).(testing.TB), args[1]))
}

func standInSkill(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(standin.WriteSkill(ts.MkAbs(args[0])))
}
