package tapes

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tapes/replay"
	"github.com/helix-bench/helix-bench/verify"
)

const (
	referenceRuntime = "reference"
	flawedRuntime    = "flawed"
)

// recordedCell is the work that a tape films for one scenario.
type recordedCell struct {
	scenario *scenarios.Scenario
	// work holds only the prompt and the start tree when the cell is live.
	work recordings.Export
	live bool
	// note says on the screen whose work it is.
	note string
	// verdict is what today's checks make of the cell.
	verdict verify.Status
	// plainVerify is whether `verify` reaches that verdict from the scenario's start tree, the files and the reply.
	plainVerify bool
	// staged and played say whether the tape so far has made its workspace, and played its turn there.
	staged, played bool
}

// cellSource returns a scenario's cell, or nil to leave the scenario out without a warning.
type cellSource func(*scenarios.Scenario) (*recordedCell, error)

func (s *Set) source(ctx context.Context, request Request, named []string) (cellSource, error) {
	if request.Run != "" {
		return s.runSource(ctx, request, named)
	}
	name := request.Cell.Runtime
	if !request.Live {
		name = cmp.Or(name, referenceRuntime)
	} else if name == "" {
		return nil, fmt.Errorf("--live needs a runtime to run; name one with --runtime: %s", strings.Join(s.bench.Runtimes.Names(), ", "))
	}
	entry, err := s.bench.Runtimes.Get(name, request.Rehearse)
	switch {
	case err != nil:
		return nil, err
	case entry.Source == agent.FromPerson:
		return nil, fmt.Errorf(
			"%s has no terminal to film; use `helix-bench procedure --runtime %[1]s`, or --run for a submitted cell", name)
	case request.Live:
		return s.liveSource(ctx, request, named, entry)
	case entry.Source != agent.FromControl:
		s.warn("this replays the reference answer, and not %s: add --run RUN for its recorded work, or --live to run it", name)
		return s.controlSource(ctx, referenceRuntime), nil
	}
	return s.controlSource(ctx, entry.Base), nil
}

// controlSource plays a control's answer straight from the suite, so that its tape is the same everywhere.
func (s *Set) controlSource(ctx context.Context, control string) cellSource {
	return func(scenario *scenarios.Scenario) (*recordedCell, error) {
		answer := map[string]agent.Answer{referenceRuntime: scenario.Answers.Reference, flawedRuntime: scenario.Answers.Flawed}[control]
		if control == referenceRuntime && len(answer.Changes) == 0 && answer.Reply == "" {
			s.warn("%s has no reference answer, so its reel shows an empty turn; add one, or use --run or --live", scenario.Label())
		}
		cell := startOf(scenario, control, agent.FromControl)
		cell.Reply = answer.Reply
		cell.End = cell.End.Changed(answer.Changes)
		return s.grade(ctx, scenario, cell)
	}
}

func startOf(scenario *scenarios.Scenario, runtime string, source agent.Source) recordings.Export {
	return recordings.Export{
		Origin: recordings.Origin{Scenario: scenario.ID, Runtime: runtime, Source: source, Arm: recordings.WithSkill},
		Work:   recordings.Work{Prompt: scenario.Prompt(), Start: scenario.Start.Tree, End: scenario.Start.Tree},
	}
}

func (s *Set) runSource(ctx context.Context, request Request, named []string) (cellSource, error) {
	recording, err := s.bench.Store.Find(request.Run)
	if err != nil {
		return nil, err
	}
	if err := s.bench.SameSuite(recording.Run); err != nil {
		return nil, err
	}
	return func(scenario *scenarios.Scenario) (*recordedCell, error) {
		if !slices.Contains(recording.Plan.Scenarios, scenario.ID) && !slices.Contains(named, scenario.ID) {
			return nil, nil
		}
		key := request.Cell
		key.Scenario = scenario.ID
		cell, err := recording.Pick(key)
		if err != nil {
			return nil, err
		}
		exported, err := Exported(s.bench, recording, cell)
		if err != nil {
			return nil, err
		}
		found, err := s.grade(ctx, scenario, exported)
		if err == nil && (found.verdict == verify.Pass) != (cell.Status == recordings.Pass) {
			s.warn("%s was recorded as %s, and today's checks say %s; the reel shows today's", cell.Key, cell.Status, found.verdict)
		}
		return found, err
	}, nil
}

