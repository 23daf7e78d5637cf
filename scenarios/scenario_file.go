package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/fixtures"
	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// scenarioSpec is a scenario's file.
type scenarioSpec struct {
	ID         string           `yaml:"id"`
	Name       string           `yaml:"name"`
	Title      string           `yaml:"title"`
	Summary    string           `yaml:"summary"`
	Preflight  bool             `yaml:"preflight"`
	After      string           `yaml:"after"`
	Chain      string           `yaml:"chain"`
	Start      startSpec        `yaml:"start"`
	Prompt     string           `yaml:"prompt"`
	PromptFile string           `yaml:"prompt_file"`
	Contract   string           `yaml:"contract"`
	Modes      []string         `yaml:"modes"`
	Priority   int              `yaml:"priority"`
	Tokens     int64            `yaml:"tokens"`
	Turns      map[string]int   `yaml:"turns"`
	Reference  []fixtures.Layer `yaml:"reference"`
	Flawed     []fixtures.Layer `yaml:"flawed"`
	Parity     parity.Spec      `yaml:"parity"`
	Checks     []checkSpec      `yaml:"checks"`
}

type startSpec struct {
	About  string           `yaml:"about"`
	Layers []fixtures.Layer `yaml:"layers"`
}

type checkSpec struct {
	verify.Spec `yaml:",inline"`
	// BrokenBy is a small change to the reference answer that must fail this check.
	BrokenBy *breakSpec `yaml:"broken_by"`
}

type breakSpec struct {
	Edits fixtures.Edits `yaml:"edits"`
	Reply *string        `yaml:"reply"`
}

// Ids and names become parts of file names.
var plainName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// scenarioFile makes one file into a scenario.
type scenarioFile struct {
	yamlfile.File
	spec    scenarioSpec
	fixture fixtures.Fixture
	terms   verify.SuiteData
}

func (l *loader) readScenario(file yamlfile.File) (node, error) {
	f := scenarioFile{File: file, fixture: l.fixture, terms: l.suite.Terms}
	if err := file.Decode(&f.spec); err != nil {
		return node{}, err
	}
	spec := f.spec
	s := &Scenario{
		ID: spec.ID, Name: cmp.Or(spec.Name, spec.ID), Title: cmp.Or(spec.Title, spec.Name), Summary: strings.TrimSpace(spec.Summary),
		After: spec.After, Chain: spec.Chain, Contract: strings.TrimSpace(spec.Contract), Modes: spec.Modes,
		Priority: spec.Priority, Tokens: spec.Tokens, Turns: spec.Turns,
	}
	steps := []func(*Scenario) error{f.readNames, f.readChecks}
	if !spec.Preflight {
		steps = append(steps, f.readRequest, f.readTrees, f.readParity)
	}
	for _, step := range steps {
		if err := step(s); err != nil {
			return node{}, err
		}
	}
	return node{Scenario: s, file: file, preflight: spec.Preflight}, nil
}

// place puts err at the given value, unless it already names a line.
func (f scenarioFile) place(err error, steps ...string) error {
	if _, placed := errors.AsType[*yamlfile.Error](err); err == nil || placed {
		return err
	}
	return f.At(err, steps...)
}

func (f scenarioFile) readNames(s *Scenario) error {
	const rule = "%q is not valid as %s: use letters, digits, dots, dashes and underscores"
	switch {
	case s.ID == "":
		return f.Errorf(1, "a scenario needs an id")
	case !plainName.MatchString(s.ID):
		return f.At(fmt.Errorf(rule, s.ID, "an id"), "id")
	case !plainName.MatchString(s.Name):
		return f.At(fmt.Errorf(rule, s.Name, "a name"), "name")
	}
	return nil
}

func (f scenarioFile) readChecks(s *Scenario) error {
	for i, spec := range f.spec.Checks {
		check, err := verify.Compile(f.File, spec.Spec, f.terms)
		if err == nil && slices.ContainsFunc(s.Checks, func(c verify.Check) bool { return c.ID == check.ID }) {
			err = fmt.Errorf("the check id %q is used twice", check.ID)
		}
		if err != nil {
			return f.place(err, "checks", strconv.Itoa(i))
		}
		s.Checks = append(s.Checks, check)
	}
	if !slices.ContainsFunc(s.Checks, func(c verify.Check) bool { return !c.Advisory }) {
		return f.At(errors.New("a scenario needs at least one check that is not advisory"), "checks")
	}
	return nil
}

