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
	return recordings.Signature{By: b.Secrets.Text(Who(by)), At: time.Now().UTC().Truncate(time.Second)}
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
	return signoff, recording.Decide(recordings.Decisions{Signoffs: []recordings.Signoff{signoff}})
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

func (p WaiverRequest) key() recordings.Key {
	return recordings.Key{Scenario: p.Scenario, Runtime: p.Runtime, Trial: p.Trial, Arm: recordings.WithSkill}
}

// Waive accepts what fails now, and nothing that may fail later.
func Waive(b *bench.Bench, recording *recordings.Recording, request WaiverRequest) ([]recordings.Waiver, error) {
	reason := b.Secrets.Text(strings.TrimSpace(request.Reason))
	if reason == "" {
		return nil, errors.New("a waiver needs a reason; give --reason TEXT")
	}
	check, err := Of(b, recording)
	if err != nil {
		return nil, err
	}
	scenario, err := b.Workable(request.Scenario)
	if err != nil {
		return nil, err
	}
	request.Scenario = scenario.ID
	var waivers []recordings.Waiver
	differences := differencesIn(request.Scenario, slices.Concat(check.parity, score.Of(recording).Parity))
	if request.Runtime == "" && request.Trial == 0 && len(differences) > 0 {
		waivers = []recordings.Waiver{{Key: recordings.Key{Scenario: request.Scenario}, Faults: differences}}
	} else if waivers, err = failuresIn(b, recording, request); err != nil {
		return nil, err
	}
	if len(waivers) == 0 {
		return nil, nothingToWaive(recording, request, len(differences) > 0)
	}
	for i := range waivers {
		waivers[i].Signature, waivers[i].Reason = sign(b, request.By), reason
	}
	return waivers, recording.Decide(recordings.Decisions{Waivers: waivers})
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

func failuresIn(b *bench.Bench, recording *recordings.Recording, request WaiverRequest) (waivers []recordings.Waiver, err error) {
	var runtimes []string
	for key := range recording.AllKeys() {
		if !key.Matches(request.key()) {
			continue
		}
		if cell := withTodaysGaps(b, recording.Run, recording.Cell(key)); cell.Status == recordings.Fail {
			waivers = append(waivers, recordings.Waiver{Key: key, Content: cell.ContentHash(), Faults: cell.Faults()})
			runtimes = append(runtimes, key.Runtime)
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
