package registry

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Fingerprint identifies the settings that can change a runtime's work. A command has no
// version to ask for, so the content of its program or script counts too, as does a rehearsal's script.
func (e Entry) Fingerprint() string {
	s := e.Settings
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q %q %q %q %q", e.Base, s.Command, s.Args, s.Model, s.Env, s.Container)
	for _, word := range append([]string{s.Script}, s.Command[:min(2, len(s.Command))]...) {
		if !filepath.IsAbs(word) {
			continue
		}
		content, _ := disk.Read(word, 8*disk.MiB) // a folder or a large program counts by its path
		fmt.Fprintf(sum, "%d %s", len(content), content)
		if strings.HasPrefix(content, "#!") {
			break // what follows a script is its data
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}
