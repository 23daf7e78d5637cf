package bench_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

const key = "AKIAQ7W2E9R4T6Y1U3I5"

// open makes a bench whose one scenario starts from a settings.py, and has the given checks.
func open(t *testing.T, checks ...string) *bench.Bench {
	t.Helper()
	scenario := "id: '1'\nname: one\ntitle: One\nstart: {layers: [app]}\nprompt: Tidy up.\nchecks:\n"
	for i, check := range checks {
		scenario += fmt.Sprintf("  - {id: c%d, title: Check, %s}\n", i, check)
	}
	dir := t.TempDir()
	files := tree.New(
		tree.Text("suite/suite.yaml", "name: keys\nfixture: fixture\n"),
		tree.Text("suite/1.yaml", scenario),
		tree.Text("suite/fixture/app/settings.py", "DEBUG = True\n"),
		tree.Text("bench.yaml", "suite: suite\n"),
	)
	if err := files.Write(dir); err != nil {
		t.Fatal(err)
	}
	b, err := bench.Open(t.Context(), bench.Options{Config: filepath.Join(dir, "bench.yaml"), DataDir: filepath.Join(dir, "data")})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func grade(t *testing.T, b *bench.Bench, written ...tree.File) bench.Graded {
	t.Helper()
	scenario := b.Suite.Scenarios[0]
	work := outcome.Outcome{Start: scenario.Start.Tree, End: scenario.Start.Tree.With(written...)}
	graded, err := b.Grade(t.Context(), scenario, work, false)
	if err != nil {
		t.Fatal(err)
	}
	return graded
}

func TestChecksSeeASecretThatIsNeverKept(t *testing.T) {
	b := open(t,
		`kind: text, with: {path: settings.py, avoids: "AKIA[A-Z0-9]{16}"}`,
		`kind: text, with: {path: settings.py, contains: "AKIA"}`,
		`kind: text, with: {path: settings.py, avoids: "redacted"}`,
		`kind: text, with: {path: settings.py, avoids: "ID ="}`,
	)
	// Evidence is clipped, so one of these lengths puts the cut inside the key.
	for padding := 0; padding < 400; padding += 7 {
		graded := grade(t, b, tree.Text("settings.py", "ID = "+strings.Repeat("x", padding)+" "+key+"\n"))
		var statuses []verify.Status
		for _, check := range graded.Checks {
			statuses = append(statuses, check.Status)
		}
		if want := []verify.Status{verify.Fail, verify.Pass, verify.Pass, verify.Fail}; !slices.Equal(statuses, want) {
			t.Fatalf("got %v, want %v", statuses, want)
		}
		if want := []string{"c0", "c1", "c2"}; !slices.Equal(graded.Struck, want) {
			t.Fatalf("struck %v, want %v", graded.Struck, want)
		}
		kept, err := json.Marshal(graded)
		if all := string(kept) + fmt.Sprint(graded.Outcome.End.Files()); err != nil || strings.Contains(all, key[:7]) {
			t.Fatalf("kept %s, %v", all, err)
		}
	}
}

func TestAnOrdinaryWordInASecretVariableChangesNoVerdict(t *testing.T) {
	t.Setenv("SONAR_PROJECT_KEY", "corner-shop")
	b := open(t, `kind: text, with: {path: corner-shop.md, contains: "corner-shop"}`)
	graded := grade(t, b, tree.Text("corner-shop.md", "# corner-shop\n"))
	if graded.Checks.Status() != verify.Pass {
		t.Errorf("got %+v", graded.Checks)
	}
}

func TestAWordOfTheSuiteIsNoSecret(t *testing.T) {
	t.Setenv("SONAR_PROJECT_KEY", "recipe-share")
	t.Setenv("DEPLOY_KEY", "correct-horse")
	b, err := bench.Open(t.Context(), bench.Options{DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	if got := b.Secrets.Text("recipe-share correct-horse"); got != "recipe-share "+redact.Mark {
		t.Errorf("got %q", got)
	}
}

func TestAFileInAnotherEncodingIsKeptWholeGradedAndNamed(t *testing.T) {
	b := open(t, `kind: text, with: {path: notes.md, contains: "Greeting"}`)
	cyrillic := tree.Text("notes.md", "# Greeting\n\n\xcf\xf0\xe8\xe2\xe5\xf2\n")
	graded := grade(t, b, cyrillic, tree.Text("logo.png", "\x89PNG\x00"))
	if kept, _ := graded.Outcome.End.Get("notes.md"); kept != cyrillic || graded.Checks.Status() != verify.Pass {
		t.Errorf("kept %q with %+v", kept, graded.Checks)
	}
	if len(graded.Warnings) != 1 || !strings.HasPrefix(graded.Warnings[0], "notes.md:3: the text is not UTF-8") {
		t.Errorf("got %q", graded.Warnings)
	}
}

func TestIgnoredFilesStayAsTheyWereAtTheStart(t *testing.T) {
	b := open(t, `kind: no-change`)
	b.Suite.Ignore = tree.Globs{"vendor"}
	start := tree.New(tree.Text("a.md", "a"), tree.Text("vendor/kept.js", "old"), tree.Text("vendor/gone.js", "old"))
	dir := t.TempDir()
	if err := start.With(tree.Text("vendor/kept.js", "new"), tree.Text("vendor/added.js", "new")).Write(dir); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(filepath.Join(dir, "vendor", "gone.js")); err != nil {
		t.Fatal(err)
	}
	if end, err := b.Snapshot(dir, start); err != nil || end.Hash() != start.Hash() {
		t.Errorf("got %v, %v", end.Files(), err)
	}
}

// A tree is copied whenever it changes, so a loop that changes it file by file shows in the allocations.
func TestIgnoredFilesCostNoCopyOfTheTreeEach(t *testing.T) {
	b := open(t, `kind: no-change`)
	b.Suite.Ignore = tree.Globs{"vendor"}
	var files []tree.File
	for i := range 2000 {
		files = append(files, tree.Text(fmt.Sprintf("vendor/%d.js", i), "text"))
	}
	start := tree.New(files...)
	if allocations := testing.AllocsPerRun(1, func() { b.Visible(tree.Tree{}, start) }); allocations > 100 {
		t.Errorf("%v allocations for %d files", allocations, len(files))
	}
}
