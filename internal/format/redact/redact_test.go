package redact_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
)

func fromEnv(passed string, environ ...string) redact.Redactor {
	return redact.FromEnv(environ, func(name string) bool { return slices.Contains(strings.Fields(passed), name) })
}

func TestText(t *testing.T) {
	secrets := fromEnv("MY_KEY MINE MODE",
		"GH_TOKEN=a1b2c3d4e5", `ODD_SECRET=qu"ote<1>`, "HTTPS_PROXY=http://me:pr0xy@proxy:1", "MY_KEY=sesame", "MINE=x9y8z7x9y8z7x9y8z7",
		"PRIVATE_KEY=first line 1\nsecond line 2", "LONG_TOKEN=d4e5f6g7h8",
		"POSTGRES_PASSWORD=postgres", "SSH_AUTH_SOCK=/tmp/agent1", "MODE=thorough", "KEYTIMEOUT=1",
	)
	for text, want := range map[string]string{
		"a1b2c3d4e5, sesame and x9y8z7x9y8z7x9y8z7":                    "[redacted], [redacted] and [redacted]",
		`qu"ote<1> {"v":"qu\"ote\u003c1\u003e"}`:                       `[redacted] {"v":"[redacted]"}`,
		"http://me:pr0xy@proxy":                                        "http://me:[redacted]@proxy",
		"first line 1\nsecond line 2\n":                                "[redacted]\n[redacted]\n",
		`"sk-ant-oat01-abcdefghijklmnopqr" gho_abcdefghijklmnopqrstuv`: `"[redacted]" [redacted]`,
		"postgres, /tmp/agent1, thorough, 1, a high task-list":         "postgres, /tmp/agent1, thorough, 1, a high task-list",
		"xa1b2c3d4e5y and a1b2c3d4e5f6g7h8":                            "x[redacted]y and [redacted]",
	} {
		if got := secrets.Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestKeysAndPlainWordsAreStruckOnlyAsWholeWords(t *testing.T) {
	const key = "sk-proj-management-overview"
	secrets := redact.Redactor{}.With("sesame")
	for _, kept := range []string{"ri" + key, "task-ant-colony-optimisation-notes", "sesames", "opensesame", "EURASIAABCDEFGHIJKLMNOP"} {
		if got := secrets.Text(kept); got != kept {
			t.Errorf("%q became %q", kept, got)
		}
	}
	for _, before := range []string{"", "KEY=", "key_", `a\n`, `a\u0020`, "a%3D", "\x1b[1;32m", "密钥"} {
		for _, secret := range []string{key, "sesame"} {
			if got := secrets.Text(before + secret); got != before+redact.Mark {
				t.Errorf("after %q: got %q", before, got)
			}
		}
	}
}

func TestASecretIsFoundHoweverItsPunctuationIsEscaped(t *testing.T) {
	secrets := redact.Redactor{}.With(`Xy7/pw 9é"<z`)
	for _, spelling := range []string{
		`Xy7/pw 9\u00e9\"<z`, `Xy7\/pw 9é\\\"\u003cz`, `Xy7/pw%209%C3%A9%22%3Cz`, `Xy7%2fpw+9%c3%a9%22%3cz`,
		`Xy7/pw 9é&quot;&lt;z`, `Xy7&#x2F;pw 9&eacute;&#34;&lt;z`, "Xy7/pw 9e\u0301\"<z",
	} {
		if got := secrets.Text("(" + spelling + ")"); got != "([redacted])" {
			t.Errorf("%s: got %s", spelling, got)
		}
	}
}

func TestAColourCodeInsideASecretHidesNothing(t *testing.T) {
	secrets := redact.Redactor{}.With("a1b2c3d4e5")
	for _, escape := range []string{"\x1b", `\u001b`} {
		highlighted := strings.ReplaceAll("id=^[01;31m^[Ka1b2^(B^[m^[Kc3d4e5 and ^[1mAKIA^[0mQ7W2E9R4T6Y1U3I5", "^", escape)
		if got := secrets.Text(highlighted); got != "id=[redacted] and [redacted]" {
			t.Errorf("got %q", got)
		}
		if harmless := escape + "[1mbold"; secrets.Text(harmless) != harmless {
			t.Errorf("%q lost its colour", harmless)
		}
	}
}

func TestSecretsOfTheEnvironment(t *testing.T) {
	for variable, secret := range map[string]string{
		"AWS_SECRET_ACCESS_KEY=/JalrXUtnFEMI/K7MDENG/bPxRfiCY": "/JalrXUtnFEMI/K7MDENG/bPxRfiCY",
		"PASSED=9f8e7d6c/5b4a+39281706":                        "9f8e7d6c/5b4a+39281706",
		"PASSED=qwErtYuiOpasDfgH":                              "qwErtYuiOpasDfgH",
		"MYSQL_PWD=hunter2hunter2":                             "hunter2hunter2",
		"SSH_PASSPHRASE=Tr0ub4dor3xx":                          "Tr0ub4dor3xx",
		"MY_AUTH=Bearer 9f8e7d6c5b4a39281706":                  "9f8e7d6c5b4a39281706",
		`MY_SECRET={"private_key":"a\n9f8e7d6c5b4a39281706"}`:  "9f8e7d6c5b4a39281706",
		"PASSED=https://hooks.example/T0/9f8e7d6c5b4a39281706": "9f8e7d6c5b4a39281706",
		"DB=postgres://u:dbpw7788#z@localhost/db":              "dbpw7788#z",
		"DB=postgres://u:p/w?7@88@localhost/db":                "p/w?7@88",
		"DB=postgres://u:pw%237788@localhost/db":               "pw#7788",
		"DB=host=db user=u password=dbpw7788 sslmode=off":      "dbpw7788",
		"DB=https://db.example/?user=u&token=dbpw7788":         "dbpw7788",
		"REMOTE=https://9f8e7d6c5b4a39281706@git.example/a":    "9f8e7d6c5b4a39281706",
	} {
		if got := fromEnv("PASSED", variable).Text("<" + secret + ">"); got != "<[redacted]>" {
			t.Errorf("%s: got %s", variable, got)
		}
	}
}

func TestNoSecretAppearsOnceAFileIsDecoded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.SampledFrom([]string{"Zq81head0123456789", "mot-de-passé-77", "AKIAIOSFODNN7EXAMPLE"}).Draw(t, "secret")
		around := rapid.StringMatching(`([a-zé]{0,4}[ \n=])?`)
		order := rapid.SampledFrom([]unicode.Endianness{unicode.LittleEndian, unicode.BigEndian}).Draw(t, "order")
		text := around.Draw(t, "before") + secret + "\n" + around.Draw(t, "after")
		file, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		got := textfile.Decode(redact.Redactor{}.With("Zq81head0123456789", "mot-de-passé-77").Text(file))
		if strings.Contains(got, secret[:8]) || strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Fatalf("got %q", got)
		}
	})
}

