package opencode

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
)

// keyVariables gives the variables in which the best-known providers look for a key. A runtime's env setting names any other's.
func keyVariables() map[string][]string {
	return map[string][]string{
		"anthropic": {"ANTHROPIC_API_KEY"}, "openai": {"OPENAI_API_KEY"}, "xai": {"XAI_API_KEY"}, "openrouter": {"OPENROUTER_API_KEY"},
		"google":   {"GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"},
		"opencode": {"OPENCODE_API_KEY"}, "opencode-go": {"OPENCODE_API_KEY"},
		"groq": {"GROQ_API_KEY"}, "mistral": {"MISTRAL_API_KEY"}, "deepseek": {"DEEPSEEK_API_KEY"},
	}
}

// account is what the user's own folders say about providers and logins.
type account struct {
	config cli.Config
	// model is the one that a turn uses, as provider/name, or is empty for the provider's default.
	model string
	// provider is empty when none is set up.
	provider string
	// logins are the entries, by provider, of the file at loginPath.
	logins    cli.Config
	loginPath string
}

func readAccount(setup cli.Setup) (a account, err error) {
	if a.config, err = readUserConfig(); err != nil {
		return a, err
	}
	a.loginPath = filepath.Join(cli.UserPath("XDG_DATA_HOME", ".local", "share"), "opencode", "auth.json")
	text, err := cli.ReadUserFile(a.loginPath)
	cli.Decode([]byte(text), &a.logins) // the program takes a damaged file for no login
	named, _ := setup.SplitModel()
	a.model = cmp.Or(named, cli.Lookup[string](a.config, "model"), lastUsedModel())
	a.provider, _, _ = strings.Cut(cmp.Or(a.model, a.firstProvider()), "/")
	return a, err
}

func lastUsedModel() string {
	text, _ := cli.ReadUserFile(filepath.Join(cli.UserPath("XDG_STATE_HOME", ".local", "state"), "opencode", "model.json"))
	var state struct {
		Recent []struct{ ProviderID, ModelID string }
	}
	if !cli.Decode([]byte(text), &state) || len(state.Recent) == 0 {
		return ""
	}
	return state.Recent[0].ProviderID + "/" + state.Recent[0].ModelID
}

// firstProvider chooses among those that are configured, else logged in to, else given a key. We
// choose, and not the program, so that the preflight can say where a turn will go.
func (a account) firstProvider() string {
	withKey := keyVariables()
	maps.DeleteFunc(withKey, func(_ string, names []string) bool { return cli.FirstSet(names...) == "" })
	configured := cli.Lookup[cli.Config](a.config, "provider")
	enabled, disabled := cli.Lookup[[]any](a.config, "enabled_providers"), cli.Lookup[[]any](a.config, "disabled_providers")
	for _, names := range []iter.Seq[string]{maps.Keys(configured), maps.Keys(a.logins), maps.Keys(withKey)} {
		for _, name := range slices.Sorted(names) {
			isEnabled := enabled == nil || slices.Contains(enabled, any(name))
			if isEnabled && !slices.Contains(disabled, any(name)) {
				return name
			}
		}
	}
	return ""
}

// keyVariables names the variables in which the turn's provider looks for a key.
func (a account) keyVariables() []string {
	names := keyVariables()[a.provider]
	for _, name := range cli.Lookup[[]any](a.config, "provider", a.provider, "env") {
		names = append(names, fmt.Sprint(name))
	}
	return names
}

// gatewayVariable names the variable that the provider's client takes as its address, if it has one.
func (a account) gatewayVariable() string {
	return map[string]string{"anthropic": "ANTHROPIC_BASE_URL", "openai": "OPENAI_BASE_URL"}[a.provider]
}

// cloud is the one whose own login the provider uses, if any.
func (a account) cloud() (cli.Cloud, bool) {
	cloud, ok := map[string]cli.Cloud{
		"amazon-bedrock": cli.AWS(), "google-vertex": cli.Google(), "google-vertex-anthropic": cli.Google(),
		"azure": cli.Azure(), "azure-cognitive-services": cli.Azure(),
	}[a.provider]
	return cloud, ok
}

// expiry reads from the file of logins when that of the turn's provider ends.
func (a account) expiry(data []byte) time.Time {
	var logins map[string]struct{ Expires int64 }
	cli.Decode(data, &logins)
	if logins[a.provider].Expires == 0 {
		return time.Time{}
	}
	return time.UnixMilli(logins[a.provider].Expires)
}

func (a account) endpoint() string {
	if a.provider == "openai" && cli.Lookup[string](a.logins, a.provider, "type") == "oauth" {
		return "https://chatgpt.com/backend-api/codex" // whatever gateway is set
	}
	settings := cli.Lookup[cli.Config](a.config, "provider", a.provider)
	own := cmp.Or(cli.Lookup[string](settings, "options", "baseURL"), cli.Lookup[string](settings, "api"))
	return cmp.Or(own, os.Getenv(a.gatewayVariable()), a.provider)
}
