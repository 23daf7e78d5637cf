package grok

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/format/shellword"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// carryLogin adds the user's models, gateways and login to a configuration.
func carryLogin(setup cli.Setup, config cli.Config) (cli.Needs, error) {
	a, err := readAccount(setup)
	if err != nil {
		return cli.Needs{}, err
	}
	// Six tries take about a minute. Its own fifteen take five, and the turn is resumed after an outage anyway.
	needs := cli.Needs{Env: append(a.secretVariables(), "GROK_MAX_RETRIES=6"), Provider: a.endpoint()}
	needs.Secrets = slices.Concat(cli.Entries(a.config), cli.Entries(a.logins), cli.AsKeys(a.secretVariables()))
	if err := a.adaptHelpers(setup, &needs); err != nil {
		return needs, err
	}
	if a.model != "" {
		// The prompt is also sent for a title, by default to a model of xAI's.
		config["models"] = cli.Config{"default": a.model, "session_summary": a.model}
	}
	cli.Merge(config, a.config)

	ownLogins := filepath.Join(stateDir(setup), "auth.json")
	switch {
	case len(a.logins) == 0:
		needs.Login = []child.Mount{{Path: ownLogins}} // where it keeps a helper's token
	case setup.Contained:
		return needs, a.copyLogins(ownLogins)
	default:
		// It renews a login by replacing the file, under a lock beside it. So a link would not do, and cells take turns.
		needs.Env = append(needs.Env, "GROK_AUTH_PATH="+a.loginPath)
		needs.Writable = []string{filepath.Dir(a.loginPath)}
		needs.Login = []child.Mount{{Path: a.loginPath}}
	}
	return needs, nil
}

// copyLogins leaves out the refresh tokens. A container could spend one, and could not replace the mounted file with its successor.
func (a account) copyLogins(path string) error {
	for scope := range a.logins {
		delete(cli.Lookup[cli.Config](a.logins, scope), "refresh_token")
	}
	data, err := json.Marshal(a.logins)
	if err != nil {
		return err
	}
	return disk.Write(path, string(data), 0o600)
}

// adaptHelpers lets the commands that print a token find their own logins, from a turn that has another home and is confined.
func (a account) adaptHelpers(setup cli.Setup, needs *cli.Needs) error {
	inUsersHome := "export HOME=" + shellword.Bash(cli.UserPath("")) + "; "
	if a.helper() != "" {
		// By this variable, the program tells the command that nobody is there to sign in.
		command, err := setup.KeyCommand("auth_provider_command", "export GROK_AUTH_EXPIRED=1; "+inUsersHome+a.helper())
		if err != nil {
			return err
		}
		needs.Env = append(needs.Env, helperVariable+"="+command)
	}
	helper := cli.Lookup[cli.Config](a.config, "auth_provider", cli.Lookup[string](a.settingsOf(a.model), "auth_provider"))
	command := cli.Lookup[string](helper, "command")
	if command == "" {
		return nil
	}
	if args, isDirect := helper["args"].([]any); isDirect { // no shell would read it
		command = shellword.Bash(command)
		for _, arg := range args {
			command += " " + shellword.Bash(fmt.Sprint(arg))
		}
		delete(helper, "args")
	}
	var err error
	helper["command"], err = setup.KeyCommand("auth_provider", inUsersHome+command)
	return err
}

// Login looks for credentials in the order in which the program uses them.
func (Adapter) Login(setup cli.Setup, _ cli.Exec) (string, error) {
	a, err := readAccount(setup)
	settings := a.settingsOf(a.model)
	modelKey := cli.FirstSet(keyVariables(settings)...)
	anyKey := cli.FirstSet("XAI_API_KEY", "GROK_CODE_XAI_API_KEY", "GROK_DEPLOYMENT_KEY")
	switch {
	case err != nil:
		return "", err
	case settings["api_key"] != nil:
		return "the API key of the model " + a.model + " in config.toml", nil
	case modelKey != "":
		return "the API key in " + modelKey, nil
	case settings["env_key"] != nil:
		// The program would send the login for xAI to this model's endpoint instead.
		return "", fmt.Errorf("the model %s takes its key from %s, which is not set", a.model, strings.Join(keyVariables(settings), " or "))
	case settings["auth_provider"] != nil, a.helper() != "":
		return "a token from your auth provider's command", nil
	case len(a.logins) > 0:
		return "the login in auth.json", nil
	case anyKey != "":
		return "the API key in " + anyKey, nil
	case cli.Lookup[string](a.config, "endpoints", "deployment_key") != "":
		return "the deployment key in config.toml", nil
	}
	return "", errors.New("grok is not logged in")
}