func TestOnlyOrdinaryWordsCanBePublic(t *testing.T) {
	secrets := redact.Redactor{}.With("recipe-share", "a1b2c3d4e5").WithoutPublic(func(string) bool { return true })
	if got := secrets.Text("recipe-share a1b2c3d4e5"); got != "recipe-share [redacted]" {
		t.Errorf("got %q", got)
	}
}

func TestTheValuesOfHeadersAreSecrets(t *testing.T) {
	secrets := fromEnv("",
		"ANTHROPIC_CUSTOM_HEADERS=X-Gate: open-the-gate\nX-Route: anthropic\nX-Api-Key: sesame",
		`COPILOT_PROVIDER_HEADERS=X-User: Bearer a1b2c3d4\nX-Basic: dXNlcjpwdw==`, "OTEL_EXPORTER_OTLP_HEADERS=team=e5f6g7h8,x=1")
	const text = "X-Gate open-the-gate anthropic sesame a1b2c3d4 dXNlcjpwdw== e5f6g7h8 1"
	if got, want := secrets.Text(text), "X-Gate"+" [redacted] anthropic"+strings.Repeat(" [redacted]", 4)+" 1"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestWhatOneCopyLearnsAllKnow(t *testing.T) {
	first := fromEnv("")
	second := first.With("other").WithoutPublic(func(string) bool { return true })
	second.Learn(fromEnv("", "TOKEN=a1b2c3d4e5"))
	if got := first.Text("a1b2c3d4e5") + fromEnv("").Text(" a1b2c3d4e5"); got != "[redacted] a1b2c3d4e5" {
		t.Errorf("got %q", got)
	}
}
