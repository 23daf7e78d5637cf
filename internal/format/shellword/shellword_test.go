package shellword

import (
	"os/exec"
	"testing"
)

func TestAShellReadsTheTextBackAsOneWord(t *testing.T) {
	texts := []string{"", "plain", "two words", "it's", `"$(exit 1)" \ * ~ #`, "line\nbreak\t", "café"}
	for shell, quote := range map[string]func(string) string{"bash": Bash, "sh": POSIX} {
		for _, text := range texts {
			printed, err := exec.Command(shell, "-c", "printf '[%s]' "+quote(text)).Output()
			if err != nil || string(printed) != "["+text+"]" {
				t.Errorf("%s read %q as %q (%v)", shell, text, printed, err)
			}
		}
	}
}
