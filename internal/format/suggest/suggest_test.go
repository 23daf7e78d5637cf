package suggest_test

import (
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

func TestUnknown(t *testing.T) {
	known := []string{"claude-code", "codex-cli", "noop"}
	for name, want := range map[string]string{
		"Codex_cli": `unknown runtime "Codex_cli"; did you mean "codex-cli"?`,
		"claude":    `unknown runtime "claude"; did you mean "claude-code"?`,
		"gemini":    `unknown runtime "gemini"; known: claude-code, codex-cli, noop`,
	} {
		if got := suggest.Unknown("runtime", name, known).Error(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
