package manual

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

func builtin(t *testing.T) *scenarios.Suite {
	t.Helper()
	suite, err := scenarios.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func standIn(suite *scenarios.Suite, more ...tree.File) *skill.Skill {
	files := tree.New(tree.Text("skills/helix/SKILL.md", "# A stand-in\n"), tree.Text("workflows/graph.yml", "nodes: []\n"), tree.Text("library/a.md", "a")).With(more...)
	return &skill.Skill{Spec: suite.Skill, Tree: files, Version: skill.Version{Name: "helix", Hash: files.Hash()}}
}

func ended(scenario *scenarios.Scenario, changes []tree.Change) tree.Tree {
	files := scenario.Start.Tree
	for _, change := range changes {
		if files = files.Without(change.Path); change.Op != tree.Deleted {
			files = files.With(change.After)
		}
	}
	return files
}

func receive(t *testing.T, suite *scenarios.Suite, scenario *scenarios.Scenario, files tree.Tree) (Received, error) {
	t.Helper()
	dir := t.TempDir()
	if err := files.Write(dir); err != nil {
		t.Fatal(err)
	}
	return Assignment{Suite: suite, Scenario: scenario, Runtime: Runtimes()[0]}.Receive(t.Context(), dir)
}

func TestOnlyHELIXIsInstalledByItsInstaller(t *testing.T) {
	suite := builtin(t)
	genie, _ := Find("genie", "genie")
	for name, want := range map[string]bool{"helix": true, "changelog": false} {
		suite.Skill.Name = name
		page := Assignment{Suite: suite, Scenario: suite.Scenarios[0], Runtime: genie, Name: "genie"}.Procedure().Markdown()
		if strings.Contains(page, "genie-install") != want || strings.Contains(page, "`uv`") != want || strings.Count(page, "Install the skill") != 1 {
			t.Errorf("%s:\n%s", name, page)
		}
	}
}

func TestEveryProcedureHoldsItsPromptAndKeepsAnOddPathInOneWord(t *testing.T) {
	suite, checkout := builtin(t), `it's my $HOME; "helix"`
	for _, runtime := range Runtimes() {
		for _, scenario := range suite.All() {
			p := Assignment{Suite: suite, Scenario: scenario, Runtime: runtime, Name: runtime.Name, Checkout: checkout}.Procedure()
			page := p.Markdown()
			if !strings.Contains(page, "```text\n"+p.Prompt+"```") || !strings.HasSuffix(p.Prompt, strings.TrimLeft(scenario.Prompt(), "\n")) || strings.Contains(page, "{{") {
				t.Errorf("%s:\n%s", p.Title, page)
			}
			for _, step := range p.Steps {
				fields, err := shell.Fields(step.Command, func(string) string { return "" })
				if i := slices.Index(fields, "--skill"); err != nil || i >= 0 && fields[i+1] != checkout {
					t.Errorf("%s: %s gives %q, %v", p.Title, step.Command, fields, err)
				}
			}
		}
	}
}

func TestTheEquipmentIsNoPartOfTheWork(t *testing.T) {
	suite := builtin(t)
	scenario, own := suite.Scenarios[0], tree.Text(".github/copilot-instructions.md", "The skill's own.\n")
	start := scenario.Start.Tree
	for _, runtime := range Runtimes() {
		equipment := runtime.Equipment(scenario, standIn(suite, own))
		if !holds(equipment, runtime.HELIX.entry(suite.Skill)) || strings.Contains(equipment.Files()[0].Data+equipment.Files()[1].Data, scenario.Name) {
			t.Errorf("%s: the skill is missing, or the scenario is named, in %v", runtime.Name, equipment)
		}
		if got, _ := equipment.Get(own.Path); runtime.HELIX.Instructions.Path != "" && got != own {
			t.Errorf("%s: the instructions are %q", runtime.Name, got.Data)
		}
		if work := WithoutEquipment(start.With(equipment.Files()...), start, suite.Skill); work.Hash() != start.Hash() {
			t.Errorf("%s: %v is taken for work", runtime.Name, tree.Diff(start, work))
		}
	}
	if work := WithoutEquipment(start.With(tree.Text("library/app.js", "code")), start, suite.Skill); !holds(work, "library/app.js") {
		t.Error("an agent's own library folder is hidden from the checks")
	}
}

func TestEachRuntimeGetsTheSkillWhereItLoadsIt(t *testing.T) {
	scenario := builtin(t).Scenarios[0]
	for _, test := range []struct{ runtime, skill, want string }{
		{"genie", "helix", ".assistant/skills/helix/SKILL.md .assistant/skills/helix/library/a.md " +
			".assistant/skills/helix/references/activities/prd/template.md .assistant/skills/helix/references/graph.yml"},
		{"copilot-ide", "notes", ".agents/docs/resources/a.md .agents/library/a.md .agents/skills/notes/SKILL.md " +
			".agents/workflows/actions/grill.md .agents/workflows/activities/prd/template.md .agents/workflows/graph.yml"},
	} {
		checkout := &skill.Skill{Spec: skill.Spec{Name: test.skill}}
		for _, name := range []string{
			"skills/" + test.skill + "/SKILL.md", "library/a.md", "docs/resources/a.md", ".github/copilot-instructions.md",
			"workflows/graph.yml", "workflows/activities/prd/template.md", "workflows/actions/grill.md",
		} {
			checkout.Tree = checkout.Tree.With(tree.Text(name, "text"))
		}
		runtime, _ := Find(test.runtime, test.runtime)
		equipment := runtime.Equipment(scenario, checkout)
		var paths []string
		for _, file := range equipment.Without(stampFile).Files() {
			paths = append(paths, file.Path)
		}
		if got := strings.Join(paths, " "); got != test.want {
			t.Errorf("%s gets %s", test.runtime, got)
		}
		if work := WithoutEquipment(equipment, tree.Tree{}, checkout.Spec); work.Len() > 0 {
			t.Errorf("%s: %v is taken for work", test.runtime, work.Files())
		}
	}
}

// An export may have lost the stamp and git's files, and then only its files tell what it is.
func TestHonestWorkIsReceivedByItsFilesAlone(t *testing.T) {
	suite := builtin(t)
	for _, scenario := range suite.Scenarios {
		start := scenario.Start.Tree
		cases := map[string]tree.Tree{
			"nothing": start, "the reference": ended(scenario, scenario.Answers.Reference.Changes), "the flawed answer": ended(scenario, scenario.Answers.Flawed.Changes),
			"a deletion": start.Without("docs/helix/01-frame/prd.md").Without("docs/helix/.gitkeep"),
		}
		if visible := cases["the reference"].Ignoring(tree.Globs{"**/.*"}); visible.Len() > 0 {
			cases["no hidden files"] = visible
		}
		var windows []tree.File
		for _, file := range cases["the reference"].Files() {
			windows = append(windows, tree.Text(file.Path, strings.ReplaceAll(file.Data, "\n", "\r\n")))
		}
		cases["CRLF"] = tree.New(windows...)
		for name, files := range cases {
			if _, err := receive(t, suite, scenario, files); err != nil {
				t.Errorf("%s with %s: %v", scenario.Label(), name, err)
			}
		}
	}
}

func TestAnotherScenariosStartIsRefusedByItsFilesAlone(t *testing.T) {
	suite := builtin(t)
	for _, want := range suite.Scenarios {
		for _, other := range suite.Scenarios {
			// One scenario's start may be just what another should leave.
			start := other.Start.Tree
			if len(tree.Diff(start, want.Start.Tree)) == 0 || len(tree.Diff(start, ended(want, want.Answers.Reference.Changes))) == 0 {
				continue
			}
			if _, err := receive(t, suite, want, start); err == nil {
				t.Errorf("the start of %s is taken for a workspace of %s", other.Label(), want.Label())
			}
		}
		for name, files := range map[string]tree.Tree{
			"another project": tree.New(tree.Text(".helix.yml", "flows: []\n"), tree.Text("docs/helix/01-frame/prd.md", "# Payroll\n")),
			"a subfolder":     ended(want, want.Answers.Reference.Changes).Under("docs"),
			"a parent":        want.Start.Tree.Into("work"),
			"the skill":       standIn(suite, tree.Text("docs/helix/01-frame/prd.md", "# The skill's own\n")).Tree,
		} {
			if _, err := receive(t, suite, want, files); err == nil {
				t.Errorf("%s is taken for a workspace of %s", name, want.Label())
			}
		}
	}
}

func TestASwappedSkillIsNoticed(t *testing.T) {
	suite := builtin(t)
	scenario, runtime := suite.Scenarios[0], Runtimes()[0]
	staged := scenario.Start.Tree.With(runtime.Equipment(scenario, standIn(suite)).Files()...)
	for text, want := range map[string]bool{"# A stand-in\r\n": false, "# Another\n": true} {
		received, err := receive(t, suite, scenario, staged.With(tree.Text(runtime.HELIX.entry(suite.Skill), text)))
		if err != nil {
			t.Fatal(err)
		}
		if _, differs := received.Installed(*received.Stamp); differs != want {
			t.Errorf("%q: differs is %v", text, differs)
		}
	}
}

func TestAnEchoOfThePreflightsPromptShowsNothing(t *testing.T) {
	suite := builtin(t)
	if modes, headings := Probe(suite, probePrompt(suite)); modes.Given > 0 || headings.Enough {
		t.Errorf("%s, and %s", modes.Text, headings.Text)
	}
}
