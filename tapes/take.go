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
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tapes/replay"
	"github.com/helix-bench/helix-bench/verify"
)

const (
	referenceRuntime = "reference"
	flawedRuntime    = "flawed"
)

// take is the work that a tape films for one scenario.
type take struct {
	scenario *scenarios.Scenario
	// cell holds only the prompt and the start when the take is live.
	cell recordings.Export
	live bool
	// note says on the screen whose work it is.
	note string
	// verdict is what the checks make of the cell today. When onFiles is false,
	// `verify` would not reach it from the scenario's start, the files and the reply.
	verdict verify.Status
	onFiles bool
}

// takeSource gives a scenario's take, or nil when it has none and needs no remark.
type takeSource func(*scenarios.Scenario) (*take, error)

func (s *Set) source(ctx context.Context, request Request, named []string) (takeSource, error) {
	if request.Run != "" {
		return s.recorded(ctx, request, named)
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
		return nil, fmt.Errorf("%s has no terminal to film; use `helix-bench procedure --runtime %[1]s`, or --run for a cell that was handed in", name)
	case request.Live:
		return s.live(ctx, request, named, entry)
	case entry.Source != agent.FromControl:
		s.warn("this replays the reference answer, and not %s: add --run RUN for its recorded work, or --live to run it", name)
		return s.prepared(ctx, referenceRuntime), nil
	}
	return s.prepared(ctx, entry.Base), nil
}

// prepared plays a control's answer straight from the suite, so that its tape is the same everywhere.
func (s *Set) prepared(ctx context.Context, control string) takeSource {
	return func(scenario *scenarios.Scenario) (*take, error) {
		answer := map[string]agent.Answer{referenceRuntime: scenario.Answers.Reference, flawedRuntime: scenario.Answers.Flawed}[control]
		if control == referenceRuntime && len(answer.Changes) == 0 && answer.Reply == "" {
			s.warn("%s has no reference answer, so its reel shows an empty turn; add one, or use --run or --live", scenario.Label())
		}
		cell := unplayed(scenario, control, agent.FromControl)
		cell.Reply = answer.Reply
		cell.End = cell.End.Changed(answer.Changes)
		return s.judged(ctx, scenario, cell)
	}
}

func unplayed(scenario *scenarios.Scenario, runtime string, source agent.Source) recordings.Export {
	return recordings.Export{
		Origin: recordings.Origin{Scenario: scenario.ID, Runtime: runtime, Source: source, Arm: recordings.WithSkill},
		Work:   recordings.Work{Prompt: scenario.Prompt(), Start: scenario.Start.Tree, End: scenario.Start.Tree},
	}
}

func (s *Set) recorded(ctx context.Context, request Request, named []string) (takeSource, error) {
	recording, err := s.bench.Store.Find(request.Run)
	if err != nil {
		return nil, err
	}
	if recording.Suite.Name != s.bench.Suite.Name {
		return nil, fmt.Errorf("run %s is of the suite %s, and not of %s; give its folder with --suite", recording.ID, recording.Suite.Name, s.bench.Suite.Name)
	}
	return func(scenario *scenarios.Scenario) (*take, error) {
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
		found, err := s.judged(ctx, scenario, exported)
		if err == nil && (found.verdict == verify.Pass) != (cell.Status == recordings.Pass) {
			s.warn("%s was recorded as %s, and today's checks say %s; the reel shows today's", cell.Key, cell.Status, found.verdict)
		}
		return found, err
	}, nil
}

// live takes no more scenarios than were asked for, since each may cost tokens.
func (s *Set) live(ctx context.Context, request Request, named []string, entry registry.Entry) (_ takeSource, err error) {
	s.Live, err = sweep.Plan(ctx, s.bench, sweep.Request{Scenarios: named, Runtimes: []string{entry.Name}, Skill: request.Skill, Rehearse: request.Rehearse})
	note := "Live: " + entry.Name + " runs as this is filmed."
	switch entry.Source {
	case agent.FromControl:
		note = "Live: the " + entry.Name + " answer, a control that was prepared in advance. No agent runs."
	case agent.FromRehearsal:
		note = "Live rehearsal: " + entry.Name + " runs a script, with no model. Not an agent's work."
	case agent.FromAgent, agent.FromPerson:
	}
	return func(scenario *scenarios.Scenario) (*take, error) {
		if !slices.Contains(s.Live.Header.Plan.Scenarios, scenario.ID) {
			return nil, nil
		}
		return &take{scenario: scenario, cell: unplayed(scenario, entry.Name, entry.Source), live: true, note: note}, nil
	}, err
}

// judged grades a cell twice: whole, and as `verify` sees a folder. They differ
// for a chained cell, and where the verdict rests on the runtime's tool calls.
func (s *Set) judged(ctx context.Context, scenario *scenarios.Scenario, cell recordings.Export) (*take, error) {
	whole, err := s.bench.Grade(ctx, scenario, cell.Work, cell.Strict)
	if err != nil {
		return nil, err
	}
	files := recordings.Work{Prompt: scenario.Prompt(), Start: scenario.Start.Tree, End: cell.End, Reply: cell.Reply}
	onFiles, err := s.bench.Grade(ctx, scenario, files, cell.Strict)
	if err != nil {
		return nil, err
	}
	return &take{
		scenario: scenario, cell: cell, note: replay.Describe(cell.Origin), verdict: whole.Checks.Status(),
		onFiles: cell.Start.Hash() == scenario.Start.Tree.Hash() && slices.EqualFunc(whole.Checks, onFiles.Checks,
			func(a, b verify.Result) bool { return a.Advisory || a.Status == b.Status }),
	}, nil
}

// workspacePath matches where a sweep keeps a cell's workspace and its scratch folder.
var workspacePath = regexp.MustCompile(`(?:/[^\s/"'` + "`" + `]+)*/helix-bench-\d{8}-\d{6}-[\w-]+/(project|scratch)\b`)

// Exported is a recorded cell that is fit to be published: without secrets,
// this machine's folders in its words, or what its tools returned, which may
// be the text of the skill.
func Exported(bench *bench.Bench, recording *recordings.Recording, cell recordings.Cell) (recordings.Export, error) {
	exported, err := recording.Export(cell)
	home, _ := os.UserHomeDir()
	unplaced := func(text string) string {
		text = workspacePath.ReplaceAllString(text, "/$1")
		if len(home) > 1 {
			text = strings.ReplaceAll(text, home+"/", "~/")
		}
		return text
	}
	exported.Work = exported.Redacted(bench.Secrets)
	exported.Reply = unplaced(exported.Reply)
	exported.Events = slices.DeleteFunc(exported.Events, func(event outcome.Event) bool {
		return event.Kind == outcome.Note || cell.Source == agent.FromControl
	})
	for i, event := range exported.Events {
		if event.Kind == outcome.Result && !event.Failed {
			event.Text = ""
		}
		event.Text, event.Target, event.Tokens = unplaced(event.Text), unplaced(event.Target), 0
		exported.Events[i] = event
	}
	return exported, err
}
