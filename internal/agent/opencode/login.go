package opencode

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
)

// carryLogin adds the user's providers and login to a configuration. Of the user's variables, a turn gets its own provider's alone.
func carryLogin(setup cli.Setup, config cli.Config) (cli.Needs, error) {
	a, err := readAccount(setup)
	if err != nil {
		return cli.Needs{}, err
	}
	cli.Merge(config, a.config)
	if a.model != "" {
		config["model"] = a.model
	}
	// Without a login, the program would send the prompt to a free model of its makers'.
	config["enabled_providers"] = []string{a.provider}
	keys := child.Variables(a.keyVariables()...)
	needs := cli.Needs{
		Env:      slices.Concat(keys, child.Variables(a.gatewayVariable())),
		Provider: a.endpoint(), Secrets: slices.Concat(cli.Entries(a.config), cli.AsKeys(keys)),
	}
	if _, err := os.Stat(userCache("models.json")); err == nil {
		needs.Env = append(needs.Env, "OPENCODE_MODELS_PATH="+userCache("models.json"), "OPENCODE_DISABLE_MODELS_FETCH=1")
	}
	if cloud, ok := a.cloud(); ok {
		cloud.AddTo(&needs)
		err = link(cli.UserPath("", cloud.Folder), filepath.Join(setup.Home, cloud.Folder))
	}
	if err != nil || len(a.logins) == 0 {
		return needs, err
	}
	// It renews a login by writing through the link, and takes no lock.
	needs.Writable = append(needs.Writable, a.loginPath)
	needs.Login = []child.Mount{{Path: a.loginPath}}
	needs.Renewal = &cli.Renewal{File: a.loginPath, Expiry: a.expiry}
	return needs, link(a.loginPath, filepath.Join(setup.Home, ".local", "share", "opencode", "auth.json"))
}

func link(target, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.Symlink(target, path)
}

// Login asks the program for its models, since it lists only those of a provider that it can use.
func (Adapter) Login(setup cli.Setup, run cli.Exec) (string, error) {
	a, err := readAccount(setup)
	if err != nil {
		return "", err
	}
	if a.provider == "" {
		return "", errors.New("opencode has no provider")
	}
	listed, err := run("", "models")
	switch {
	case err != nil:
		return "", fmt.Errorf("opencode cannot list its models: %w", err)
	case !strings.Contains("\n"+listed, "\n"+a.provider+"/"):
		return "", fmt.Errorf("opencode has no login for the provider %s", a.provider)
	case a.model != "" && !slices.Contains(strings.Fields(listed), a.model):
		return "", fmt.Errorf("opencode offers no model %s; give the runtime a model that `opencode models` lists", a.model)
	}
	return a.kindOfLogin(), nil
}

func (a account) kindOfLogin() string {
	stored, key := cli.Lookup[string](a.logins, a.provider, "type"), cli.FirstSet(a.keyVariables()...)
	switch {
	case cli.Lookup[string](a.config, "provider", a.provider, "options", "apiKey") != "":
		return "the API key for " + a.provider + " in your configuration"
	case stored == "api":
		return "the API key for " + a.provider + " in auth.json"
	case stored != "":
		return "the login to " + a.provider + " in auth.json"
	case key != "":
		return "the API key in " + key
	}
	return "whatever credentials the provider " + a.provider + " finds, if it needs any"
}
