package copilot

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

const configFile = "config.json"

var commentLine = regexp.MustCompile(`(?m)^\s*//.*$`)

// storedLogin returns the entries of the user's configuration that say who is
// logged in. They hold the token too, where there is no keychain.
func storedLogin() map[string]json.RawMessage {
	data, _ := disk.Read(filepath.Join(cli.UserPath("COPILOT_HOME", ".copilot"), configFile), 16*disk.MiB)
	var entries map[string]json.RawMessage
	_ = json.Unmarshal([]byte(commentLine.ReplaceAllString(textfile.Decode(data), "")), &entries)
	maps.DeleteFunc(entries, func(key string, value json.RawMessage) bool {
		key = strings.ToLower(strings.ReplaceAll(key, "_", "")) // older versions write snake case
		isLogin := slices.Contains([]string{"loggedinusers", "lastloggedinuser", "copilottokens", "authtokens"}, key)
		return !isLogin || slices.Contains([]string{"null", "[]", "{}"}, string(value))
	})
	return entries
}

func copyLogin(state string) error {
	login := storedLogin()
	if len(login) == 0 {
		return nil
	}
	data, err := json.Marshal(login)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(state, configFile), data, 0o600)
}

// Login looks where the program does, since it has no command that reports the login.
func (Adapter) Login(_ cli.Setup, run cli.Exec) (string, error) {
	if name := cli.FirstSet("COPILOT_PROVIDER_BASE_URL", "COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"); name != "" {
		return name + " is set", nil
	}
	if len(storedLogin()) > 0 {
		return "logged in by " + configFile, nil
	}
	if _, err := run("gh", "auth", "token"); err == nil {
		return "logged in by gh", nil
	}
	return "", errors.New("copilot is not logged in")
}
