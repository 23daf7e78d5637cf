package registry

import (
	"maps"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/claude"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/codex"
	"github.com/helix-bench/helix-bench/internal/agent/copilot"
	"github.com/helix-bench/helix-bench/internal/agent/ddx"
	"github.com/helix-bench/helix-bench/internal/agent/grok"
	"github.com/helix-bench/helix-bench/internal/agent/opencode"
)

// adapters are the agent CLIs by name.
func adapters() map[string]cli.Adapter {
	return map[string]cli.Adapter{
		"claude-code": claude.Adapter{}, "codex-cli": codex.Adapter{}, "copilot-cli": copilot.Adapter{}, "ddx": ddx.Adapter{},
		"grok-build": grok.Adapter{}, "opencode": opencode.Adapter{},
	}
}

// builtinNames lists the controls, the agent CLIs, and those in which a person does the work.
func builtinNames() []string {
	return slices.Concat([]string{"reference", "flawed", "noop"}, slices.Sorted(maps.Keys(adapters())), []string{"genie", "copilot-ide"})
}

// ForRelease lists the runtimes that a release requires, unless the configuration names others.
func ForRelease() []string {
	return []string{"claude-code", "codex-cli", "copilot-cli", "ddx", "genie", "copilot-ide"}
}
