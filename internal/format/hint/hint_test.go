package hint_test

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

func TestAShellReadsAQuotedWordBackFromAReport(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("needs bash")
	}
	words := []string{
		"plain/path-1.yaml", "", "two words", "two  spaces", " edge ", "it's", `$(echo no) $HOME`, "`echo no`", "a;b|c&d>e", "*", "~", "#", "a!b",
		`back\slash`, "line\nbreak", "tab\t", "\x1b[31m", "café", "no\u00a0break", "\xff", "%s", "{a,b}",
	}
	script := `printf '%s\0'`
	for _, word := range words {
		script += " " + printable.Line(hint.Quote(word))
	}
	out, err := exec.CommandContext(t.Context(), bash, "-c", script).Output()
	if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(out) != want {
		t.Errorf("%s\ngave %q, %v\nwant %q", script, out, err, want)
	}
}

func TestAHintRepeatsTheFlagsThatItsCommandTakes(t *testing.T) {
	flags := hint.Flags{Config: "c.yaml", DataDir: "my data", Suite: "s", Skill: "../k", SkillRef: "v1"}
	const common = " --config c.yaml --data-dir 'my data' --suite s"
	h := hint.New("Next", "run %s", "a b")
	for got, want := range map[string]string{
		flags.Show(h):               "Next: helix-bench run 'a b'" + common,
		flags.Show(h.WithSkill()):   "Next: helix-bench run 'a b' --skill ../k" + common,
		flags.Show(h.WithVersion()): "Next: helix-bench run 'a b' --skill ../k --skill-ref v1" + common,
		flags.Show(h.Alone()):       "Next: helix-bench run 'a b'",
		flags.Show(hint.Hint{}):     "",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnErrorKeepsItsHintAndItsTextWhenWrapped(t *testing.T) {
	cause := errors.New(`no run "helix-bench runs"`)
	err := fmt.Errorf("reading: %w", hint.New("to list them", "runs").After(cause))
	const want = `reading: no run "helix-bench runs"; to list them: helix-bench runs --data-dir d`
	if got := (hint.Flags{DataDir: "d"}).Explain(err); got != want || !errors.Is(err, cause) {
		t.Errorf("got %q, want %q and the same cause", got, want)
	}
}
