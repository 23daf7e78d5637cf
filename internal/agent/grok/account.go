package grok

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

const helperVariable = "GROK_AUTH_PROVIDER_COMMAND"

var variableReference = lazy.MustCompile(`\$\w+|\$\{\w+\}`)

// account is what the user's own folder says about models and logins.
type account struct {
	config cli.Config
	// model is the one that a turn uses, or is empty for the program's choice.
	model string
	// logins are the entries of the file at loginPath.
	logins    cli.Config
	loginPath string
}

func readAccount(setup cli.Setup) (account, error) {
	dir := cli.UserPath("GROK_HOME", ".grok")
	a := account{config: cli.Config{}, loginPath: filepath.Join(dir, "auth.json")}
	// An organisation's defaults come first, and its requirements last.
	for _, name := range []string{"managed_config.toml", "config.toml", "requirements.toml"} {
		path := filepath.Join(dir, name)
		text, err := cli.ReadUserFile(path)
		if err != nil {
			return a, err
		}
		var file cli.Config
		if err := toml.Unmarshal([]byte(text), &file); err != nil {
			return a, cli.InvalidSettings(path, err)
		}
		cli.Merge(a.config, file, "auth", "grok_com_config", "auth_provider", "endpoints", "model", "models", "model_providers")
	}
	fillIn(a.config)
	named, _ := setup.SplitModel()
	a.model = cmp.Or(named, os.Getenv("GROK_DEFAULT_MODEL"), cli.Lookup[string](a.config, "models", "default"), a.redirectedModel())
	if os.Getenv("GROK_AUTH_PATH") != "" {
		a.loginPath = cli.UserPath("GROK_AUTH_PATH")
	}
	text, err := cli.ReadUserFile(a.loginPath)
	cli.Decode([]byte(text), &a.logins) // the program takes a damaged file for no login
	return a, err
}

// redirectedModel is one of the program's own models that the user has given another endpoint or key. It may be the
// program's default, which only the program knows. So it is chosen outright, and the preflight can say where a turn will go.
func (a account) redirectedModel() (model string) {
	for _, name := range slices.Sorted(maps.Keys(cli.Lookup[cli.Config](a.config, "model"))) {
		settings := a.settingsOf(name)
		isRedirected := slices.ContainsFunc([]string{"base_url", "api_key", "env_key", "auth_provider"}, func(key string) bool {
			return settings[key] != nil
		})
		if strings.HasPrefix(name, "grok") && isRedirected {
			model = name // the last is the newest
		}
	}
	return model
}

// settingsOf returns the settings of a model, over those of its provider.
func (a account) settingsOf(model string) cli.Config {
	own, settings := cli.Lookup[cli.Config](a.config, "model", model), cli.Config{}
	maps.Copy(settings, cli.Lookup[cli.Config](a.config, "model_providers", cli.Lookup[string](own, "model_provider")))
	maps.Copy(settings, own)
	return settings
}

// keyVariables names the variables in which a model's settings say that its key is.
func keyVariables(settings cli.Config) (names []string) {
	if name := cli.Lookup[string](settings, "env_key"); name != "" {
		return []string{name}
	}
	for _, name := range cli.Lookup[[]any](settings, "env_key") {
		names = append(names, fmt.Sprint(name))
	}
	return names
}

// secretVariables returns those of ours that hold the key or a header of any model. A subagent
// may use another than the turn's, and without its own key that would be sent the one for xAI.
func (a account) secretVariables() []string {
	var names []string
	for model := range cli.Lookup[cli.Config](a.config, "model") {
		settings := a.settingsOf(model)
		names = append(names, keyVariables(settings)...)
		for _, name := range cli.Lookup[cli.Config](settings, "env_http_headers") {
			names = append(names, fmt.Sprint(name))
		}
	}
	return child.Variables(names...)
}

// fillIn replaces each $NAME or ${NAME} that is set, as the program does, so that the redactor sees the values in their places.
func fillIn(value any) any {
	switch value := value.(type) {
	case string:
		return variableReference.ReplaceAllStringFunc(value, func(reference string) string {
			return cmp.Or(cli.Variable(strings.Trim(reference, "${}")), reference)
		})
	case cli.Config:
		for key := range value {
			if !strings.HasSuffix(key, "command") { // a shell reads that
				value[key] = fillIn(value[key])
			}
		}
	}
	return value
}

func (a account) helper() string {
	const key = "auth_provider_command"
	return cmp.Or(os.Getenv(helperVariable), cli.Lookup[string](a.config, "auth", key), cli.Lookup[string](a.config, "grok_com_config", key))
}

// endpoint follows the program's order: the model's own, a gateway for all, and then xAI's for a login or for a key.
func (a account) endpoint() string {
	setting := func(variable, key string) string {
		return cmp.Or(os.Getenv(variable), cli.Lookup[string](a.config, "endpoints", key))
	}
	xai := cmp.Or(setting("GROK_XAI_API_BASE_URL", "xai_api_base_url"), "https://api.x.ai/v1")
	if len(a.logins) > 0 || a.helper() != "" {
		xai = cmp.Or(setting("GROK_CLI_CHAT_PROXY_BASE_URL", "cli_chat_proxy_base_url"), "https://cli-chat-proxy.grok.com/v1")
	}
	return cmp.Or(cli.Lookup[string](a.settingsOf(a.model), "base_url"), setting("GROK_MODELS_BASE_URL", "models_base_url"), xai)
}
