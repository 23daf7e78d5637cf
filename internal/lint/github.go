package lint

import (
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// Annotation is the finding as a workflow command of GitHub Actions, on one line.
func (f Finding) Annotation() string {
	// A runner finds the older form of command, "##[", anywhere in a line. It has no escape, so it is broken up.
	inMessage := []string{"%", "%25", "\r", "%0D", "\n", "%0A", "##[", `##\[`}
	message := strings.NewReplacer(inMessage...).Replace(f.Text)
	file := strings.NewReplacer(append(inMessage, ":", "%3A", ",", "%2C")...).Replace(f.repositoryPath)
	return printable.Text(fmt.Sprintf("::%s file=%s,line=%d,title=%s::%s", f.Severity, file, f.Line, f.Rule, message))
}
