package verify

import (
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/artifact"
)

// skillLayoutRule asks for a SKILL.md that a runtime will list: one with its name and a description.
type skillLayoutRule struct {
	spec skill.Spec
}

func (r *skillLayoutRule) Prepare(suite SuiteData) error {
	r.spec.Name = suite.Skill
	return nil
}

func (r *skillLayoutRule) judge(work *Work, t *tally) {
	doc := skillText(work, r.spec, t)
	if doc == nil {
		return
	}
	name, description := doc.Frontmatter.Field("name"), doc.Frontmatter.Field("description")
	switch {
	case doc.Frontmatter.Fault != nil:
		t.fail("", 0, "%v; fix the frontmatter, or no runtime will list the skill", doc.Frontmatter.Fault)
	case name.Value != r.spec.Name:
		t.fail("", 0, "%s:%d: the name is %q; set name: %s in the frontmatter", doc.Path, name.Line, name.Value, r.spec.Name)
	case description.Value == "":
		t.fail("", 0, "%s:%d: add a description to the frontmatter; a runtime chooses the skill by it", doc.Path, description.Line)
	case len(doc.Units()) == 0:
		t.fail("", 0, "%s holds no instructions that can be read; restore it from the skill's repository", doc.Path)
	default:
		t.pass("", 0, "%s has its name, a description and instructions", doc.Path)
	}
}

// skillText returns SKILL.md, or notes why there is none.
func skillText(work *Work, spec skill.Spec, t *tally) *artifact.Document {
	file, found := work.Install.Skill.Get(spec.Entry())
	switch {
	case work.Install.Skill.Len() == 0:
		t.skip("this runtime takes no copy of the skill %s", spec.Name)
	case !found || !file.Readable():
		t.fail("", 0, "%s is missing or is not a regular file; give --skill a whole checkout", spec.Entry())
	default:
		return artifact.Parse(file.Path, file.Data)
	}
	return nil
}
