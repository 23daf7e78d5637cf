package shellword

import (
	"os/exec"
	"testing"
)

func TestAShellReadsTheTextBackAsOneWord(t *testing.T) {
	texts := []string{"", "plain", "two words", "it's", `"$(exit 1)" \ * ~ #`, "line\nbreak\t", "café"}
	for _, form := range []struct {
		shell string
		quote func(string) string
	}{{"bash", Bash}, {"bash", Escaped}, {"sh", POSIX}} {
		for _, text := range texts {
			printed, err := exec.Command(form.shell, "-c", "printf '[%s]' "+form.quote(text)).Output()
			if err != nil || string(printed) != "["+text+"]" {
				t.Errorf("%s read %q as %q (%v)", form.shell, text, printed, err)
			}
		}
	}
}
