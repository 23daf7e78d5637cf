package evals

import (
	"regexp"
	"testing"
)

func TestAPatternMeansWhatItDoesInJavaScript(t *testing.T) {
	for _, c := range []struct{ source, flags, matches, misses string }{
		{`^b$`, "", "b", "a\nb"},
		{`^b$`, "m", "a\nb", "ab"},
		{`a.b`, "s", "a\nb", "ab"},
		{`a[^]b`, "", "a\nb", "ab"},
		{`a\sb`, "", "a\u00a0b", "a_b"},
		{`a\Sb`, "", "a_b", "a\u00a0b"},
		{`\Aa\z`, "", "Aaz", "a"},
		{`[[:digit:]]`, "", "d]", "1"},
		{`\ud83d\ude00|\u00e9`, "", "😀", "e"},
		{`\p{Script=Greek}`, "u", "λ", "l"},
		{`a\r?\nb`, "", "a\nb", "a b"},
		{`a\/b`, "", "a/b", `a\/b`},
	} {
		translated, err := goPattern(c.source, c.flags)
		if err != nil {
			t.Errorf("%s: %v", c.source, err)
			continue
		}
		// A text check adds this flag.
		if pattern := regexp.MustCompile("(?m)" + translated); !pattern.MatchString(c.matches) || pattern.MatchString(c.misses) {
			t.Errorf("/%s/%s became %s, which must match %q and not %q", c.source, c.flags, translated, c.matches, c.misses)
		}
	}
}

func TestAPatternThatGoWouldReadOtherwiseIsRefused(t *testing.T) {
	for source, flags := range map[string]string{`a(?=b)`: "", `(?<!a)b`: "", `(a)\1`: "", `(?i)a`: "", `a`: "y", `\r\n`: "", `[]a]`: "", `\p{L}`: "", `(`: ""} {
		if translated, err := goPattern(source, flags); err == nil {
			t.Errorf("/%s/%s became %s", source, flags, translated)
		}
	}
}

func TestAPatternForAnInputBecomesOneForItsTarget(t *testing.T) {
	for _, c := range []struct{ tool, input, matches, misses string }{
		{"Bash", `"command"\s*:\s*"git `, "git push", "echo git push"},
		{"Bash", `git.*push`, "git \\\n push", "git pull"},
		{"Read", `"file_path":"[^"]*/a\.md"`, "a.md", "data.md"},
		{"Read", `/\.env"`, ".env", ".env.example"},
	} {
		target, _, err := claudeTools()[c.tool].target(c.input)
		if err != nil {
			t.Errorf("%s: %v", c.input, err)
			continue
		}
		if pattern := regexp.MustCompile(target); !pattern.MatchString(c.matches) || pattern.MatchString(c.misses) {
			t.Errorf("%s became %s, which must match %q and not %q", c.input, target, c.matches, c.misses)
		}
	}
	for _, input := range []string{`"content":"TODO`, `"file_path":"a|b`, `a\.md.*"content"`, `a\\nb`, `^a`} {
		if target, _, err := claudeTools()["Write"].target(input); err == nil {
			t.Errorf("%s became %s", input, target)
		}
	}
}