func (f scenarioFile) readRequest(s *Scenario) error {
	request := f.spec.Prompt
	if f.spec.PromptFile != "" {
		if request != "" {
			return f.At(errors.New("give prompt or prompt_file, not both"), "prompt_file")
		}
		var err error
		if request, err = f.fixture.Text(f.spec.PromptFile); err != nil {
			return f.At(err, "prompt_file")
		}
	}
	s.Request = strings.TrimSpace(request)
	if s.Request == "" {
		return f.At(errors.New("a scenario needs a prompt"), "prompt")
	}
	return nil
}

func (f scenarioFile) readParity(s *Scenario) (err error) {
	s.Parity, err = parity.Compile(f.File, f.spec.Parity, f.terms)
	return f.place(err, "parity")
}

// readTrees builds the start tree, the two answers, and the controls that depend on them.
func (f scenarioFile) readTrees(s *Scenario) error {
	start, err := f.stack(tree.Tree{}, f.spec.Start.Layers, "start", "layers")
	if err != nil {
		return err
	}
	reference, err := f.stack(start.Tree, f.spec.Reference, "reference")
	if err != nil {
		return err
	}
	flawed, err := f.stack(start.Tree, f.spec.Flawed, "flawed")
	if err != nil {
		return err
	}
	s.Start = Start{About: f.spec.Start.About, Tree: start.Tree}
	s.Answers = agent.Answers{
		Reference: agent.Answer{Changes: tree.Diff(start.Tree, reference.Tree), Reply: reference.Reply},
		Flawed:    agent.Answer{Changes: tree.Diff(start.Tree, flawed.Tree), Reply: flawed.Reply},
	}
	if len(f.spec.Reference) > 0 {
		s.controls = append(s.controls, controlCase{kind: ReferencePasses, state: reference})
	}
	s.controls = append(s.controls, controlCase{kind: NoopFails, state: fixtures.State{Tree: start.Tree}})
	if len(f.spec.Flawed) > 0 {
		s.controls = append(s.controls, controlCase{kind: FlawedFails, state: flawed})
	}
	return f.readBreaks(s, reference)
}

func (f scenarioFile) readBreaks(s *Scenario, reference fixtures.State) error {
	for i, check := range f.spec.Checks {
		if check.BrokenBy == nil {
			continue
		}
		broken, err := check.BrokenBy.Edits.Apply(reference.Tree, f.File, "checks", strconv.Itoa(i), "broken_by", "edits")
		if err != nil {
			return err
		}
		reply := *cmp.Or(check.BrokenBy.Reply, &reference.Reply)
		s.controls = append(s.controls, controlCase{kind: CheckCanFail, check: check.ID, state: fixtures.State{Tree: broken, Reply: reply}})
	}
	return nil
}

func (f scenarioFile) stack(base tree.Tree, layers []fixtures.Layer, steps ...string) (fixtures.State, error) {
	state := fixtures.State{Tree: base}
	for i, layer := range layers {
		var err error
		if state, err = f.lay(state, layer); err != nil {
			return state, f.place(err, append(slices.Clip(steps), strconv.Itoa(i))...)
		}
	}
	return state, nil
}

// lay reports two mistakes that would otherwise show as a missing folder, or as a right answer that fails.
func (f scenarioFile) lay(state fixtures.State, layer fixtures.Layer) (fixtures.State, error) {
	if f.fixture.Dir == "" {
		return state, fmt.Errorf("%s: no such folder; layers are in the fixture, and %s names none", layer.From, suiteFile)
	}
	if _, ok := f.fixture.Files.Get(path.Join(layer.From, "edits.yaml")); ok {
		return state, fmt.Errorf("%s holds edits.yaml; a layer's edits are read from edits.yml", layer.From)
	}
	return f.fixture.Lay(state, layer)
}
