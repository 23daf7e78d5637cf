package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
)

// cardWidth is the width of a card's text.
func (p *painter) cardWidth() int { return min(p.Width-2*borderColumns, 72) }

func (p *painter) rule() string { return p.Faint.Render(strings.Repeat("─", p.cardWidth())) }

// addCard sets rows in the middle of the screen.
func (p *painter) addCard(rows []string, w *workspace, cue Cue) {
	height := p.Height - 1 - borderRows
	rows = p.cut(rows, height)
	margin := strings.Repeat(" ", (p.Width-borderColumns-p.cardWidth())/2)
	placed := make([]string, (height-len(rows))/2)
	for _, row := range rows {
		placed = append(placed, margin+row)
	}
	cue.Still = true
	p.addScreen(p.box("helix-bench", placed, p.Width, p.Height-1), w, cue)
}

func (p *painter) heading() []string {
	badge := p.Tab.Render(" "+printable.Line(p.badge)+" ") + "  "
	return typeset.Hang(badge, p.Strong.Render(printable.Line(p.script.Title)), p.cardWidth())
}

func (p *painter) titleCard(spaces []*workspace) {
	rows := p.heading()
	if scenario := spaces[0].scenario; len(spaces) == 1 && scenario != nil {
		about := printable.Line("Scenario " + strings.TrimSpace(scenario.Label()) + ". " + scenario.Summary)
		rows = append(append(rows, ""), typeset.Wrap(p.Muted.Render(about), p.cardWidth())...)
	}
	rows = append(rows, "", p.rule(), "")
	var beats [][]string
	for i, beat := range p.script.Beats {
		beats = append(beats, typeset.Hang(p.Title.Render(fmt.Sprintf("%2d  ", i+1)), printable.Line(beat.Caption), p.cardWidth()))
	}
	rows = append(rows, spread(beats, p.bodyHeight()-len(rows)-4)...)
	p.addCard(rows, spaces[0], Cue{Hold: titleHold, Caption: printable.Line(p.script.Title), Poster: true})
}

// banner is the verdict in large letters, if all cells passed outright or one failed outright.
func (p *painter) banner(spaces []*workspace) []string {
	is := func(status recordings.Status) func(*workspace) bool {
		return func(w *workspace) bool { return w.cell.Grading.Verdict == string(status) }
	}
	switch {
	case p.Height < 24:
	case slices.ContainsFunc(spaces, is(recordings.Fail)):
		return typeset.Paint(p.Bad, []string{"█▀▀▀ ▄▀▀▄ █ █", "█▀▀  █▀▀█ █ █", "▀    ▀  ▀ ▀ ▀▀▀▀", ""})
	case len(slices.DeleteFunc(slices.Clone(spaces), is(recordings.Pass))) == 0:
		return typeset.Paint(p.Good, []string{"█▀▀▄ ▄▀▀▄ ▄▀▀▀ ▄▀▀▀", "█▀▀  █▀▀█  ▀▀▄  ▀▀▄", "▀    ▀  ▀ ▀▀▀  ▀▀▀", ""})
	}
	return nil
}

func (p *painter) endCard(spaces []*workspace) {
	rows := slices.Concat(p.heading(), []string{"", p.rule(), ""}, p.banner(spaces))
	labelWidth := len("Runtime")
	for _, w := range spaces {
		labelWidth = max(labelWidth, min(ansi.StringWidth(w.scenario.Label()), p.cardWidth()/2))
	}
	field := func(label, value string) {
		rows = append(rows, typeset.Hang(p.Muted.Render(fit(printable.Line(label), labelWidth))+"   ", value, p.cardWidth())...)
	}
	var verdicts []string
	for _, w := range spaces {
		grading := w.cell.Grading
		field(w.scenario.Label(), p.verdictStyle(grading).Render(grading.Status.Mark()+" "+printable.Line(grading.Verdict))+", "+score(grading))
		verdicts = append(verdicts, printable.Line(w.scenario.Label()+": "+grading.Verdict))
	}
	rows = append(rows, "")
	origin := spaces[0].cell.Origin
	unknown := "not recorded"
	if origin.Source == agent.FromControl {
		unknown = "none"
	}
	if origin.Arm == recordings.WithoutSkill {
		origin.Skill = "none"
	}
	field("Runtime", printable.Line(origin.Runtime))
	field("Model", printable.Line(cmp.Or(origin.Model, unknown)))
	field("Skill", printable.Line(cmp.Or(origin.Skill, unknown)))
	p.addCard(rows, spaces[0], Cue{Hold: endHold, Caption: strings.Join(verdicts, "; ")})
}
