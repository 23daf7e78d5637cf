package bees

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// Folder is where a repository keeps its issues.
const Folder = ".bees"

// The names in the folder. Ours are chosen so that the .gitignore of bees covers them.
const (
	exportFile   = "issues.jsonl"
	databaseFile = "bees.db"
	lockFile     = "helix-bench.db-lock"
	queueFile    = "helix-bench.db-queue"
	sizeLimit    = 64 * disk.MiB
)

// record is what we read of an issue in the tracker.
type record struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Status      string `json:"status"`
	ExternalRef string `json:"external_ref"`
}

// tracker is a way to reach the issues.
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
	dir := filepath.Join(root, Folder)
	info, err := os.Lstat(dir)
	filesAny := slices.ContainsFunc(requests, func(r Request) bool { return !r.Closes() })
	nothingToDo := len(requests) == 0 && !exists(filepath.Join(dir, queueFile))
	switch {
	case nothingToDo, err != nil && !filesAny:
		return Result{}, nil
	case err == nil && !info.IsDir():
		return Result{}, fmt.Errorf("%s is a link or a file; issues are filed only in a folder of this repository", dir)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return Result{}, disk.PathError(dir, err)
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	lock := flock.New(filepath.Join(dir, lockFile))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return Result{}, disk.PathError(lock.Path(), err)
	}
	defer func() { _ = lock.Close() }()
	return applyLocked(ctx, root, requests)
}

func applyLocked(ctx context.Context, root string, requests []Request) (Result, error) {
	dir := filepath.Join(root, Folder)
	queued, err := readQueue(dir)
	if err != nil {
		return Result{}, err
	}
	var to tracker = export(dir)
	if path, err := proc.Find("bees"); err == nil {
		to = program{path: path, root: root}
	} else if exists(filepath.Join(dir, databaseFile)) {
		return enqueue(ctx, dir, queued, requests)
	}
	if _, err := applyTo(ctx, to, queued); err != nil {
		return Result{}, err
	}
	if err := os.RemoveAll(filepath.Join(dir, queueFile)); err != nil {
		return Result{}, err
	}
	var result Result
	result.Issues, err = applyTo(ctx, to, requests)
	if to == export(dir) && slices.ContainsFunc(result.Issues, func(issue Issue) bool { return issue.State == Filed }) {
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
func enqueue(ctx context.Context, dir string, queued, requests []Request) (Result, error) {
	records, err := export(dir).list(ctx)
	if err != nil {
		return Result{}, err
	}
	var result Result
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
	return result, disk.Write(filepath.Join(dir, queueFile), encode(queued), 0o644)
}

func readQueue(dir string) (queued []Request, err error) {
	path := filepath.Join(dir, queueFile)
	data, err := disk.Read(path, sizeLimit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(data), &queued); err != nil {
		return nil, fmt.Errorf("%s: %w; delete it, and run the stories again", path, err)
	}
	return queued, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
