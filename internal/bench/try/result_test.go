package try

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/recordings"
)

func TestOnlyAnAgentGivesNoSignOfChange(t *testing.T) {
	for source, want := range map[agent.Source]string{agent.FromAgent: "No sign of change", agent.FromRehearsal: "Only a rehearsal"} {
		var result Result
		result.Later.Run.Plan.Runtimes = []recordings.RuntimeInfo{{Name: "claude-code", Source: source}}
		if got := result.Headline(); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
