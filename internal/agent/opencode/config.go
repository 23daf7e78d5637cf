package opencode

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

var reference = lazy.MustCompile(`\{(env|file):([^}]+)\}`)

// readUserConfig returns what the user's configuration says about providers and models.
func readUserConfig() (cli.Config, error) {
	config := cli.Config{}
	for _, path := range configFiles() {
		text, err := cli.ReadUserFile(path)
		if err != nil {
			return nil, err
		}
		if err := addConfig(config, text, filepath.Dir(path)); err != nil {
			return nil, cli.InvalidSettings(path, err)
		}
	}
	if err := addConfig(config, os.Getenv("OPENCODE_CONFIG_CONTENT"), "."); err != nil {
		return nil, cli.InvalidSettings("OPENCODE_CONFIG_CONTENT", err)
	}
	return config, nil
}

// configFiles lists the user's files in the program's order, where a later one overrides.
func configFiles() []string {
	in := func(dir string) []string {
		return []string{filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc")}
	}
	global := filepath.Join(cli.UserPath("XDG_CONFIG_HOME", ".config"), "opencode")
	files := append([]string{filepath.Join(global, "config.json")}, in(global)...)
	if file := os.Getenv("OPENCODE_CONFIG"); file != "" {
		files = append(files, file)
	}
	files = append(files, in(cli.UserPath("", ".opencode"))...)
	if dir := os.Getenv("OPENCODE_CONFIG_DIR"); dir != "" {
		files = append(files, in(dir)...)
	}
	return files
}

// addConfig merges the text of a file in dir, which is JSON with comments.
func addConfig(config cli.Config, text, dir string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	data, err := hujson.Standardize([]byte(fillIn(text, dir) + "\n"))
	if err != nil {
		return err
	}
	var file cli.Config
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	cli.Merge(config, file, "provider", "model", "small_model", "enabled_providers", "disabled_providers")
	return nil
}

// fillIn replaces each {env:NAME} and {file:PATH}, since a turn has neither the user's variables nor their home.
func fillIn(text, dir string) string {
	return reference.ReplaceAllStringFunc(text, func(whole string) string {
		parts := reference.FindStringSubmatch(whole)
		value := cli.Variable(parts[2])
		if parts[1] == "file" {
			value = fileText(parts[2], dir)
		}
		quoted, _ := json.Marshal(value)
		return string(quoted[1 : len(quoted)-1])
	})
}

// fileText leaves the reference to a file that is missing, for the program to report if it matters.
func fileText(path, dir string) string {
	if inHome, ok := strings.CutPrefix(path, "~/"); ok {
		path = cli.UserPath("", inHome)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	text, err := cli.ReadUserFile(path)
	if err != nil || text == "" {
		return "{file:" + path + "}"
	}
	return strings.TrimSpace(text)
}
