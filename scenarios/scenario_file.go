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

const notPlain = "%q is not valid as %s: use letters, digits, dots, dashes and underscores"

// node is a scenario with its file, until it is linked into the graph.
type node struct {
	*Scenario
	file   yamlfile.File
	spec   *scenarioSpec
	loader *loader
}

func (l *loader) readScenario(name string) (node, error) {
	file, spec, err := decode[scenarioSpec](l, name)
	if err != nil {
		return node{}, err
	}
	n := node{file: file, spec: &spec, loader: l}
	n.Scenario = &Scenario{
		ID: spec.ID, Name: cmp.Or(spec.Name, spec.ID), Title: cmp.Or(spec.Title, spec.Name), Summary: strings.TrimSpace(spec.Summary),
		After: spec.After, Chain: spec.Chain, Contract: strings.TrimSpace(spec.Contract), Modes: spec.Modes,
		Priority: spec.Priority, Tokens: spec.Tokens, Turns: spec.Turns,
	}
	steps := []func() error{n.readNames, n.readChecks}
	if !spec.Preflight {
		steps = append(steps, n.readRequest, n.readTrees, n.readParity)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return node{}, err
		}
	}
	return n, nil
}

// place puts err at the given value, unless it already names a line.
func (n node) place(err error, steps ...string) error {
	if _, placed := errors.AsType[*yamlfile.Error](err); err == nil || placed {
		return err
	}
	return n.file.At(err, steps...)
}

func (n node) readNames() error {
	switch {
	case n.ID == "":
		return n.file.Errorf(1, "a scenario needs an id")
	case !plainName.MatchString(n.ID):
		return n.file.At(fmt.Errorf(notPlain, n.ID, "an id"), "id")
	case !plainName.MatchString(n.Name):
		return n.file.At(fmt.Errorf(notPlain, n.Name, "a name"), "name")
	}
	return nil
}

func (n node) readChecks() error {
	for i, spec := range n.spec.Checks {
		check, err := verify.Compile(n.file, spec.Spec, n.loader.suite.Terms)
		if err == nil && slices.ContainsFunc(n.Checks, func(c verify.Check) bool { return c.ID == check.ID }) {
			err = fmt.Errorf("the check id %q is used twice", check.ID)
		}
		if err != nil {
			return n.place(err, "checks", strconv.Itoa(i))
		}
		n.Checks = append(n.Checks, check)
	}
	if !slices.ContainsFunc(n.Checks, func(c verify.Check) bool { return !c.Advisory }) {
		return n.file.At(errors.New("a scenario needs at least one check that is not advisory"), "checks")
	}
	return nil
}

func (n node) readRequest() (err error) {
	request := n.spec.Prompt
	if n.spec.PromptFile != "" {
		if request != "" {
			return n.file.At(errors.New("give prompt or prompt_file, not both"), "prompt_file")
		}
		if request, err = n.loader.fixture.Text(n.spec.PromptFile); err != nil {
			return n.file.At(err, "prompt_file")
		}
	}
	n.Request = strings.TrimSpace(request)
	if n.Request == "" {
		return n.file.At(errors.New("a scenario needs a prompt"), "prompt")
	}
	return nil
}

func (n node) readParity() (err error) {
	n.Parity, err = parity.Compile(n.file, n.spec.Parity, n.loader.suite.Terms)
	return n.place(err, "parity")
}

// readTrees builds the start tree, the two answers, and the controls that depend on them.
func (n node) readTrees() error {
	start, err := n.stack(tree.Tree{}, n.spec.Start.Layers, "start", "layers")
	if err != nil {
		return err
	}
	reference, err := n.stack(start.Tree, n.spec.Reference, "reference")
	if err != nil {
		return err
	}
	flawed, err := n.stack(start.Tree, n.spec.Flawed, "flawed")
	if err != nil {
		return err
	}
	n.Start = Start{About: n.spec.Start.About, Tree: start.Tree}
	n.Answers = agent.Answers{
		Reference: agent.Answer{Changes: tree.Diff(start.Tree, reference.Tree), Reply: reference.Reply},
		Flawed:    agent.Answer{Changes: tree.Diff(start.Tree, flawed.Tree), Reply: flawed.Reply},
	}
	if len(n.spec.Reference) > 0 {
		n.controls = append(n.controls, controlCase{kind: ReferencePasses, state: reference})
	}
	n.controls = append(n.controls, controlCase{kind: NoopFails, state: fixtures.State{Tree: start.Tree}})
	if len(n.spec.Flawed) > 0 {
		n.controls = append(n.controls, controlCase{kind: FlawedFails, state: flawed})
	}
	for i, check := range n.spec.Checks {
		if check.BrokenBy == nil {
			continue
		}
		broken, err := check.BrokenBy.Edits.Apply(reference.Tree, n.file, "checks", strconv.Itoa(i), "broken_by", "edits")
		if err != nil {
			return err
		}
		reply := *cmp.Or(check.BrokenBy.Reply, &reference.Reply)
		n.controls = append(n.controls, controlCase{kind: CheckCanFail, check: check.ID, state: fixtures.State{Tree: broken, Reply: reply}})
	}
	return nil
}

func (n node) stack(base tree.Tree, layers []fixtures.Layer, steps ...string) (state fixtures.State, err error) {
	fixture := n.loader.fixture
	state.Tree = base
	for i, layer := range layers {
		// These two mistakes would otherwise show as a missing folder, or as a right answer that fails.
		_, misnamed := fixture.Files.Get(path.Join(layer.From, "edits.yaml"))
		switch {
		case fixture.Dir == "":
			err = fmt.Errorf("%s: no such folder; layers are in the fixture, and %s names none", layer.From, suiteFile)
		case misnamed:
			err = fmt.Errorf("%s holds edits.yaml; a layer's edits are read from edits.yml", layer.From)
		default:
			state, err = fixture.Lay(state, layer)
		}
		if err != nil {
			return state, n.place(err, append(steps, strconv.Itoa(i))...)
		}
	}
	return state, nil
}
