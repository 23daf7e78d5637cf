// Package standin gives tests a skill in place of HELIX.
package standin

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

// WriteSkill writes a checkout that has just enough to pass the built-in suite's preflight.
func WriteSkill(dir string) error {
	const text = "---\nname: helix\ndescription: Writes planning documents.\n---\n\n" +
		"This is a stand-in for tests. Its templates are in ../../workflows.\n"
	files := []tree.File{tree.Text("skills/helix/SKILL.md", text), tree.Text("workflows/graph.yml", "nodes: []\n")}
	for mode := range strings.FieldsSeq("input frame design evolve align polish review check next") {
		files = append(files, tree.Text("workflows/modes/"+mode+".md", "# "+mode+"\n"))
	}
	suite, err := scenarios.Builtin()
	if err != nil {
		return err
	}
	for _, kind := range suite.Terms.Catalog.Types {
		folder := "workflows/activities/all/artifacts/" + kind.Template
		files = append(files, tree.Text(folder+"/template.md", "# "+kind.Title+"\n"), tree.Text(folder+"/meta.yml", "id: "+kind.Name+"\n"))
	}
	return tree.New(files...).Write(dir)
}
