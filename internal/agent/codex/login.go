package codex

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
)

const (
	configFile = "config.toml"
	loginFile  = "auth.json"
)

func userFile(name string) string { return filepath.Join(cli.UserPath("CODEX_HOME", ".codex"), name) }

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
	all, err := readConfig(configFile)
	if err != nil {
		return r, err
	}
	for _, name := range valuesOf(args, "-p", "--profile") {
		r.profile = name + "." + configFile
		profile, err := readConfig(r.profile)
		if err != nil {
			return r, err
		}
		cli.Merge(all, profile)
	}
	r.key = cli.FirstSet("CODEX_API_KEY", "CODEX_ACCESS_TOKEN")
	// The program ignores this pair of variables, and would send the gateway's key to OpenAI.
	if url := os.Getenv("OPENAI_BASE_URL"); url != "" {
		all["openai_base_url"] = url
		r.key = cmp.Or(r.key, cli.FirstSet("OPENAI_API_KEY"))
	}
	for _, setting := range valuesOf(args, "-c", "--config") {
		cli.Merge(all, parseSetting(setting))
	}
	if slices.Contains(args, "--oss") {
		all["model_provider"] = cmp.Or(cli.Lookup[string](all, "oss_provider"), "ollama")
	}

	r.config = cli.Config{}
	cli.Merge(r.config, all, "openai_base_url", "chatgpt_base_url", "oss_provider")
	name := cli.Lookup[string](all, "model_provider")
	if name == "" || name == "openai" {
		return r, nil
	}
	r.name, r.table = name, cli.Lookup[cli.Config](all, "model_providers", name)
	cli.Merge(r.config, all, "model_provider", "model") // another provider has other names for its models
	if r.table != nil {
		r.config["model_providers"] = cli.Config{name: r.table}
	}
	if own := cli.Lookup[string](r.table, "env_key"); own != "" || !r.usesOpenAILogin() {
		r.key = own
	}
	return r, nil
}

// readConfig fails on a file that is not valid, since it may name the gateway that a key is for.
func readConfig(name string) (cli.Config, error) {
	text, err := cli.ReadUserFile(userFile(name))
	if err != nil {
		return nil, err
	}
	config := cli.Config{}
	if err := toml.Unmarshal([]byte(text), &config); err != nil {
		return nil, fmt.Errorf("cannot tell which provider to use, since %s is not valid: %w", userFile(name), err)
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
	if r.key == "OPENAI_API_KEY" && r.usesOpenAILogin() {
		needs.Env = append(needs.Env, "CODEX_API_KEY="+os.Getenv(r.key))
	}
	needs.Env = append(needs.Env, child.Variables(r.key)...)
	needs.Secrets = append(needs.Secrets, "KEY="+os.Getenv(r.key), "URL="+cli.Lookup[string](r.config, "openai_base_url"))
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

// useLogin gives the program's new state folder the user's route and a link to the user's login.
func useLogin(setup cli.Setup, state string, needs *cli.Needs) error {
	r, err := findRoute(setup.Settings.Args)
	if err != nil {
		return err
	}
	needs.Provider = r.provider(readLogin())
	r.addVariables(needs)
	config, err := toml.Marshal(r.config)
	if err == nil {
		err = os.WriteFile(filepath.Join(state, configFile), config, 0o600)
	}
	if err != nil {
		return err
	}
	for _, name := range []string{loginFile, r.profile} {
		if info, err := os.Stat(userFile(name)); err != nil || info.IsDir() {
			continue
		}
		needs.Login = append(needs.Login, child.Mount{Path: userFile(name)})
		if err := os.Symlink(userFile(name), filepath.Join(state, name)); err != nil {
			return err
		}
	}
	if r.key == "" && r.usesOpenAILogin() {
		needs.Renewal = &cli.Renewal{File: userFile(loginFile), Expiry: expiry}
	}
	return nil
}

// login is auth.json.
type login struct {
	Mode   string `json:"auth_mode"`
	Key    string `json:"OPENAI_API_KEY"`
	Tokens struct {
		Access string `json:"access_token"`
	}
	Refreshed time.Time `json:"last_refresh"`
}

func readLogin() (stored login) {
	text, _ := cli.ReadUserFile(userFile(loginFile))
	cli.Decode([]byte(text), &stored)
	return stored
}

func (l login) isChatGPT() bool {
	return l.Tokens.Access != "" && (l.Mode == "chatgpt" || l.Mode == "" && l.Key == "")
}

// expiry is that of the access token, or else eight days after the last renewal, as the program reckons it.
func expiry(data []byte) time.Time {
	var stored login
	cli.Decode(data, &stored)
	var claims struct{ Exp int64 }
	if parts := strings.Split(stored.Tokens.Access, "."); len(parts) == 3 {
		payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
		cli.Decode(payload, &claims)
	}
	switch {
	case !stored.isChatGPT():
		return time.Time{}
	case claims.Exp != 0:
		return time.Unix(claims.Exp, 0)
	}
	return stored.Refreshed.AddDate(0, 0, 8)
}

// Login asks the program only about auth.json, since it does not count a key in the environment.
func (Adapter) Login(setup cli.Setup, run cli.Exec) (string, error) {
	r, err := findRoute(setup.Settings.Args)
	switch {
	case err != nil:
		return "", err
	case r.key != "" && os.Getenv(r.key) == "":
		return "", fmt.Errorf("the provider %s takes its key from %s, which is not set", r.name, r.key)
	case r.key != "":
		return "the key in " + r.key, nil
	case !r.usesOpenAILogin():
		return "whatever credentials the provider " + r.name + " is configured with", nil
	}
	if _, err := run("", "login", "status"); err != nil {
		return "", errors.New("codex has no login in its " + loginFile)
	}
	if readLogin().isChatGPT() {
		return "a ChatGPT login in " + loginFile, nil
	}
	return "the API key in " + loginFile, nil
}
