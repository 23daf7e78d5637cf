package gitrepo

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const repositoryConfig = `[core]
	repositoryformatversion = 0
	autocrlf = false
	logAllRefUpdates = false
[user]
	name = helix-bench
	email = bench@helix-bench.invalid
[commit]
	gpgsign = false
[gc]
	auto = 0
[maintenance]
	auto = false
`

// Repository returns files together with a .git folder in which they are the
// only commit. Writing the result out gives a fresh repository without running
// git again. Git ignores untracked paths that match the exclude patterns.
func Repository(ctx context.Context, files tree.Tree, exclude tree.Globs) (tree.Tree, error) {
	dir, err := tempGitDir()
	defer os.RemoveAll(dir)
	if err != nil {
		return tree.Tree{}, err
	}
	// The user's settings and hooks stay out.
	env := []string{
		"GIT_DIR=" + dir, "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=0", "GIT_CONFIG_PARAMETERS=",
	}
	git := invocation{dir: Checkout(dir), env: env, input: importStream(files)}
	if _, err := git.run(ctx, "-c", "fastimport.unpackLimit=0", "-c", "core.fsync=none", "fast-import", "--quiet"); err != nil {
		return tree.Tree{}, err
	}
	if _, err := git.run(ctx, "read-tree", "main"); err != nil {
		return tree.Tree{}, err
	}
	history, err := tree.Snapshot(dir, tree.Filter{Only: tree.Globs{"HEAD", "index", "refs/heads/main", "objects/pack/*.{pack,idx}"}})
	history = history.With(tree.Text("config", repositoryConfig), tree.Text("info/exclude", strings.Join(exclude, "\n")+"\n"))
	return files.With(history.Into(".git").Files()...), err
}

// importStream is one commit of the files, which is the same wherever it is made.
func importStream(files tree.Tree) string {
	var stream strings.Builder
	stream.WriteString("commit refs/heads/main\ncommitter helix-bench <bench@helix-bench.invalid> 1767225600 +0000\n")
	stream.WriteString("data <<END\nStart the project\nEND\n")
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for _, file := range files.Files() {
		if file.Readable() || file.Kind == tree.Link {
			fmt.Fprintf(&stream, "M %s inline \"%s\"\ndata %d\n%s\n", Mode(file.Kind), quoted.Replace(file.Path), len(file.Data), file.Data)
		}
	}
	return stream.String()
}

// tempGitDir makes the git folder of an empty repository, with more files in it. The caller removes it.
func tempGitDir(more ...tree.File) (string, error) {
	dir, err := os.MkdirTemp("", "helix-bench-git-")
	if err != nil {
		return "", err
	}
	empty := tree.New(tree.Text("HEAD", "ref: refs/heads/main\n"), tree.Text("objects/pack/.keep", ""), tree.Text("refs/heads/.keep", ""))
	return dir, empty.With(more...).Write(dir)
}

// Mode is how git writes a kind of file.
func Mode(kind tree.Kind) string {
	return cmp.Or(map[tree.Kind]string{tree.Executable: "100755", tree.Link: "120000"}[kind], "100644")
}
