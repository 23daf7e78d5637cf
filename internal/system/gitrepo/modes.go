package gitrepo

import (
	"context"
	"strings"
)

// TracksModes reports whether a commit takes its executable bits from the working tree.
func (c Checkout) TracksModes(ctx context.Context) bool {
	return c.ask(ctx, "config", "--type=bool", "core.fileMode") != "false"
}

// Executables tells which of the paths are executable files in a commit.
func (c Checkout) Executables(ctx context.Context, commit string, paths []string) (map[string]bool, error) {
	out, err := c.run(ctx, "", append([]string{"--literal-pathspecs", "ls-tree", "-z", commit, "--"}, paths...)...)
	executable := map[string]bool{}
	for _, record := range records(out) {
		about, path, _ := strings.Cut(record, "\t")
		executable[path] = strings.HasPrefix(about, "100755")
	}
	return executable, err
}
