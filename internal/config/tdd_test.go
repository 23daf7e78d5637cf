package config_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func TestTDDSettingsThatCannotWorkAreRefused(t *testing.T) {
	for settings, want := range map[string]string{
		"require: red-green, timeout: 90s, test_command: 'rspec {file}'": "",
		"require: redgreen":                    `did you mean "red-green"`,
		"require: red-green, run_tests: false": "needs the tests to be run",
		"test_command: rspec":                  "{file}",
		"timeout: -1s":                         "length of time",
		"timeout: 30":                          "length of time",
		"editable: ['[']":                      "not a valid path pattern",
	} {
		dir := folder(t, tree.New(tree.Text(config.FileName, "\ntdd: {"+settings+"}")))
		_, err := config.Load(filepath.Join(dir, config.FileName))
		namesIt := err != nil && strings.Contains(err.Error(), want) && strings.Contains(err.Error(), ".yaml:2:")
		if want == "" && err != nil || want != "" && !namesIt {
			t.Errorf("%s gave %v, want %q", settings, err, want)
		}
	}
}
