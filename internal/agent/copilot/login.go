package copilot

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

const (
	configFile = "config.json"
	ownURL     = "COPILOT_PROVIDER_BASE_URL"
	keyCommand = "COPILOT_PROVIDER_API_KEY_COMMAND"
)

var commentLine = lazy.MustCompile(`(?m)^\s*//.*$`)

// storedLogin returns the entries of the user's configuration that say who is
// logged in, and whether they hold the token too, as they do where there is no keychain.
func storedLogin() (entries cli.Config, hasToken bool) {
	text, _ := cli.ReadUserFile(filepath.Join(cli.UserPath("COPILOT_HOME", ".copilot"), configFile))
	_ = json.Unmarshal([]byte(commentLine.ReplaceAllString(text, "")), &entries)
	maps.DeleteFunc(entries, func(key string, value any) bool {
		key = strings.ToLower(strings.ReplaceAll(key, "_", "")) // older versions write snake case
		isLogin := slices.Contains([]string{"loggedinusers", "lastloggedinuser", "copilottokens", "authtokens"}, key)
		if !isLogin || len(cli.Entries(value)) == 0 {
			return true
		}
		hasToken = hasToken || strings.HasSuffix(key, "tokens")
		return false
	})
	return entries, hasToken
}

// useLogin copies the user's login into the program's new state folder.
func useLogin(setup cli.Setup, state string, needs *cli.Needs) error {
	host := cmp.Or(os.Getenv("COPILOT_GH_HOST"), os.Getenv("GH_HOST"), "github.com")
	needs.Provider = cmp.Or(os.Getenv(ownURL), "GitHub Copilot on "+host)
	command, err := setup.KeyCommand(keyCommand, os.Getenv(keyCommand))
	if err != nil {
		return err
	}
	if command != "" {
		needs.Env = append(needs.Env, keyCommand+"="+command)
	}
	login, _ := storedLogin()
	if len(login) == 0 {
		return nil
	}
	needs.Secrets = cli.Entries(login)
	data, _ := json.Marshal(login)
	return os.WriteFile(filepath.Join(state, configFile), data, 0o600)
}

// Login looks where the program does, since it has no command that reports the login.
func (Adapter) Login(setup cli.Setup, run cli.Exec) (string, error) {
	if os.Getenv(ownURL) != "" {
		if name := cli.FirstSet(keyCommand, "COPILOT_PROVIDER_BEARER_TOKEN", "COPILOT_PROVIDER_API_KEY"); name != "" {
			return "the key from " + name, nil
		}
		return "no key", nil
	}
	if name := cli.FirstSet("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"); name != "" {
		return "the GitHub token in " + name, nil
	}
	login, hasToken := storedLogin()
	switch {
	case hasToken:
		return "a GitHub login in " + configFile, nil
	case len(login) > 0 && setup.Contained:
		return "", errors.New("copilot's login is in a keychain, which a container cannot reach")
	case len(login) > 0:
		return "a GitHub login in the keychain", nil
	}
	if _, err := run("gh", "auth", "token"); err == nil {
		return "the GitHub login of gh", nil
	}
	return "", errors.New("copilot is not logged in")
}
