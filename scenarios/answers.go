package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/fixtures"
	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

// answerLayer is a part of a prepared answer: a layer of the fixture, a reply, some tool calls, or several of these.
type answerLayer struct {
	From string     `yaml:"from"`
	Only tree.Globs `yaml:"only"`
	// Turn is the turn of a conversation that it belongs to; by default the last.
	Turn  int     `yaml:"turn"`
	Reply *string `yaml:"reply"`
	// Calls come before the turn's other writes. With them, even as an empty list, the answer reports all its calls.
	Calls []agent.Step `yaml:"calls"`
}

// UnmarshalYAML lets a folder's name stand for the whole of it.
func (l *answerLayer) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&l.From)
	}
	type longForm answerLayer
	return node.Decode((*longForm)(l))
}

type breakSpec struct {
	Edits fixtures.Edits `yaml:"edits"`
	Reply *string        `yaml:"reply"`
	Calls []agent.Step   `yaml:"calls"`
}

// preparedTurn is the workspace and the reply after one turn of an answer, with the calls that it lists.
type preparedTurn struct {
	fixtures.State
	calls []agent.Step
}

// prepared is an answer, turn by turn.
type prepared []preparedTurn

// readTrees builds the start tree, the two answers, and the controls that depend on them.
func (n node) readTrees() error {
	if err := n.readStart(); err != nil {
		return err
	}
	n.supplyTriggerAnswers()
	reference, err := n.readAnswer(n.spec.Reference, "reference")
	if err != nil {
		return err
	}
	flawed, err := n.readAnswer(n.spec.Flawed, "flawed")
	if err != nil {
		return err
	}
	start := n.Start.Tree
	n.Answers = agent.Answers{Reference: reference.answer(start), Flawed: flawed.answer(start)}
	if len(n.spec.Reference) > 0 {
		n.controls = append(n.controls, controlCase{kind: ReferencePasses, answer: n.Answers.Reference})
	}
	n.controls = append(n.controls, controlCase{kind: NoopFails})
	if len(n.spec.Flawed) > 0 {
		n.controls = append(n.controls, controlCase{kind: FlawedFails, answer: n.Answers.Flawed})
	}
	for i, check := range n.spec.Checks {
		if check.BrokenBy == nil {
			continue
		}
		broken, err := n.breakAnswer(reference, i)
		if err != nil {
			return err
		}
		n.controls = append(n.controls, controlCase{kind: CheckCanFail, check: check.ID, answer: broken.answer(start)})
	}
	return nil
}

func (n node) readStart() error {
	layers := n.spec.Start.Layers
	key := fmt.Sprintf("%q", layers)
	files, known := n.loader.starts[key]
	for i := 0; i < len(layers) && !known; i++ {
		state, err := n.lay(fixtures.State{Tree: files}, layers[i])
		if err != nil {
			return n.place(err, "start", "layers", strconv.Itoa(i))
		}
		files = state.Tree
	}
	n.loader.starts[key] = files
	n.Start = Start{About: n.spec.Start.About, Tree: files}
	if n.Cwd != "" && files.Under(n.Cwd).Len() == 0 {
		return n.file.At(fmt.Errorf("the start tree has no folder %s", n.Cwd), "cwd")
	}
	return nil
}

func (n node) lay(state fixtures.State, layer fixtures.Layer) (fixtures.State, error) {
	fixture := n.loader.fixture
	// These two mistakes would otherwise show as a missing folder, or as a right answer that fails.
	if fixture.Dir == "" {
		return state, fmt.Errorf("%s: no such folder; layers are in the fixture, and %s names none", layer.From, suiteFile)
	}
	if _, misnamed := fixture.Files.Get(path.Join(layer.From, "edits.yaml")); misnamed {
		return state, fmt.Errorf("%s holds edits.yaml; a layer's edits are read from edits.yml", layer.From)
	}
	return fixture.Lay(state, layer)
}

// supplyTriggerAnswers makes the answers that a trigger case may leave out: one loads the skill, and one does not.
func (n node) supplyTriggerAnswers() {
	trigger := verify.TriggerOf(n.Checks)
	if len(n.Checks) > 1 || trigger.Check == "" || len(n.spec.Reference) > 0 {
		return
	}
	right := answerLayer{Reply: new("Done, with the skill."), Calls: []agent.Step{{Skill: n.loader.suite.Skill.Name}}}
	wrong := answerLayer{Reply: new("Done, without the skill."), Calls: []agent.Step{}}
	if !trigger.Expected {
		right, wrong = wrong, right
	}
	n.spec.Reference = []answerLayer{right}
	if len(n.spec.Flawed) == 0 {
		n.spec.Flawed = []answerLayer{wrong}
	}
	n.spec.Checks[0].BrokenBy = cmp.Or(n.spec.Checks[0].BrokenBy, &breakSpec{Calls: wrong.Calls})
}

