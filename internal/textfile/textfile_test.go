package textfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/textfile"
)

func TestDecodeGivesOneForm(t *testing.T) {
	const want = "café\nb\n"
	for name, saved := range map[string]string{
		"plain":            want,
		"CRLF":             "café\r\nb\r\n",
		"CR":               "café\rb\r",
		"CRLF twice":       "café\r\r\nb\r\r\n",
		"byte-order mark":  "\ufeffcafé\nb\n",
		"decomposed":       "cafe\u0301\nb\n",
		"Windows-1252":     "caf\xe9\nb\n",
		"UTF-16":           "\xff\xfec\x00a\x00f\x00\xe9\x00\r\x00\n\x00b\x00\n\x00",
		"UTF-16, big":      "\xfe\xff\x00c\x00a\x00f\x00\xe9\x00\n\x00b\x00\n",
		"UTF-16, unmarked": "c\x00a\x00f\x00\xe9\x00\n\x00b\x00\n\x00",
	} {
		if got := textfile.Decode(saved); got != want || textfile.IsBinary(saved) {
			t.Errorf("%s: got %q, binary %v", name, got, textfile.IsBinary(saved))
		}
	}
}

func TestSameWords(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"a b\n", "\ufeffa\r\n  b  ", true},
		{"a b", "ab", false},
		{"\x00\x01 \x02", "\x00\x01  \x02", false},
	} {
		if got := textfile.SameWords(c.a, c.b); got != c.same {
			t.Errorf("SameWords(%q, %q) = %v", c.a, c.b, got)
		}
	}
}

func TestReadNamesTheFileAndTheLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big.md")
	if err := os.WriteFile(path, make([]byte, textfile.MiB+1), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := textfile.Read(path, textfile.MiB); err == nil || err.Error() != path+": larger than the limit of 1 MiB" {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("a\r\nb")
	f.Add("\xff\xfea\x00\r")
	f.Fuzz(func(t *testing.T, data string) {
		got := textfile.Decode(data)
		if strings.Contains(got, "\r") || utf8.ValidString(data) && !utf8.ValidString(got) {
			t.Errorf("Decode(%q) = %q", data, got)
		}
	})
}
