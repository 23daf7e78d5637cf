// Package ruling records a person's decisions on checks, and sums them up.
package ruling

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// Request is what a person decides about one check.
type Request struct {
	Check    string
	Status   verify.Status
	Note, By string
}

// Find returns a check of a graded cell by its id.
func Find(recording *recordings.Recording, cell recordings.Cell, id string) (verify.Result, error) {
	if cell.Key == recording.PreflightKey(cell.Runtime) {
		return verify.Result{}, fmt.Errorf("scenario %s looks at an installation, and leaves no work to rule on", cell.Scenario)
	}
	if !cell.HasWork() || cell.Status == recordings.Error {
		return verify.Result{}, fmt.Errorf("%s has no graded work to rule on: it is %s", cell.Key, strings.TrimSuffix(cell.Verdict()+": "+cell.Detail, ": "))
	}
	var ids []string
	for _, check := range cell.Checks {
		if strings.EqualFold(check.ID, id) {
			return check, nil
		}
		ids = append(ids, check.ID)
	}
	return verify.Result{}, suggest.Unknown("check", id, ids)
}

// Add records a ruling on the cell as the caller read it, which a later attempt may have replaced.
func Add(b *bench.Bench, recording *recordings.Recording, cell recordings.Cell, request Request) (recordings.Ruling, error) {
	check, err := Find(recording, cell, request.Check)
	if err != nil {
		return recordings.Ruling{}, err
	}
	note := b.Secrets.Text(strings.TrimSpace(request.Note))
	if note == "" {
		return recordings.Ruling{}, errors.New("a ruling needs a note that says why; give --note TEXT")
	}
	graded := check.AsGraded()
	ruling := recordings.Ruling{
		Subject: recording.SubjectOf(cell, graded), Status: request.Status, Unsure: graded.Unsure,
		Ruling: verify.Ruling{
			By: b.Secrets.Text(release.Who(request.By)), At: time.Now().UTC().Truncate(time.Millisecond),
			Note: note, GradedStatus: graded.Status,
		},
	}
	return ruling, recording.Store().AddRuling(ruling)
}

// Tally counts the rulings on one check.
type Tally struct {
	Scenario string `json:"scenario"`
	Check    string `json:"check"`
	Title    string `json:"title"`
	Rulings  int    `json:"rulings"`
	// Overruled counts those that differ from the check's own reading, and OverruledSure those of them where it was sure.
	Overruled     int `json:"overruled"`
	OverruledSure int `json:"overruled_sure"`
}

// Tallies counts rulings by check, with the most overruled first.
func Tallies(rulings []recordings.Ruling) []Tally {
	tallies := []Tally{}
	for _, ruling := range rulings {
		i := slices.IndexFunc(tallies, func(t Tally) bool {
			return t.Scenario == ruling.Scenario && t.Check == ruling.Check && t.Title == ruling.Title
		})
		if i < 0 {
			i = len(tallies)
			tallies = append(tallies, Tally{Scenario: ruling.Scenario, Check: ruling.Check, Title: ruling.Title})
		}
		tallies[i].Rulings++
		if ruling.Overrules() {
			tallies[i].Overruled++
		}
		if ruling.Overrules() && !ruling.Unsure {
			tallies[i].OverruledSure++
		}
	}
	slices.SortStableFunc(tallies, func(a, b Tally) int { return cmp.Compare(b.Overruled, a.Overruled) })
	return tallies
}
