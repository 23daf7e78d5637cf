package yamlfile_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

type settings struct {
	Name  string           `yaml:"name"`
	Tags  yamlfile.Strings `yaml:"tags"`
	Inner struct {
		Count int      `yaml:"count"`
		List  []string `yaml:"list"`
	} `yaml:"inner"`
}

func decode(text string) (value settings, err error) {
	file, err := yamlfile.Parse("f.yaml", text)
	if err == nil {
		err = file.Decode(&value)
	}
	return value, err
}

func TestEveryWayOfSavingGivesTheSameValue(t *testing.T) {
	want := settings{Name: "é", Tags: []string{"a"}}
	want.Inner.Count = 2
	for _, text := range []string{
		"name: é\ntags: [a]\ninner:\n  count: 2\n",
		"\ufeff\r\n---\r\nname: é  \r\ntags: a\r\ninner:\r\n  count: 2",
		"name: e\u0301\ntags: a\ninner:\n\tcount: 2\n---\n",
	} {
		if got, err := decode(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := '1'; i <= '9'; i++ {
		bomb += "a" + string(i) + ": &a" + string(i) + " [" + strings.Repeat("*a"+string(i-1)+", ", 9) + "x]\n"
	}
	for text, want := range map[string]string{
		"name: a\ninner:\n  cuont: 2\n":                  `f.yaml:3: unknown key "cuont"; did you mean "count"?`,
		"name: a\ninner:\n  list: b\n":                   "f.yaml:3: list must be a list",
		"inner:\n  count: many\n":                        "f.yaml:2: count must be a whole number",
		"inner:\n  count: 1\n\tlist: []\n":               "a tab among lines that are indented with spaces",
		"name:\u00a0a\ntags: b\n":                        "a non-breaking space",
		"```yaml\nname: a\n```\n":                        "remove the markdown fence",
		"name: a\n\nname: b\n":                           `f.yaml:3: the key "name" is repeated`,
		"name: a\ntags: [b\ninner:\n":                    "f.yaml:2: ",
		"name: a\n---\nname: b\n":                        "f.yaml:3: a second YAML document",
		"tags: a\nname: caf\xe9\n":                       "f.yaml:2: the text is not UTF-8",
		"n\x00a\x00m\x00e\x00:\x00":                      "f.yaml:1: the text is not UTF-8",
		"- a\n":                                          "f.yaml:1: the file must be a mapping",
		bomb:                                             "aliases expand past the limit",
		"tags: " + strings.Repeat("[", 10_000):           "f.yaml:1: ",
		"name: " + strings.Repeat("a", yamlfile.MaxSize): "larger than the limit of 1 MiB",
	} {
		if _, err := decode(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %s", text, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("name: &a b\ntags: [*a]\ninner:\n\t<<: {count: 1}\n")
	f.Add("&a [*a]")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := decode(text); err != nil {
			if _, placed := errors.AsType[*yamlfile.Error](err); !placed {
				t.Errorf("an error without a line: %v", err)
			}
		}
	})
}
