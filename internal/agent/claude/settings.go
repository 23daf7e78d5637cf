package claude

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
)

// settings is the settings file that a turn is given.
type settings struct {
	login
	Excludes []string `json:"claudeMdExcludes,omitempty"`
}

// login is the part of the settings that selects a provider.
type login struct {
	KeyHelper  string            `json:"apiKeyHelper,omitempty"`
	AWSRefresh string            `json:"awsAuthRefresh,omitempty"`
	AWSExport  string            `json:"awsCredentialExport,omitempty"`
	Env        map[string]string `json:"env,omitempty"`
}

func settingsFile(setup cli.Setup) string { return filepath.Join(setup.Scratch, "settings.json") }

func writeSettings(setup cli.Setup, login login) error {
	data, err := json.Marshal(settings{login: login, Excludes: instructionsAbove(setup.Dir)})
	if err != nil {
		return err
	}
	return os.WriteFile(settingsFile(setup), data, 0o600)
}

// storedLogin takes from the user's settings, which the program is told to ignore, what it needs to log in.
func storedLogin(config string) login {
	var stored login
	data, _ := disk.Read(filepath.Join(config, "settings.json"), disk.MiB)
	cli.Decode([]byte(textfile.Decode(data)), &stored)
	maps.DeleteFunc(stored.Env, func(name, _ string) bool { return !child.Among(name, Adapter{}.About().Variables) })
	return stored
}

// instructionsAbove lists the files that the program would read from the
// folders above a repository, of which the user's home may be one.
func instructionsAbove(dir string) []string {
	if top, ok := gitrepo.Top(dir); ok {
		dir = top
	}
	var paths []string
	for above := filepath.Dir(dir); above != dir; dir, above = above, filepath.Dir(above) {
		for _, name := range []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/rules/**"} {
			paths = append(paths, filepath.ToSlash(filepath.Join(above, name)))
		}
	}
	return paths
}
