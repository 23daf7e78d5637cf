package verify

import (
	"strings"
	"testing"
)

func TestDoubtMakesAVerdictUnsureUnlessAFaultIsSure(t *testing.T) {
	pass := func(g *grading) { g.pass("a.md", 1, "fine") }
	fail := func(g *grading) { g.fail("a.md", 2, "sure") }
	suspect := func(g *grading) { g.suspect("a guess", "a.md", 3, "guessed") }
	doubt := func(g *grading) { g.doubtAt("a hint", "docs/a.md", 4) }
	deviate := func(g *grading) { g.deviate("a.md", 5, "another form") }
	noReason := func(g *grading) { g.suspect("", "a.md", 6, "sure") }
	type notes = []func(*grading)
	for name, c := range map[string]struct {
		notes        notes
		strict       bool
		status       Status
		doubt, first string
	}{
		"a plain pass":                 {notes{pass}, false, Pass, "", "fine"},
		"a doubted pass":               {notes{pass, doubt, doubt}, false, Pass, "a hint (a.md:4)", "fine"},
		"a suspected fault":            {notes{pass, suspect}, false, Fail, "a guess", "guessed"},
		"several reasons":              {notes{doubt, suspect}, false, Fail, "a hint (a.md:4); a guess", "guessed"},
		"a sure fault comes first":     {notes{suspect, doubt, fail}, false, Fail, "", "sure"},
		"a suspicion without a reason": {notes{doubt, noReason}, false, Fail, "", "sure"},
		"a doubted deviation":          {notes{deviate, doubt}, false, Pass, "a hint (a.md:4)", "another form"},
		"a deviation under strict":     {notes{deviate, doubt}, true, Fail, "", "another form"},
	} {
		var g grading
		for _, note := range c.notes {
			note(&g)
		}
		got := g.result(Check{}, c.strict)
		if got.Status != c.status || got.Doubt != c.doubt || got.Unsure != (c.doubt != "") || !strings.HasPrefix(got.Evidence[0].Text, c.first) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestWorkIsUnsureOnlyWhenItsStatusHangsOnAGuess(t *testing.T) {
	passed, failed := Result{Status: Pass}, Result{Status: Fail}
	for name, c := range map[string]struct {
		results Results
		want    bool
	}{
		"all sure":                      {Results{passed, failed}, false},
		"an unsure pass":                {Results{passed, {Status: Pass, Unsure: true}}, true},
		"an unsure failure":             {Results{passed, {Status: Fail, Unsure: true}}, true},
		"a guess beside a sure failure": {Results{{Status: Fail, Unsure: true}, failed}, false},
		"an unsure advisory check":      {Results{passed, {Status: Fail, Unsure: true, Advisory: true}}, false},
		"a sure advisory failure":       {Results{{Status: Fail, Advisory: true}, {Status: Pass, Unsure: true}}, true},
	} {
		if got := c.results.Unsure(); got != c.want {
			t.Errorf("%s: unsure is %v", name, got)
		}
	}
}