// liveSource plans no more scenarios than were asked for, since each may cost tokens.
func (s *Set) liveSource(ctx context.Context, request Request, named []string, entry registry.Entry) (_ cellSource, err error) {
	wanted := sweep.Request{Scenarios: named, Runtimes: []string{entry.Name}, Skill: request.Skill, Rehearse: request.Rehearse}
	s.Live, err = sweep.Plan(ctx, s.bench, wanted)
	note := "Live: " + entry.Name + " runs as this is filmed."
	switch entry.Source {
	case agent.FromControl:
		note = "Live: the " + entry.Name + " answer, a control that was prepared in advance. No agent runs."
	case agent.FromRehearsal:
		note = "Live rehearsal: " + entry.Name + " runs a script, with no model. Not an agent's work."
	case agent.FromAgent, agent.FromPerson:
	}
	return func(scenario *scenarios.Scenario) (*recordedCell, error) {
		if !slices.Contains(s.Live.Header.Plan.Scenarios, scenario.ID) {
			return nil, nil
		}
		return &recordedCell{scenario: scenario, work: startOf(scenario, entry.Name, entry.Source), live: true, note: note}, nil
	}, err
}

// grade grades a cell twice: whole, and as `verify` sees a folder. They differ
// for a chained cell, and where the verdict rests on the runtime's tool calls.
func (s *Set) grade(ctx context.Context, scenario *scenarios.Scenario, cell recordings.Export) (*recordedCell, error) {
	whole, err := s.bench.Grade(ctx, scenario, cell.Work, cell.Strict)
	if err != nil {
		return nil, err
	}
	// The tape saves the reply as `runs replay` prints it.
	var reply strings.Builder
	fmt.Fprint(&printable.Log{To: &reply}, printable.Text(textfile.Decode(cell.Reply)))
	files := recordings.Work{Prompt: scenario.Prompt(), Start: scenario.Start.Tree, End: cell.End, Reply: reply.String()}
	onFiles, err := s.bench.Grade(ctx, scenario, files, cell.Strict)
	if err != nil {
		return nil, err
	}
	sameStatus := func(a, b verify.Result) bool { return a.Advisory || a.Status == b.Status }
	return &recordedCell{
		scenario: scenario, work: cell, note: replay.Describe(cell.Origin), verdict: whole.Checks.Status(),
		plainVerify: cell.Start.Hash() == scenario.Start.Tree.Hash() && slices.EqualFunc(whole.Checks, onFiles.Checks, sameStatus),
	}, nil
}

// workspacePath matches where a sweep keeps a cell's workspace and its scratch folder.
var workspacePath = regexp.MustCompile(`(?:/[^\s/"'` + "`" + `]+)*/helix-bench-\d{8}-\d{6}-[\w-]+/(project|scratch)\b`)

// Exported returns a recorded cell that is safe to publish. It has no secrets, no paths of
// this machine in its messages, and no tool results, which may quote the skill.
func Exported(b *bench.Bench, recording *recordings.Recording, cell recordings.Cell) (recordings.Export, error) {
	exported, err := recording.Export(cell)
	home, _ := os.UserHomeDir()
	hidePaths := func(text string) string {
		text = workspacePath.ReplaceAllString(text, "/$1")
		if len(home) > 1 {
			text = strings.ReplaceAll(text, home+"/", "~/")
		}
		return text
	}
	exported.Work = exported.Redacted(b.Secrets)
	exported.Reply = hidePaths(exported.Reply)
	exported.Events = slices.DeleteFunc(exported.Events, func(event outcome.Event) bool {
		return event.Kind == outcome.Note || cell.Source == agent.FromControl
	})
	for i, event := range exported.Events {
		if event.Kind == outcome.Result && !event.Failed {
			event.Text = ""
		}
		event.Text, event.Target = hidePaths(event.Text), hidePaths(event.Target)
		event.Tokens = 0
		exported.Events[i] = event
	}
	return exported, err
}
