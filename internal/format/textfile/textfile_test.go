package textfile_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
)

func TestDecodeGivesOneForm(t *testing.T) {
	const want = "café\nb\n"
	for name, saved := range map[string]string{
		"plain":           want,
		"CRLF":            "café\r\nb\r\n",
		"CR":              "café\rb\r",
		"CRLF twice":      "café\r\r\nb\r\r\n",
		"byte-order mark": "\ufeffcafé\nb\n",
		"decomposed":      "cafe\u0301\nb\n",
		"UTF-16":          "\xff\xfec\x00a\x00f\x00\xe9\x00\r\x00\n\x00b\x00\n\x00",
		"UTF-16, big":     "\xfe\xff\x00c\x00a\x00f\x00\xe9\x00\n\x00b\x00\n",
	} {
		if got := textfile.Decode(saved); got != want || textfile.IsBinary(saved) || textfile.Undecodable(saved) != 0 {
			t.Errorf("%s: got %q, binary %v", name, got, textfile.IsBinary(saved))
		}
	}
}

func TestAnotherEncodingIsFoundAtItsLine(t *testing.T) {
	for name, saved := range map[string]string{
		"Windows-1252":     "one\r\ncaf\xe9\r\n",
		"Windows-1251":     "one\n\xcf\xf0\xe8\xe2\xe5\xf2\n",
		"Shift JIS":        "one\n\x83\x8c\x83\x56\x83\x73\n",
		"UTF-16, unmarked": "one\nt\x00w\x00o\x00",
	} {
		if line := textfile.Undecodable(saved); line != 2 {
			t.Errorf("%s: got line %d", name, line)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("a\r\nb")
	f.Add("\xff\xfea\x00\r")
	f.Fuzz(func(t *testing.T, data string) {
		got := textfile.Decode(data)
		if strings.Contains(got, "\r") || !utf8.ValidString(got) {
			t.Errorf("Decode(%q) = %q", data, got)
		}
	})
}
