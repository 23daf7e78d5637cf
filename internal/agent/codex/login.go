package codex

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
