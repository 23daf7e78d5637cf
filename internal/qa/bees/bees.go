// Package bees files issues in one repository's .bees folder. Workers make
// requests, and a single locked writer applies them.
package bees

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// Issue is a difference between a story and the app.
type Issue struct {
	// ID is empty until it is filed, and while its request waits in the queue.
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	ExternalRef string   `json:"external_ref"`
	Priority    int      `json:"priority"`
	Labels      []string `json:"labels"`
	Body        string   `json:"body"`
	State       State    `json:"state"`
}

// State says what a batch did with an issue.
type State string

// The states of an issue.
const (
	Filed       State = "filed"
	AlreadyOpen State = "already-open"
	Queued      State = "queued"
	Closed      State = "closed"
)

// Request files an issue or, if it has a reason, closes the open one with the same reference.
type Request struct {
	Issue  Issue  `json:"issue"`
	Reason string `json:"reason,omitempty"`
}

// Closes reports whether the request closes an issue.
func (r Request) Closes() bool { return r.Reason != "" }

// Block writes requests in the form that the bees manager agent reads.
func Block(root string, requests []Request) string {
	head := "BEES REQUESTS (cwd: " + root + "):"
	if len(requests) == 0 {
		return head + " none\n"
	}
	var out strings.Builder
	out.WriteString(head + "\n")
	for _, request := range requests {
		issue := request.Issue
		if request.Closes() {
			fmt.Fprintf(&out, "- close %s reason=%s\n", issue.ID, quote(request.Reason))
		} else {
			fmt.Fprintf(&out, "- new title=%s body=%s priority=P%d external-ref=%s labels=%s\n",
				quote(issue.Title), quote(issue.Body), issue.Priority, quote(issue.ExternalRef), quote(strings.Join(issue.Labels, ",")))
		}
	}
	return out.String()
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

// sameRef leaves out the repository's name, which differs from clone to clone.
func sameRef(a, b string) bool {
	_, a, _ = strings.Cut(a, "/")
	_, b, _ = strings.Cut(b, "/")
	return a != "" && a == b
}

// Folder is where a repository keeps its issues.
const Folder = ".bees"

// The names in the folder. Ours are chosen so that the .gitignore of bees covers them.
const (
	exportFile   = "issues.jsonl"
	databaseFile = "bees.db"
	lockFile     = "helix-bench.db-lock"
	queueFile    = "helix-bench.db-queue"
)

// record is what we read of an issue in the tracker.
type record struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Status      string `json:"status"`
	Description string `json:"description"`
	ExternalRef string `json:"external_ref"`
}

type tracker interface {
	list(ctx context.Context) ([]record, error)
	create(ctx context.Context, issue Issue) (id string, err error)
	close(ctx context.Context, id, reason string) error
}

// Result is what became of a batch.
type Result struct {
	// Issues has an entry for each request, except for a close that found nothing open.
	Issues []Issue
	// Note, unless empty, is something that the user has to do.
	Note string
}

// Apply carries out requests in the repository at root, and no other.
func Apply(ctx context.Context, root string, requests []Request) (Result, error) {
	dir := folder(filepath.Join(root, Folder))
	info, err := os.Lstat(string(dir))
	filesAny := slices.ContainsFunc(requests, func(r Request) bool { return !r.Closes() })
	nothingToDo := len(requests) == 0 && !dir.has(queueFile)
	switch {
	case nothingToDo, err != nil && !filesAny:
		return Result{}, nil
	case err == nil && !info.IsDir():
		return Result{}, fmt.Errorf("%s is a link or a file; issues are filed only in a folder of this repository", dir)
	}
	if err := os.MkdirAll(string(dir), 0o755); err != nil {
		return Result{}, disk.PathError(string(dir), err)
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	lock := flock.New(dir.path(lockFile))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return Result{}, disk.PathError(lock.Path(), err)
	}
	defer func() { _ = lock.Close() }()
	return applyLocked(ctx, root, dir, requests)
}

