package tdd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/project/shell"
	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/project/testrun"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

const (
	defaultTimeout = 2 * time.Minute
	// maxOutput is what one file's tests may print.
	maxOutput = 8 * disk.MiB
)

// fileRun is one test file's verdicts, or why it has none.
type fileRun struct {
	path, command string
	cases         []testrun.Case
	// failure is worded to follow the path.
	failure string
}

// runner runs a story's proposed files, each by itself and confined, in a copy of the project.
type runner struct {
	board    *Board
	project  testrun.Project
	deadline time.Time
	output   io.Writer
}

// runFiles returns an error if no file could be run.
func (b *Board) runFiles(ctx context.Context, s *story.Story, from source, output io.Writer) ([]fileRun, error) {
	if from.repo == "" || from.repo.Commit(ctx, from.commit) == "" {
		return nil, fmt.Errorf("the commits of %s cannot be found", s.Branch)
	}
	dir, err := os.MkdirTemp("", "helix-bench-tests-")
	if err != nil {
		return nil, err
	}
	defer tree.Remove(dir)
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	if err := from.copyTo(ctx, dir, b.settings.TDD.Dependencies); err != nil {
		return nil, err
	}
	if drift := driftOnDisk(gitrepo.Checkout(dir), s); len(drift) > 0 {
		return nil, errors.New("they are not as proposed: " + list(drift))
	}
	files, err := tree.ReadPaths(dir, s.TestPaths)
	if err != nil {
		return nil, err
	}
	regression := cmp.Or(b.settings.QA.Regression, stack.Detect(dir).Regression)
	r := runner{
		board: b, project: testrun.Project{Root: dir, Regression: regression, FileCommand: b.settings.TDD.TestCommand},
		deadline: time.Now().Add(b.timeout()), output: output,
	}
	var runs []fileRun
	for _, file := range files.Files() {
		if testrun.IsTest(file.Path, file.Data) {
			runs = append(runs, r.run(ctx, file))
		}
	}
	if len(runs) == 0 {
		return nil, errors.New("no proposed file holds a test")
	}
	return runs, nil
}

func (b *Board) timeout() time.Duration { return cmp.Or(b.settings.TDD.Timeout, defaultTimeout) }

func (r runner) run(ctx context.Context, content tree.File) fileRun {
	run := fileRun{path: content.Path}
	file, err := r.project.File(content.Path, content.Data)
	if errors.Is(err, testrun.ErrNoRunner) {
		err = fmt.Errorf("%w; set tdd.test_command", err)
	}
	if err != nil {
		run.failure = "never ran: " + err.Error()
		return run
	}
	run.command = file.Command
	fmt.Fprintf(r.output, "$ %s\n", file.Command)
	printed := proc.Buffer{Limit: maxOutput, Truncate: true}
	command := r.confined(file)
	command.Output = io.MultiWriter(&printed, r.output)
	code, timedOut, err := command.Run(ctx, &r.board.jail)
	switch {
	case err != nil:
		run.failure = "never ran: " + err.Error()
	case timedOut:
		run.failure = fmt.Sprintf("did not finish within tdd.timeout, which is %v", r.board.timeout())
	case printed.Full():
		run.failure = fmt.Sprintf("printed more than %d MiB, which cannot be judged", maxOutput/disk.MiB)
	default:
		run.cases = file.Read(shell.Result{Code: code, Output: testrun.Plain(printed.String())})
	}
	return run
}

// confined lets a file's command write to the copy, and find the project's own programs and the user's toolchains.
func (r runner) confined(file testrun.File) child.Shell {
	settings, root := r.board.settings.TDD, r.project.Root
	dir := filepath.Join(root, file.Dir)
	var path []string
	for _, programs := range []string{"node_modules/.bin", ".venv/bin", "venv/bin"} {
		path = append(path, filepath.Join(dir, programs), filepath.Join(root, programs))
	}
	env := append(testrun.Environment(), "PATH="+strings.Join(append(path, os.Getenv("PATH")), string(filepath.ListSeparator)))
	writable := []string{root}
	// Without a cache that lasts, Go would build its standard library for each file.
	cache := filepath.Join(r.board.dataDir, "test-cache")
	if datadir.Make(r.board.dataDir) == nil && os.MkdirAll(cache, 0o755) == nil {
		env = append(env, "GOCACHE="+cache)
		writable = append(writable, cache)
	}
	for _, folder := range settings.Writable {
		full, _ := filepath.Abs(config.Resolve(filepath.Dir(r.board.settings.Path()), folder)) // one that is not found is left out
		writable = append(writable, full)
	}
	toolchains := []string{
		"GOROOT", "GOPATH", "GOMODCACHE", "GOFLAGS", "GOTOOLCHAIN", "CGO_ENABLED", "CARGO_HOME", "RUSTUP_HOME",
		"VIRTUAL_ENV", "PYENV_ROOT", "PYENV_VERSION", "JAVA_HOME",
	}
	return child.Shell{
		Line: file.Command, Dir: dir, Writable: writable, Timeout: time.Until(r.deadline),
		Env: append(env, child.Variables(slices.Concat(toolchains, settings.Env)...)...),
	}
}
