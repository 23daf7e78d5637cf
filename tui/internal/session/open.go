package session

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
)

// Open shows a file or a folder, given by its absolute path, in the desktop's program for it.
// That program is the user's, and may outlive the workbench.
func (s *Session) Open(path string) {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	tasks := s.Tasks()
	s.Say("Opening " + filepath.Base(path))
	go func() {
		command := exec.CommandContext(context.Background(), opener, path)
		command.Env = child.Variables("*")
		if err := command.Run(); err != nil {
			text := fmt.Sprintf("%s: %v\n\nOpen it yourself:\n\n%s", opener, err, path)
			tasks.Post(func() { s.Ask(&dialog.Notice{Title: "Cannot open it", Text: text}) })
		}
	}()
}

// Export has write make something for the user to read, at a path within the data folder. It then says where, and offers to open it.
func (s *Session) Export(what, name string, write func(ctx context.Context, path string) error) {
	dataDir := s.Bench.Store.Dir()
	path := filepath.Join(dataDir, name)
	s.Write("writing", "Cannot write "+what, func(ctx context.Context) (func(), error) {
		if err := datadir.Make(dataDir); err != nil {
			return nil, err
		}
		written := &dialog.Confirm{Title: "Wrote " + what, Text: path, Verb: "open it", Yes: func() { s.Open(path) }}
		return func() { s.Ask(written) }, write(ctx, path)
	})
}