// OpenBodies returns the text of each issue that the export has as open, or that waits in the queue.
func OpenBodies(root string) (bodies []string, err error) {
	dir := folder(filepath.Join(root, Folder))
	records, errRecords := dir.list(context.Background())
	queued, errQueue := dir.queue()
	for _, r := range records {
		if r.Status != "closed" {
			bodies = append(bodies, r.Description)
		}
	}
	for _, request := range queued {
		bodies = append(bodies, request.Issue.Body)
	}
	return bodies, errors.Join(errRecords, errQueue)
}

func (f folder) queue() (queued []Request, err error) {
	data, err := f.read(queueFile)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(data), &queued); err != nil && f.has(queueFile) {
		return nil, fmt.Errorf("%s: %w; delete it, and run the stories again", f.path(queueFile), err)
	}
	return queued, nil
}

func applyLocked(ctx context.Context, root string, dir folder, requests []Request) (result Result, err error) {
	queued, err := dir.queue()
	if err != nil {
		return result, err
	}
	var to tracker = dir
	if path, err := proc.Find("bees"); err == nil {
		to = program{path: path, root: root}
	} else if dir.has(databaseFile) {
		return enqueue(ctx, dir, queued, requests)
	}
	if _, err := applyTo(ctx, to, queued); err != nil {
		return Result{}, err
	}
	if err := os.RemoveAll(dir.path(queueFile)); err != nil {
		return Result{}, err
	}
	result.Issues, err = applyTo(ctx, to, requests)
	if to == dir && slices.ContainsFunc(result.Issues, func(issue Issue) bool { return issue.State == Filed }) {
		result.Note = "bees is not installed, so " + Folder + "/" + exportFile + " was written directly. " +
			"Run `bees init` before any other bees command, or it will overwrite that file."
	}
	return result, err
}

func applyTo(ctx context.Context, to tracker, requests []Request) (issues []Issue, err error) {
	if len(requests) == 0 {
		return nil, nil
	}
	records, err := to.list(ctx)
	for _, request := range requests {
		if err != nil {
			break
		}
		issue := request.Issue
		i := indexOpen(records, issue.ExternalRef)
		switch {
		case request.Closes() && i < 0:
			continue
		case request.Closes():
			issue.ID, issue.Title, issue.State = records[i].ID, records[i].Title, Closed
			records[i].Status = "closed"
			err = to.close(ctx, issue.ID, request.Reason)
		case i >= 0:
			issue.ID, issue.State = records[i].ID, AlreadyOpen
		default:
			// A closed issue is never reopened, since bees' next import would close it again.
			if i := slices.IndexFunc(records, func(r record) bool { return sameRef(r.ExternalRef, issue.ExternalRef) }); i >= 0 {
				issue.Body += "\n\nThis failed before, as " + records[i].ID + ", which is closed."
			}
			issue.ID, err = to.create(ctx, issue)
			issue.State = Filed
			records = append(records, record{ID: issue.ID, Title: issue.Title, ExternalRef: issue.ExternalRef})
		}
		if err == nil {
			issues = append(issues, issue)
		}
	}
	return issues, err
}

func indexOpen(records []record, ref string) int {
	return slices.IndexFunc(records, func(r record) bool { return r.Status != "closed" && sameRef(r.ExternalRef, ref) })
}

// enqueue saves requests for a database that only bees can write. The export beside it says which issues are open.
func enqueue(ctx context.Context, dir folder, queued, requests []Request) (result Result, err error) {
	records, err := dir.list(ctx)
	if err != nil {
		return Result{}, err
	}
	for _, request := range requests {
		issue := request.Issue
		queued = slices.DeleteFunc(queued, func(r Request) bool { return sameRef(r.Issue.ExternalRef, issue.ExternalRef) })
		i := indexOpen(records, issue.ExternalRef)
		if i >= 0 {
			issue.ID, issue.State = records[i].ID, AlreadyOpen
		}
		if request.Closes() && i < 0 {
			continue
		}
		if request.Closes() || i < 0 {
			queued = append(queued, request)
			issue.State = Queued
		}
		result.Issues = append(result.Issues, issue)
	}
	if len(queued) > 0 {
		result.Note = Folder + " has a database, but bees is not on the PATH. The requests are queued for the next run that finds bees."
	}
	return result, dir.write(queueFile, encode(queued))
}
