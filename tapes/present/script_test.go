package present

import (
	"strings"
	"testing"
)

func TestAFaultyScriptNamesItsLine(t *testing.T) {
	for script, want := range map[string]string{
		":title A":                  "the script has no :beat",
		"git status":                "`:run git status`: it needs a :beat before it",
		":beat A\n:promt":           `did you mean ":prompt"`,
		":beat A\n:hold soon":       "give a time above 0",
		":beat A\n:mark (":          "error parsing regexp",
		":beat A\n:show a b":        "give one file",
		":beat A\n:show a --line 3": "unknown flag: --line",
		":beat A\n:text B":          "it needs a :card before it",
	} {
		if _, err := Parse(strings.Split(script, "\n")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", script, err, want)
		}
	}
}
