// Package judge puts an unsure check to a model. Its answer is not taken on faith either:
// it counts only when it quotes the work.
package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// timeout is the time allowed for one answer.
const timeout = 5 * time.Minute

// Judge is a runtime that answers questions about other runtimes' work.
type Judge struct {
	registry.Entry
	bench *bench.Bench
}

// New makes a judge of a runtime that is installed. With rehearse, an agent CLI talks to the scripted model.
func New(b *bench.Bench, name string, rehearse bool) (*Judge, error) {
	entry, err := b.Runtimes.Get(name, rehearse)
	if err != nil {
		return nil, err
	}
	if entry.Source != agent.FromAgent && entry.Source != agent.FromRehearsal {
		return nil, fmt.Errorf("%s cannot judge, since it is a %s runtime; name an agent CLI or a command", name, entry.Source)
	}
	if err := b.Runtimes.Locate(name); err != nil {
		return nil, fmt.Errorf("%s cannot judge here: %w", name, err)
	}
	return &Judge{Entry: entry, bench: b}, nil
}

// Rehearsed reports whether the model is the scripted one, which costs nothing.
func (j *Judge) Rehearsed() bool { return j.Source == agent.FromRehearsal }

// Wants reports whether the judge has something to add to a check.
func (j *Judge) Wants(check verify.Result) bool {
	return check.NeedsSettling() && !check.Unseen && (check.Unsure || !j.Rehearsed())
}

// Ask puts one check of a cell to the judge. The judgement says why it does not
// count, if it does not, and the failure is that of a turn which did not finish.
func (j *Judge) Ask(
	ctx context.Context, recording *recordings.Recording, cell recordings.Cell, check verify.Result,
) (recordings.Judgement, *outcome.Failure) {
	judgement := recordings.Judgement{Subject: recording.SubjectOf(cell, check), Settings: j.Fingerprint()}
	// Asking until the answer suits would make it worthless.
	earlier, found := j.bench.Store.EarlierJudgement(cell, check, judgement.Content, judgement.Settings)
	if found && !j.Rehearsed() {
		judgement.Judgement, judgement.Usage = earlier.Judgement, &outcome.Usage{CostUSD: new(0.0)}
		return judgement, nil
	}
	judgement.Judgement = verify.Judgement{Runtime: j.Name, Rehearsed: j.Rehearsed(), GradedStatus: check.AsGraded().Status}
	asked, err := j.question(recording, cell, check)
	if err != nil {
		judgement.Refused = err.Error()
		return judgement, nil
	}
	result, usedTools := j.takeTurn(ctx, asked.prompt())
	judgement.Usage = result.Usage
	judgement.Model = cmp.Or(result.Model, j.Settings.Model, "unnamed")
	switch {
	case result.Failure != nil:
		err = result.Failure
	case usedTools:
		err = errors.New("it used a tool, and so may rest on more than the work")
	default:
		err = asked.accept(j.bench.Secrets.Text(result.Reply), &judgement.Judgement)
	}
	if err != nil {
		judgement.Refused = printable.Clip(j.bench.Secrets.Text(err.Error()), maxStored)
	}
	return judgement, result.Failure
}

func (j *Judge) question(recording *recordings.Recording, cell recordings.Cell, check verify.Result) (question, error) {
	work, err := recording.Store().WorkWithoutTranscript(cell)
	if err != nil {
		return question{}, err
	}
	work, _ = work.AfterTurn(check.Turn) // a check whose turn was not recorded is not seen, and so is never asked
	return newQuestion(j.bench.RuleOf(recording.Run, cell.Scenario, check), check, work)
}

// takeTurn runs the judge in an empty folder.
func (j *Judge) takeTurn(ctx context.Context, prompt string) (result outcome.Outcome, usedTools bool) {
	dir, err := emptyFolders()
	defer tree.Remove(dir)
	if err != nil {
		return outcome.Outcome{Failure: outcome.Fail(outcome.Crash, err.Error())}, false
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var called atomic.Bool
	result = j.Runtime.Run(ctx, agent.Turn{
		Role: "judge", NoTools: true, Prompt: prompt, Dir: filepath.Join(dir, "empty"), Scratch: filepath.Join(dir, "scratch"),
		Transcript: io.Discard, Secrets: j.bench.Secrets,
		Emit: func(event outcome.Event) {
			if event.Kind == outcome.Call {
				called.Store(true)
			}
		},
	})
	return result, called.Load()
}

func emptyFolders() (string, error) {
	parent, err := bench.TempRoot()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, "helix-bench-judge-")
	if err != nil {
		return "", err
	}
	return dir, errors.Join(os.Mkdir(filepath.Join(dir, "empty"), 0o700), os.Mkdir(filepath.Join(dir, "scratch"), 0o700))
}
