package redact_test

import (
	"testing"

	"github.com/helix-bench/helix-bench/internal/redact"
	"github.com/helix-bench/helix-bench/internal/tree"
)

func TestText(t *testing.T) {
	secrets := redact.FromEnv([]string{
		"GH_TOKEN=a1b2c3d4e5", `ODD_SECRET=qu"ote<1>`, "HTTPS_PROXY=http://me:pr0xy@proxy:1", "MY_KEY=sesame", "MINE=x9y8z7x9y8z7x9y8z7",
		"PRIVATE_KEY=first line 1\nsecond line 2",
		"POSTGRES_PASSWORD=postgres", "SSH_AUTH_SOCK=/run/agent1", "MODE=thorough", "KEYTIMEOUT=1",
	}, []string{"MY_KEY", "MINE", "MODE"})
	for text, want := range map[string]string{
		"a1b2c3d4e5, sesame and x9y8z7x9y8z7x9y8z7":                    "[redacted], [redacted] and [redacted]",
		`qu"ote<1> {"v":"qu\"ote\u003c1\u003e"}`:                       `[redacted] {"v":"[redacted]"}`,
		"http://me:pr0xy@proxy":                                        "http://me:[redacted]@proxy",
		"first line 1\nsecond line 2\n":                                "[redacted]\n[redacted]\n",
		`"sk-ant-oat01-abcdefghijklmnopqr" gho_abcdefghijklmnopqrstuv`: `"[redacted]" [redacted]`,
		"postgres, /run/agent1, thorough, 1, a high task-list":         "postgres, /run/agent1, thorough, 1, a high task-list",
	} {
		if got := secrets.Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnUntouchedFileStaysUntouched(t *testing.T) {
	start := tree.New(tree.Text("old.md", "sesame"))
	end := redact.Redactor{}.With("sesame").Tree(start.With(tree.Text("sesame.md", "sesame")), start)
	if want := start.With(tree.Text("[redacted].md", "[redacted]")); end.Hash() != want.Hash() {
		t.Errorf("got %v", end)
	}
}
