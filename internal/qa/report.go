package qa

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/qa/bees"
	"github.com/helix-bench/helix-bench/internal/qa/fix"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Report is all that a run found and did. It holds no secret.
type Report struct {
	Root        string     `json:"root"`
	Started     time.Time  `json:"started"`
	Stack       stack.Kind `json:"stack"`
	BaseURL     string     `json:"base_url"`
	Interrupted bool       `json:"interrupted"`
	// Scenarios are as they last ran, which after a fix is with the fix.
	Scenarios []worker.Result `json:"scenarios"`
	Issues    []bees.Issue    `json:"issues"`
	Fixes     []fix.Ledger    `json:"fixes"`
	// Diff is all that the fix loop left in the work tree.
	Diff     string         `json:"diff"`
	Requests []bees.Request `json:"-"`
	Block    string         `json:"bees_requests"`
	// Notes are for the user to read. Errors also keep the run from passing.
	Notes  []string `json:"notes"`
	Errors []string `json:"errors"`
}

// Count is the number of scenarios with a status.
func (r Report) Count(status worker.Status) int {
	return len(slices.DeleteFunc(slices.Clone(r.Scenarios), func(s worker.Result) bool { return s.Status != status }))
}

// Status is that of the whole run: undefined, fail, error or pass, whichever applies first.
func (r Report) Status() worker.Status {
	switch {
	case r.Count(worker.Undefined) > 0:
		return worker.Undefined
	case r.Count(worker.Fail) > 0:
		return worker.Fail
	case r.Count(worker.Pass) == 0, r.Count(worker.Pass)+r.Count(worker.Skipped) < len(r.Scenarios), len(r.Errors) > 0, r.Interrupted:
		return worker.Error
	}
	return worker.Pass
}

// record adds a batch. A scenario is listed once, and a close only if it closed something.
func (r *Report) record(requests []bees.Request, issues []bees.Issue) {
	for _, request := range requests {
		sameRef := func(issue bees.Issue) bool { return issue.ExternalRef == request.Issue.ExternalRef }
		done, known := slices.IndexFunc(issues, sameRef), slices.IndexFunc(r.Issues, sameRef)
		repeated := known >= 0 && (done < 0 || issues[done].ID == r.Issues[known].ID)
		switch {
		case request.Closes() && done < 0, !request.Closes() && repeated:
			continue
		case request.Closes() && known >= 0:
			r.Issues[known].State = issues[done].State
		case done >= 0:
			r.Issues = append(r.Issues, issues[done])
		}
		if done >= 0 {
			request.Issue = issues[done]
		}
		r.Requests = append(r.Requests, request)
	}
}

func (p *Project) lastFile() string { return filepath.Join(p.dataDir, "qa", "last.json") }

// Last returns the newest saved run, with the last result of every scenario that it left out.
// The report is empty if the file is missing, damaged or another project's.
func (p *Project) Last() (Report, error) {
	data, err := disk.Read(p.lastFile(), 256*disk.MiB)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Report{}, err
	}
	var last Report
	if json.Unmarshal([]byte(data), &last) == nil && last.Root == p.Root {
		return last, nil
	}
	return Report{}, nil
}

func (p *Project) save(report Report) error {
	last, _ := p.Last() // it is replaced in any case
	for _, result := range last.Scenarios {
		if !slices.ContainsFunc(report.Scenarios, result.Is) {
			report.Scenarios = append(slices.Clip(report.Scenarios), result)
		}
	}
	data, _ := json.Marshal(report) // it has nothing that cannot be encoded
	if err := datadir.Make(p.dataDir); err != nil {
		return err
	}
	return disk.Write(p.lastFile(), string(data), 0o600)
}
