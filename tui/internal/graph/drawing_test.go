package graph

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// picture draws a suite that is given as "id:parent", with the cursor on the last of them.
func picture(edges string, width, height int) string {
	suite := &scenarios.Suite{}
	for edge := range strings.FieldsSeq(edges) {
		id, parent, _ := strings.Cut(edge, ":")
		suite.Scenarios = append(suite.Scenarios, &scenarios.Scenario{ID: id, Title: "X", After: parent})
	}
	d, c := newDrawing(layOut(suite, nil)), pane.NewCanvas(theme.New(true, true), width, height, time.Time{})
	var chosen *node
	for _, n := range d.nodes {
		if n.Scenario == suite.Scenarios[len(suite.Scenarios)-1] {
			chosen = n
		}
	}
	d.draw(c, c.Area, chosen, func(n *node, _ int) string { return " ○ " + n.label() }, nil)
	lines := strings.Split(pane.Plain(c.String()), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return "\n" + strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

func TestEdgesFollowTheSuite(t *testing.T) {
	const want = `
 ○ a X ─┬─ ○ b X ─── ○ i X
 │      │  │
 │      │  ○ h X
 │      │
 │      ├─ ○ d X
 │      │
 │      ╰─ ○ e X
 │
 ○ c X
 │
 ○ f X
 │
 ○ g X

 ○ z X`
	if got := picture("a b:a c:a d:a e:a f:c g:f h:b i:b z", 40, 20); got != want {
		t.Errorf("got:%s\nwant:%s", got, want)
	}
}

func TestTheChosenScenarioIsInViewInALargeGraph(t *testing.T) {
	tall := "s0"
	for i := range 200 {
		tall += fmt.Sprintf(" s%d:s%d", i+1, i)
	}
	if got := picture(tall, 20, 5); !strings.HasSuffix(got, "○ s199 X\n │\n ○ s200 X") {
		t.Errorf("the end of a long path is out of view:%s", got)
	}
	if got := picture("a b:a c:b d:c e:a f:e g:e", 12, 3); !strings.Contains(got, "── ○ g X") {
		t.Errorf("the third column is out of view:%s", got)
	}
}
