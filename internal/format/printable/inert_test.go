package printable_test

import (
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/helix-bench/helix-bench/internal/format/printable"
)

func addSeeds(f *testing.F) {
	f.Helper()
	for _, text := range []string{
		"::error::x", " \t::stop-commands::x", "a\n\u00a0::add-mask::x", "a\r::error::x", "\ufeff::error::x", ":\u200b:error::x",
		"\x1b[31m::error::x", ":\x1b[m:error::x", "a ##[error]x", "###[group]", "#\x1b[m#[error]", "\x1b]52;c;eA==\a\x00\x7f\u009b\xff\u202e",
		"see https://example.invalid/x.", "(www.example.invalid)", "_www.example.invalid_", "<ftp://example.invalid>", "a@example.invalid",
		"[a](b) ![a](b) [a]: b [^1]", "<img src=x> <!-- &amp; &#64;a", "@octocat @org/team", "#12 org/repo#12 GH-12", "a|b \\| `c|d` \\",
		"``` `` `@a` \\`https://a.invalid`", "$a$ $$b$$ $`c`$", ":tada: **a** __b__ ~~c~~", "# a #", "1. a", "2) a", "- a", "+ a", "---", "===",
		"> [!NOTE]", "[x] done", "    code", "日本語 @名前 #番号",
	} {
		f.Add(text)
	}
}

var (
	workflowCommand = regexp.MustCompile(`(?m)^[\s\pZ]*::|##\[`)
	zeroWidth       = regexp.MustCompile(`[\p{Cf}\p{Mn}]`)
)

func requireSafeInLog(t *testing.T, out string) {
	t.Helper()
	if workflowCommand.MatchString(zeroWidth.ReplaceAllString(out, "")) || printable.Text(out) != out {
		t.Errorf("not safe in a log: %q", out)
	}
}

func FuzzLogHoldsNoCommandHoweverItIsSplit(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		for at := range text {
			var out strings.Builder
			log := &printable.Log{To: &out}
			fmt.Fprint(log, text[:at])
			fmt.Fprint(log, text[at:])
			requireSafeInLog(t, ansi.Strip(out.String()))
		}
	})
}

func TestLogChangesOnlyWhatItMust(t *testing.T) {
	const ordinary = "\x1b[1;31m✗\x1b[m a::b\n## Title [x]\n: y\n\ttab 日本\n"
	for text, want := range map[string]string{ordinary: ordinary, "  ::error::a ##[b]\r\n": `  \::error::a ##\[b]` + "␍\n"} {
		var out strings.Builder
		fmt.Fprint(&printable.Log{To: &out}, text)
		if out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	}
}

func FuzzJSONKeepsItsData(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		encoded, _ := json.Marshal(text)
		out := printable.JSON(string(encoded))
		var got string
		if err := json.Unmarshal([]byte(out), &got); err != nil || got != text {
			t.Errorf("%s holds %q: %v", out, got, err)
		}
		requireSafeInLog(t, out)
	})
}

func TestMarkupReadsTheSame(t *testing.T) {
	const text = "a\n:::error::b ###[c]"
	out := printable.Markup(text)
	requireSafeInLog(t, out)
	if html.UnescapeString(out) != text {
		t.Errorf("got %q", out)
	}
}

func FuzzMarkdownRendersAsItsText(f *testing.F) {
	addSeeds(f)
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM))
	codeSpan := regexp.MustCompile(`<code>.*?</code>`)
	// GitHub looks for these in the rendered text, outside code.
	active := regexp.MustCompile(`(?i)[@$]|#\d|\bgh-\d|://|www\.|:[a-z]+:`)
	f.Fuzz(func(t *testing.T, text string) {
		if printable.Line(text) == "" {
			t.Skip("there is nothing to render")
		}
		for source, frame := range map[string][2]string{
			"%s":                  {"<p>", "</p>"},
			"## %s":               {"<h2>", "</h2>"},
			"- %s":                {"<ul><li>", "</li></ul>"},
			"| %s | b |\n|-|-|\n": {"<table><thead><tr><th>", "</th><th>b</th></tr></thead></table>"},
		} {
			var out strings.Builder
			if err := gfm.Convert(fmt.Appendf(nil, source, printable.Markdown(text)), &out); err != nil {
				t.Fatal(err)
			}
			page := strings.ReplaceAll(out.String(), "\n", "")
			inner := strings.TrimSuffix(strings.TrimPrefix(page, frame[0]), frame[1])
			bare := strings.NewReplacer("<code>", "", "</code>", "").Replace(inner)
			if strings.Contains(bare, "<") || html.UnescapeString(bare) != printable.Line(text) {
				t.Errorf("%q renders as %s", text, page)
			}
			if active.MatchString(codeSpan.ReplaceAllString(inner, " ")) {
				t.Errorf("GitHub would act on %s", page)
			}
		}
		requireSafeInLog(t, "- "+printable.Markdown(text))
	})
}
