package claude

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

var sessionID = lazy.MustCompile(`^[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

// forgetter returns a function that removes a session from the user's configuration
// folder, where the program keeps it for resuming. A session that is there already is the user's.
func forgetter(config string) func(session string) {
	folder := os.DirFS(config)
	own, _ := fs.Glob(folder, "projects/*/*.jsonl")
	return func(session string) {
		isOwn := slices.ContainsFunc(own, func(name string) bool { return strings.Contains(name, session) })
		if isOwn || !sessionID.MatchString(session) {
			return
		}
		inProject, _ := fs.Glob(folder, "projects/*/"+session+"*")
		elsewhere, _ := fs.Glob(folder, "*/"+session+"*")
		for _, name := range slices.Concat(inProject, elsewhere) {
			_ = os.RemoveAll(filepath.Join(config, name))
		}
		for _, name := range inProject {
			_ = os.Remove(filepath.Join(config, path.Dir(name))) // only if that was its last session
		}
	}
}
