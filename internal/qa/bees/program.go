package bees

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// retries is how often to try a create whose id is taken, which happens after writers have raced.
const retries = 20

// program is bees itself. It exits with 0 after a command that it does not
// know, so only an answer that parses counts as success.
type program struct{ path, root string }

func (p program) run(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	err := proc.Run(ctx, proc.Command{Args: append([]string{p.path}, args...), Dir: p.root, Stdout: &stdout, Stderr: &stderr})
	if err != nil {
		return "", fmt.Errorf("bees %s: %w: %s", args[0], err, printable.Clip(stderr.String(), 200))
	}
	return stdout.String(), nil
}

func (p program) read(ctx context.Context) (records []record, err error) {
	out, err := p.run(ctx, "list", "--json")
	if err == nil && json.Unmarshal([]byte(out), &records) != nil {
		err = fmt.Errorf("bees list did not answer in JSON: %s", printable.Clip(out, 200))
	}
	return records, err
}

// list first imports the export where the database is missing or empty, since
// the next write would erase it. Otherwise init is never run: it drops comments.
func (p program) list(ctx context.Context) ([]record, error) {
	if dir := folder(filepath.Join(p.root, Folder)); dir.has(databaseFile) {
		records, err := p.read(ctx)
		if exported, _ := dir.list(ctx); err != nil || len(records) > 0 || len(exported) == 0 {
			return records, err
		}
	}
	if _, err := p.run(ctx, "init"); err != nil {
		return nil, err
	}
	return p.read(ctx)
}

func (p program) change(ctx context.Context, args ...string) (id string, err error) {
	out, err := p.run(ctx, args...)
	id = decode[record](out).ID
	if err == nil && id == "" {
		err = fmt.Errorf("bees %s named no issue: %s", args[0], printable.Clip(out, 200))
	}
	return id, err
}

func (p program) create(ctx context.Context, issue Issue) (id string, err error) {
	for range retries {
		id, err = p.change(ctx, "create", "--json", "-t", "bug", "-p", strconv.Itoa(issue.Priority),
			"-d", issue.Body, "--external-ref", issue.ExternalRef, "--", issue.Title)
		if err == nil || !strings.Contains(err.Error(), "SQLITE_CONSTRAINT") {
			break
		}
	}
	for _, label := range issue.Labels {
		if err == nil {
			_, err = p.run(ctx, "label", "add", id, label)
		}
	}
	return id, err
}

func (p program) close(ctx context.Context, id, reason string) error {
	_, err := p.change(ctx, "close", id, "-r", reason, "--json")
	return err
}
