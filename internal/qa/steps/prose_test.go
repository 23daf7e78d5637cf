package steps

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/browser"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

// reading spells out all that a call will do. A step with code of its own goes by its example.
func reading(c Call) string {
	words := []string{string(c.Driver())}
	add := func(present bool, text string) {
		if present {
			words = append(words, text)
		}
	}
	add(!c.Checks(), "as in <"+printable.Clip(c.definition.example, 28)+">")
	add(c.target.Kind != "" && c.target.Kind != browser.WholePage, c.target.String())
	add(c.negated, "NOT")
	add(c.Checks() && c.test != holds, string(c.test))
	add(c.test == holds && c.state == "", "as in <"+printable.Clip(c.definition.example, 40)+">")
	add(c.bound != "", string(c.bound))
	add(c.state != "", "is "+string(c.state))
	for _, slot := range []string{"method", "url", "header", "path", "key", "value", "body", "as"} {
		add(c.has(slot), slot+"="+c.values[slot].String())
	}
	add(!c.Checks() && c.has("state"), "as "+c.text("state"))
	add(c.list != nil, fmt.Sprintf("%q", c.list))
	for _, f := range c.fields {
		add(f.value == nil, f.name)
		add(f.value != nil, fmt.Sprint(f.name, ":", f.value))
	}
	add(c.Checks() && c.mustLast(), "(lasting)")
	return strings.Join(words, " ")
}

// Each file has steps as a tester would write them, and below each, how it is read.
func TestProseIsReadWholeOrNotAtAll(t *testing.T) {
	c := Builtin()
	for name, scene := range map[string]Scene{"page.txt": {page: true}, "api.txt": {response: true}, "refused.txt": AnyScene()} {
		path := filepath.Join("testdata", name)
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		for line := range strings.Lines(string(data)) {
			if strings.HasPrefix(line, "\t") {
				continue
			}
			out.WriteString(line)
			keyword, text, _ := strings.Cut(strings.TrimSpace(line), " ")
			calls, err := c.Resolve(scene, gherkin.Step{Kind: gherkin.Kind(keyword), Text: text})
			if (err != nil) != (name == "refused.txt") {
				t.Errorf("%s: %q, %v", strings.TrimSpace(line), each(calls, reading), err)
			}
			for _, call := range calls {
				out.WriteString("\t" + reading(call) + "\n")
			}
		}
		testenv.Current(t, path, out.String())
	}
}
