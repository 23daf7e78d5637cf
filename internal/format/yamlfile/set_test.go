package yamlfile_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

func TestSetChangesNothingElse(t *testing.T) {
	for before, after := range map[string]string{
		"":                                       "skill: new\n",
		"# Mine\n":                               "# Mine\nskill: new\n",
		"---\n":                                  "---\nskill: new\n",
		"a:   1 # one\n\n# skill: old\n":         "a:   1 # one\n\n# skill: old\nskill: new\n",
		"a: 1":                                   "a: 1\nskill: new",
		"a: 1\r\n":                               "a: 1\r\nskill: new\r\n",
		"a: 1\rskill: old\r":                     "a: 1\rskill: new\r",
		"\ufeffskill: old\r\na: e\u0301\n":       "\ufeffskill: new\r\na: e\u0301\n",
		"  a: 1\n":                               "  a: 1\n  skill: new\n",
		"a:\n\tskill: inner\n":                   "a:\n\tskill: inner\nskill: new\n",
		"# Mine\na: 1\n...\n":                    "# Mine\nskill: new\na: 1\n...\n",
		"a: |\n  text":                           "skill: new\na: |\n  text",
		"skill:   old path  # where\na: [1,2]\n": "skill:   new  # where\na: [1,2]\n",
		"\"skill\": 'a # b' # where\n":           "\"skill\": new # where\n",
		"skill:\na: 1\n":                         "skill: new\na: 1\n",
		"skill:":                                 "skill: new",
		"skill: # where\n":                       "skill: new # where\n",
		"skill: # where\n  old\n":                "skill: # where\n  new\n",
		"skill: >-\n  old\n  path\na: 1\n":       "skill: new\na: 1\n",
		"a: &p old\nskill: *p\n":                 "a: &p old\nskill: new\n",
		"{é: 1, skill: old}\n":                   "{é: 1, skill: new}\n",
		"{a: 1}\n":                               "{skill: new, a: 1}\n",
	} {
		if got, err := yamlfile.Set("f.yaml", before, "skill", "new"); err != nil || got != after {
			t.Errorf("%q became %q, %v; want %q", before, got, err, after)
		}
	}
}

func TestSetKeepsUTF16(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		before, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String("# Café\r\nskill: old\r\n")
		after, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String("# Café\r\nskill: né\r\n")
		if got, err := yamlfile.Set("f.yaml", before, "skill", "né"); err != nil || got != after {
			t.Errorf("got %q, %v; want %q", got, err, after)
		}
	}
}

func TestSetKeepsAnyValueText(t *testing.T) {
	for _, value := range []string{"true", "1.0", "~", "a #b", "a: b", "a\nb: c", `C:\x "y"`, " a ", "[a]", "*a", "e\u0301", "\x1b"} {
		for _, before := range []string{"a: 1\n", "skill: old\na: 1\n"} {
			data, err := yamlfile.Set("f.yaml", before, "skill", value)
			file, _ := yamlfile.Parse("f.yaml", data)
			got, _ := yamlfile.Lookup(file.Root, "skill")
			if err != nil || got == nil || got.Value != value || len(file.Root.Content) != 4 {
				t.Errorf("%q gave %q, %v", value, data, err)
			}
		}
	}
}

func TestSetRefusesWhatItWouldDamage(t *testing.T) {
	for before, cause := range map[string]string{
		"skill: &p old\na: *p\n": "f.yaml:1: skill cannot be set without changing something else",
		"- a\n":                  "f.yaml:1: keys with values",
		"a: 1\nb: [\n":           "f.yaml:",
		"# caf\xe9\n":            "not UTF-8",
	} {
		if got, err := yamlfile.Set("f.yaml", before, "skill", "new"); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %q, %v; want %q", before, got, err, cause)
		}
	}
}
