package release

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/user"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
)

// Who names a person: as given, else as git's author in the environment, else by their login.
func Who(given string) string {
	login := os.Getenv("USER")
	if account, err := user.Current(); err == nil {
		login = account.Username
	}
	return cmp.Or(strings.TrimSpace(given), os.Getenv("GIT_AUTHOR_NAME"), login, "unknown")
}

func sign(b *bench.Bench, by string) recordings.Signature {
	return recordings.Signature{By: b.Secrets.Text(Who(by)), At: time.Now().UTC().Truncate(time.Millisecond)}
}

// Opinion is what a person thinks of a cell's artifacts.
type Opinion struct {
	Reject   bool
	Note, By string
}

// SignOff records an opinion of the cell as the caller read it, which a later attempt may have replaced.
func SignOff(b *bench.Bench, recording *recordings.Recording, cell recordings.Cell, opinion Opinion) (recordings.Signoff, error) {
	if !cell.Status.Graded() || !cell.HasWork() || cell.Key == recording.PreflightKey(cell.Runtime) {
		return recordings.Signoff{}, fmt.Errorf("%s has no graded work to sign off: it is %s", cell.Key, cell.Verdict())
	}
	signoff := recordings.Signoff{
		Key: cell.Key, Signature: sign(b, opinion.By), Content: cell.ContentHash(),
		Accepted: !opinion.Reject, Note: b.Secrets.Text(strings.TrimSpace(opinion.Note)),
	}
	decided := recordings.Decisions{Signoffs: []recordings.Signoff{signoff}}
	err := recording.Decide(decided)
	for _, derived := range copiesOf(recording, cell) {
		err = cmp.Or(err, derived.Decide(decided))
	}
	return signoff, err
}

// copiesOf finds the later regrades and merges that hold the same trial, so that a rejection reaches them too.
func copiesOf(recording *recordings.Recording, cell recordings.Cell) (copies []*recordings.Recording) {
	for later := range recording.Store().All() {
		if later.ID == recording.ID {
			break
		}
		if later.Regrades == "" && len(later.Merges) == 0 {
			continue
		}
		if held := later.Cell(cell.Key); held.Started.Equal(cell.Started) && held.ContentHash() == cell.ContentHash() {
			copies = append(copies, later)
		}
	}
	return copies
}

// WaiverRequest names the failures to waive, and why.
type WaiverRequest struct {
	Scenario string
	// Runtime is whose failure is meant. Without it the request is for the
	// scenario's parity or, if the runtimes agree, for the one runtime that fails.
	Runtime string
	// Trial is 0 for each trial that fails.
	Trial      int
	Reason, By string
}

func (p *WaiverRequest) key() recordings.Key {
	return recordings.Key{Scenario: p.Scenario, Runtime: p.Runtime, Trial: p.Trial, Arm: recordings.WithSkill}
}

// Waive accepts what fails now, and nothing that may fail later.
func Waive(b *bench.Bench, recording *recordings.Recording, request WaiverRequest) ([]recordings.Waiver, error) {
	check, err := Of(b, recording)
	if err != nil {
		return nil, err
	}
	var cells []recordings.Cell
	for cell := range recording.Cells() {
		cells = append(cells, withTodaysGaps(b, recording.Run, cell))
	}
	parities := slices.Concat(check.Parity, score.Of(recording).Parity)
	waivers, err := request.waivers(b, cells, parities)
	switch {
	case err != nil:
		return nil, err
	case len(waivers) == 0:
		return nil, nothingToWaive(recording, request, len(differencesIn(request.Scenario, parities)) > 0)
	}
	return waivers, recording.Decide(recordings.Decisions{Waivers: waivers})
}

// Waive accepts what fails now in any of the candidate's trials. The waivers are kept with its newest run.
func (c Candidate) Waive(b *bench.Bench, request WaiverRequest) ([]recordings.Waiver, error) {
	var cells []recordings.Cell
	for _, square := range c.Squares {
		for _, t := range square.Trials {
			cells = append(cells, t.Cell)
		}
	}
	waivers, err := request.waivers(b, cells, c.Parity)
	switch {
	case err != nil:
		return nil, err
	case len(waivers) == 0:
		return nil, fmt.Errorf("the candidate has no such failure or parity difference to waive in scenario %s", request.Scenario)
	}
	return waivers, c.recordings[0].Decide(recordings.Decisions{Waivers: waivers})
}

// waivers makes those that the request asks for, if there is anything to waive. It puts the scenario's id in the request.
func (p *WaiverRequest) waivers(b *bench.Bench, cells []recordings.Cell, parities []score.Parity) (waivers []recordings.Waiver, err error) {
	reason := b.Secrets.Text(strings.TrimSpace(p.Reason))
	if reason == "" {
		return nil, errors.New("a waiver needs a reason; give --reason TEXT")
	}
	scenario, err := b.Workable(p.Scenario)
	if err != nil {
		return nil, err
	}
	p.Scenario = scenario.ID
	differences := differencesIn(p.Scenario, parities)
	if p.Runtime == "" && p.Trial == 0 && len(differences) > 0 {
		waivers = []recordings.Waiver{{Key: recordings.Key{Scenario: p.Scenario}, Faults: differences}}
	} else {
		waivers, err = failuresIn(cells, *p)
	}
	for i := range waivers {
		waivers[i].Signature, waivers[i].Reason = sign(b, p.By), reason
	}
	return waivers, err
}

func differencesIn(scenario string, parities []score.Parity) (differences []string) {
	for _, parity := range parities {
		if parity.Scenario == scenario && parity.Fails() {
			differences = append(differences, parity.Reasons()...)
		}
	}
	slices.Sort(differences)
	return slices.Compact(differences)
}

func failuresIn(cells []recordings.Cell, request WaiverRequest) (waivers []recordings.Waiver, err error) {
	var runtimes []string
	for _, cell := range cells {
		if cell.Matches(request.key()) && cell.Status == recordings.Fail {
			waivers = append(waivers, recordings.Waiver{Key: cell.Key, Content: cell.ContentHash(), Faults: cell.Faults(), Titles: cell.FaultTitles()})
			runtimes = append(runtimes, cell.Runtime)
		}
	}
	runtimes = slices.Compact(runtimes)
	if len(runtimes) > 1 {
		return nil, fmt.Errorf("scenario %s fails on %s; choose one with --runtime", request.Scenario, strings.Join(runtimes, " and "))
	}
	return waivers, nil
}

func nothingToWaive(recording *recordings.Recording, request WaiverRequest, differs bool) error {
	if request.Runtime == "" {
		return fmt.Errorf("scenario %s has no failure or parity difference to waive in run %s", request.Scenario, recording.ID)
	}
	cell, err := recording.Pick(request.key())
	switch {
	case err != nil:
		return err
	case differs && cell.Status == recordings.Pass:
		return fmt.Errorf("%s has no failure to waive; leave out --runtime to waive the parity difference", cell.Key)
	}
	return fmt.Errorf("%s has no failure to waive: it is %s", cell.Key, cell.Verdict())
}
