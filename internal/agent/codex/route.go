package codex

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
)

// route is where a real turn goes, by the user's configuration, the variables and the runtime's args.
type route struct {
	// config is all of the configuration that a turn is given.
	config cli.Config
	// name is that of the provider, and table its definition. Both are empty for OpenAI's own.
	name  string
	table cli.Config
	// profile is the file that the args name, or empty.
	profile string
	// key is the variable that holds the credential, or empty.
	key string
}

func findRoute(args []string) (r route, err error) {
	for _, name := range valuesOf(args, "-p", "--profile") {
		r.profile = name + "." + configFile
	}
	all, err := mergeConfig(r.profile, args)
	if err != nil {
		return r, err
	}
	r.key = cli.FirstSet("CODEX_API_KEY", "CODEX_ACCESS_TOKEN")
	r.config = cli.Config{}
	cli.Merge(r.config, all, "openai_base_url", "chatgpt_base_url", "oss_provider")
	name := cmp.Or(cli.Lookup[string](all, "model_provider"), "openai")
	url := os.Getenv("OPENAI_BASE_URL")
	switch {
	case name != "openai":
		r.useProvider(name, all)
	case url != "" && r.config["openai_base_url"] == nil:
		// The program ignores this pair of variables, and would send the gateway's key to OpenAI.
		r.config["openai_base_url"] = url
		r.key = cmp.Or(r.key, cli.FirstSet("OPENAI_API_KEY"))
	}
	return r, nil
}

func (r *route) useProvider(name string, all cli.Config) {
	r.name, r.table = name, cli.Lookup[cli.Config](all, "model_providers", name)
	cli.Merge(r.config, all, "model_provider", "model") // another provider has other names for its models
	if r.table != nil {
		r.config["model_providers"] = cli.Config{name: r.table}
	}
	ownKey := cli.Lookup[string](r.table, "env_key")
	if ownKey != "" || !r.usesOpenAILogin() {
		r.key = ownKey
	}
}

// mergeConfig returns the configuration that the program would have in the user's hands.
func mergeConfig(profile string, args []string) (cli.Config, error) {
	all, err := readConfig(configFile)
	if err != nil {
		return nil, err
	}
	if profile != "" {
		layer, err := readConfig(profile)
		if err != nil {
			return nil, err
		}
		cli.Merge(all, layer)
	}
	for _, setting := range valuesOf(args, "-c", "--config") {
		cli.Merge(all, parseSetting(setting))
	}
	if slices.Contains(args, "--oss") {
		all["model_provider"] = cmp.Or(cli.Lookup[string](all, "oss_provider"), "ollama")
	}
	return all, nil
}

func readConfig(name string) (cli.Config, error) {
	text, err := cli.ReadUserFile(userFile(name))
	if err != nil {
		return nil, err
	}
	config := cli.Config{}
	if err := toml.Unmarshal([]byte(text), &config); err != nil {
		return nil, cli.InvalidSettings(userFile(name), err)
	}
	return config, nil
}

// valuesOf lists the values that the args give an option.
func valuesOf(args []string, names ...string) (values []string) {
	for i, arg := range args {
		name, value, isJoined := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(names, name):
		case isJoined:
			values = append(values, value)
		case i+1 < len(args):
			values = append(values, args[i+1])
		}
	}
	return values
}

// parseSetting reads key=value as the program does: a value that is not TOML is a string.
func parseSetting(setting string) (config cli.Config) {
	if toml.Unmarshal([]byte(setting), &config) != nil {
		key, value, _ := strings.Cut(setting, "=")
		_ = toml.Unmarshal(fmt.Appendf(nil, "%s=%q", key, value), &config)
	}
	return config
}

func (r route) usesOpenAILogin() bool {
	return r.name == "" || cli.Lookup[bool](r.table, "requires_openai_auth")
}

func (r route) provider(stored login) string {
	usesChatGPT := r.key == "CODEX_ACCESS_TOKEN" || r.key == "" && stored.isChatGPT()
	switch {
	case r.name != "":
		return cmp.Or(cli.Lookup[string](r.table, "base_url"), r.name)
	case usesChatGPT:
		return cmp.Or(cli.Lookup[string](r.config, "openai_base_url"), "https://chatgpt.com/backend-api/codex")
	}
	return cmp.Or(cli.Lookup[string](r.config, "openai_base_url"), "https://api.openai.com/v1")
}

// addVariables passes on the variables that the route names, and its secrets.
func (r route) addVariables(needs *cli.Needs) {
	if r.key == "OPENAI_API_KEY" && r.name == "" {
		needs.Env = append(needs.Env, "CODEX_API_KEY="+os.Getenv(r.key))
	}
	needs.Env = append(needs.Env, child.Variables(r.key)...)
	needs.Secrets = append(needs.Secrets, "KEY="+os.Getenv(r.key))
	for header, name := range cli.Lookup[cli.Config](r.table, "env_http_headers") {
		variable, _ := name.(string)
		needs.Env = append(needs.Env, child.Variables(variable)...)
		needs.Secrets = append(needs.Secrets, "HEADER="+header+": "+os.Getenv(variable))
	}
	literal := maps.Clone(r.table)
	maps.DeleteFunc(literal, func(key string, _ any) bool { return strings.HasPrefix(key, "env_") })
	needs.Secrets = append(needs.Secrets, cli.Entries(literal)...)
	if strings.HasPrefix(r.name, "amazon-bedrock") {
		cli.AWS().AddTo(needs)
	}
}
