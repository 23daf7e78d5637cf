package worker

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/project/projecttest"
)

func TestChecksCompareTheTextAndNotItsRedaction(t *testing.T) {
	t.Setenv("QA_TEST_TOKEN", "marker-4f9a2c")
	t.Setenv("SONAR_PROJECT_KEY", "recipe-share")
	newBench(t).run(`
		When I run "echo ${QA_TEST_TOKEN} recipe-share password=abcdef"
		Then the output should not contain "${QA_TEST_TOKEN}"  => fail
		And the output should not contain "password=abcdef"  => fail
		And the output should contain "[redacted]"  => fail
		And the output should contain "recipe-share"`)
}

func TestNoPartOfASecretIsShown(t *testing.T) {
	const padding = `printf 'word %.0s' $(seq 398); `
	t.Setenv("QA_TEST_TOKEN", "marker4f9a2c77d1e0b3")
	t.Setenv("QA_TEST_LATIN_TOKEN", "marker\xe9-7731")
	t.Setenv("QA_TEST_WORD", "marker's  phrase")
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "session=marker-cookie; HttpOnly")
		if r.URL.Path == "/tidewave/mcp" {
			fmt.Fprintf(w, `{"result": {"isError": true, "content": [{"text": "%smarker4f9a2c77d1e0b3"}]}}`, strings.Repeat("word ", 78))
			return
		}
		fmt.Fprint(w, `{"user": {"token": "marker-field", "password": "a\"marker-escaped"}}`)
	}))
	defer app.Close()
	for name, steps := range map[string]string{
		"at the cut":       "When I run `" + padding + "echo $QA_TEST_TOKEN; " + padding + padding + "`\nThen the output should be 1  => fail",
		"learnt later":     "When I run `" + padding + "echo mar''ker1234567890; " + padding + padding + "`\nThen the output should be 1  => fail\nWhen I run `echo mar''ker1234567890`\nAnd I save the output as TOKEN",
		"not UTF-8":        "When I run `echo $QA_TEST_LATIN_TOKEN`\nThen the output should be 1  => fail",
		"a named field":    "When I GET /\nThen the JSON node \"user.token\" should be 1  => fail\nAnd the JSON node \"user.token\" should exist",
		"a named header":   "When I GET /\nThen the header \"Set-Cookie\" should contain \"Secure\"  => fail",
		"a tool's error":   "When I evaluate `1`  => error\nThen the status is 200  => skipped",
		"quoted for SQL":   "When I GET /\nThen the orders table contains a row with email \"${QA_TEST_WORD}\" and nope 1  => error",
		"in a URL's query": "When I GET \"/?q=${QA_TEST_WORD}\"\nThen the status is 201  => fail",
	} {
		b := newBench(t)
		b.settings.BaseURL = app.URL
		if data, _ := json.Marshal(b.run(steps)); strings.Contains(string(data), "marker") {
			t.Errorf("%s: %s", name, data)
		}
	}
}

func TestTextInAnotherEncodingProvesNoAbsence(t *testing.T) {
	b := newBench(t)
	projecttest.Write(t, b.settings.Root, map[string]string{"latin.txt": "caf\xe9 open", "wide.txt": "e\x00r\x00r\x00"})
	result := b.run(`
		When I run "cat latin.txt | tee -a shop.log"
		Then the output should not contain "café"  => fail
		And the log should not contain "café"  => fail
		And the file "latin.txt" should contain "café"  => fail
		And the file "wide.txt" should not contain "err"  => fail
		And the file "latin.txt" should contain "open"
		And the file "latin.txt" should not contain "closed"`)
	for _, step := range result.Steps[1:5] {
		b.requires(step.Observed, textfile.OtherEncoding)
	}
}