func (n node) readAnswer(layers []answerLayer, key string) (prepared, error) {
	last := len(n.Conversation) + 1
	for i, layer := range layers {
		if err := cmp.Or(n.checkTurn(layer.Turn, key, i), checkCalls(layer.Calls)); err != nil {
			return nil, n.file.At(err, key, strconv.Itoa(i))
		}
	}
	var turns prepared
	files := n.Start.Tree
	for number := 1; number <= last; number++ {
		turn := preparedTurn{State: fixtures.State{Tree: files}}
		for i, layer := range layers {
			if cmp.Or(layer.Turn, last) != number {
				continue
			}
			if err := n.addLayer(&turn, layer); err != nil {
				return nil, n.place(err, key, strconv.Itoa(i))
			}
		}
		for _, step := range turn.steps(files) {
			if step.Write != "" && step.Change.Path == "" {
				return nil, n.file.At(fmt.Errorf("a call writes %s, which turn %d of this answer does not change", step.Write, number), key)
			}
		}
		turns = append(turns, turn)
		files = turn.Tree
	}
	return turns, nil
}

func (n node) addLayer(turn *preparedTurn, layer answerLayer) (err error) {
	if layer.From != "" || layer.Reply == nil && layer.Calls == nil {
		turn.State, err = n.lay(turn.State, fixtures.Layer{From: layer.From, Only: layer.Only})
	}
	turn.Reply = *cmp.Or(layer.Reply, &turn.Reply)
	if layer.Calls != nil {
		turn.calls = append(append([]agent.Step{}, turn.calls...), layer.Calls...)
	}
	return err
}

func checkCalls(calls []agent.Step) error {
	for _, call := range calls {
		given := slices.DeleteFunc([]string{call.Skill, call.Read, call.Shell, call.Write, call.Say}, func(text string) bool { return text == "" })
		if len(given) != 1 {
			return errors.New("each of the calls has one of skill, read, shell, write and say")
		}
	}
	return nil
}

// breakAnswer returns the reference answer with a check's broken_by, in the check's turn. It ends with that turn.
func (n node) breakAnswer(reference prepared, index int) (broken prepared, err error) {
	change, at := n.spec.Checks[index].BrokenBy, []string{"checks", strconv.Itoa(index), "broken_by"}
	if err := checkCalls(change.Calls); err != nil {
		return nil, n.file.At(err, at...)
	}
	broken = slices.Clone(reference[:cmp.Or(n.Checks[index].Turn, len(reference))])
	turn := &broken[len(broken)-1]
	turn.Tree, err = change.Edits.Apply(turn.Tree, n.file, append(at, "edits")...)
	turn.Reply = *cmp.Or(change.Reply, &turn.Reply)
	if change.Calls != nil {
		turn.calls = change.Calls
	}
	return broken, err
}

// steps are the turn's calls, and then the writes that those leave out.
func (t preparedTurn) steps(before tree.Tree) []agent.Step {
	changes := tree.Diff(before, t.Tree)
	steps := slices.Clone(t.calls)
	for i, step := range steps {
		if at := slices.IndexFunc(changes, func(change tree.Change) bool { return change.Path == step.Write }); at >= 0 {
			steps[i].Change = changes[at]
			changes = slices.Delete(changes, at, at+1)
		}
	}
	return append(steps, agent.Writes(changes)...)
}

func (p prepared) answer(start tree.Tree) agent.Answer {
	last := p[len(p)-1]
	answer := agent.Answer{Changes: tree.Diff(start, last.Tree), Reply: last.Reply}
	answer.ReportsTools = slices.ContainsFunc(p, func(turn preparedTurn) bool { return turn.calls != nil })
	if len(p) == 1 && !answer.ReportsTools {
		return answer
	}
	before := start
	for _, turn := range p {
		answer.Turns = append(answer.Turns, agent.AnswerTurn{Steps: turn.steps(before), Reply: turn.Reply})
		before = turn.Tree
	}
	return answer
}
