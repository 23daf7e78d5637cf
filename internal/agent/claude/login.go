package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

const (
	credentialsFile = ".credentials.json"
	stateFile       = ".claude.json"
)

// login is the part of the program's settings that selects a provider and logs in to it.
type login struct {
	KeyHelper   string            `json:"apiKeyHelper,omitempty"`
	ProxyHelper string            `json:"proxyAuthHelper,omitempty"`
	AWSRefresh  string            `json:"awsAuthRefresh,omitempty"`
	AWSExport   string            `json:"awsCredentialExport,omitempty"`
	GCPRefresh  string            `json:"gcpAuthRefresh,omitempty"`
	Models      map[string]string `json:"modelOverrides,omitempty"`
	Env         map[string]scalar `json:"env,omitempty"`
}

// scalar is a variable's value, which the settings may give as a number or a boolean.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	text := string(data)
	_ = json.Unmarshal(data, &text)
	if string(data) != "null" {
		*s = scalar(text)
	}
	return nil
}

// variable returns the value that the program will see.
func (l login) variable(name string) string {
	if value, ok := l.Env[name]; ok {
		return string(value)
	}
	return os.Getenv(name)
}

// cloudService is a way to the models through a cloud, which CLAUDE_CODE_USE_<key> selects.
type cloudService struct {
	key, name string
	cloud     cli.Cloud
}

func cloudServices() []cloudService {
	return []cloudService{
		{"BEDROCK", "Amazon Bedrock", cli.AWS()}, {"MANTLE", "Amazon Bedrock", cli.AWS()}, {"ANTHROPIC_AWS", "Claude on AWS", cli.AWS()},
		{"VERTEX", "Google Vertex AI", cli.Google()}, {"FOUNDRY", "Microsoft Foundry", cli.Azure()},
	}
}

func (l login) service() (cloudService, bool) {
	for _, service := range cloudServices() {
		value := strings.ToLower(l.variable("CLAUDE_CODE_USE_" + service.key))
		if slices.Contains([]string{"1", "true", "yes", "on"}, value) {
			return service, true
		}
	}
	return cloudService{}, false
}

func (l login) provider() string {
	if service, ok := l.service(); ok {
		return cmp.Or(l.variable("ANTHROPIC_"+strings.TrimPrefix(service.key, "ANTHROPIC_")+"_BASE_URL"), service.name)
	}
	return cmp.Or(l.variable("ANTHROPIC_BASE_URL"), "https://api.anthropic.com")
}

// readLogin takes from the user's settings, which the program is told to ignore, what it needs to log in.
func readLogin(config string, passed []string) (stored login, err error) {
	path := filepath.Join(config, "settings.json")
	text, err := cli.ReadUserFile(path)
	if err != nil || strings.TrimSpace(text) == "" {
		return stored, err
	}
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return stored, cli.InvalidSettings(path, err)
	}
	service, _ := stored.service()
	kept := slices.Concat(Adapter{}.About().Variables, child.Network(), service.cloud.Variables, passed)
	maps.DeleteFunc(stored.Env, func(name string, _ scalar) bool { return !child.Among(name, kept) || name == "CLAUDE_CONFIG_DIR" })
	return stored, nil
}

// useLogin adds what a real turn needs of the user's login, and returns the settings for it.
func useLogin(setup cli.Setup, needs *cli.Needs) (login, error) {
	config := cli.UserPath("CLAUDE_CONFIG_DIR", ".claude")
	stored, err := readLogin(config, setup.Settings.Env)
	if err != nil {
		return stored, err
	}
	needs.Provider = stored.provider()
	if service, ok := stored.service(); ok {
		service.cloud.AddTo(needs)
	}
	for _, name := range slices.Sorted(maps.Keys(stored.Env)) {
		needs.Env = append(needs.Env, name+"="+string(stored.Env[name]))
	}

	// The program's own state may hold a key, and variables.
	statePath := filepath.Join(cli.UserPath("CLAUDE_CONFIG_DIR"), stateFile)
	var state struct {
		Key string     `json:"primaryApiKey,omitempty"`
		Env cli.Config `json:"env,omitempty"`
	}
	text, _ := cli.ReadUserFile(statePath)
	cli.Decode([]byte(text), &state)
	needs.Secrets = append(cli.Entries(state.Env), "KEY="+state.Key, "KEY="+printable.Squeeze(stored.KeyHelper))

	credentials := child.Mount{Path: filepath.Join(config, credentialsFile)}
	if setup.Contained {
		// Containers share the credentials alone, and so not the program's lock on them.
		own := filepath.Join(setup.Home, ".claude")
		credentials.At = filepath.Join(own, credentialsFile)
		needs.Env = append(needs.Env, "CLAUDE_CONFIG_DIR="+own)
		needs.Renewal = &cli.Renewal{File: credentials.Path, Expiry: expiry}
		data, _ := json.Marshal(state)
		err = disk.Write(filepath.Join(own, stateFile), string(data), 0o600)
	} else {
		_ = os.MkdirAll(config, 0o700) // a confined program cannot create it
		needs.Writable = append(needs.Writable, config, statePath)
		needs.Forget = forgetter(config)
	}
	needs.Login = []child.Mount{credentials}

	var keyErr, exportErr error
	stored.KeyHelper, keyErr = setup.KeyCommand("apiKeyHelper", stored.KeyHelper)
	stored.AWSExport, exportErr = setup.KeyCommand("awsCredentialExport", stored.AWSExport)
	return stored, cmp.Or(err, keyErr, exportErr)
}

func expiry(credentials []byte) time.Time {
	var stored struct{ ClaudeAiOauth struct{ ExpiresAt int64 } }
	cli.Decode(credentials, &stored)
	if stored.ClaudeAiOauth.ExpiresAt == 0 {
		return time.Time{}
	}
	return time.UnixMilli(stored.ClaudeAiOauth.ExpiresAt)
}

// Login asks the program, which knows about keys, logins and cloud providers.
func (Adapter) Login(setup cli.Setup, run cli.Exec) (string, error) {
	output, err := run("", "--setting-sources", "project", "--settings", settingsFile(setup), "auth", "status")
	var status struct {
		LoggedIn                 bool
		AuthMethod, APIKeySource string
	}
	if json.Unmarshal([]byte(output), &status) != nil {
		return "", err
	}
	if !status.LoggedIn {
		return "", errors.New("claude is not logged in")
	}
	kinds := map[string]string{
		"claude.ai": "a Claude subscription", "api_key": "the API key in " + status.APIKeySource,
		"api_key_helper": "the key from apiKeyHelper", "oauth_token": "a token in ANTHROPIC_AUTH_TOKEN or CLAUDE_CODE_OAUTH_TOKEN",
		"third_party": "the cloud's own credentials",
	}
	return cmp.Or(kinds[status.AuthMethod], "a login by "+status.AuthMethod), nil
}
