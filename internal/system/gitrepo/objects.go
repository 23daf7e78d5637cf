package gitrepo

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// TracksModes reports whether a commit takes its executable bits from the working tree.
func (c Checkout) TracksModes(ctx context.Context) bool {
	return c.ask(ctx, "config", "--type=bool", "core.fileMode") != "false"
}

// Objects returns those of the paths that a commit holds, each with its object's id
// as its data. A folder or a submodule is Special.
func (c Checkout) Objects(ctx context.Context, commit string, paths []string) (tree.Tree, error) {
	out, err := c.run(ctx, "", append([]string{"--literal-pathspecs", "ls-tree", "-z", commit, "--"}, paths...)...)
	kinds := map[string]tree.Kind{"100644": tree.Regular, "100755": tree.Executable, "120000": tree.Link}
	var files []tree.File
	for _, record := range records(out) {
		about, path, _ := strings.Cut(record, "\t")
		var mode, objectType, id string
		if _, err := fmt.Sscan(about, &mode, &objectType, &id); err != nil {
			return tree.Tree{}, fmt.Errorf("git ls-tree: cannot read %q", record)
		}
		files = append(files, tree.File{Path: path, Kind: cmp.Or(kinds[mode], tree.Special), Data: id})
	}
	return tree.New(files...), err
}
