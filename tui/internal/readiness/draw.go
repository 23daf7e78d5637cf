package readiness

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	st := s.standing()
	if len(st.Scenarios) == 0 {
		s.drawEmpty(c, area)
		return
	}
	const wide, leastBelow = 120, 7
	var next pane.Rect
	if area.W >= wide {
		next, area = area.Right(min(area.W/3, 64))
	}
	grid, details := area.Top(min(len(s.rows())+pane.HeadingRows+2, max(area.H-leastBelow, area.H/2)))
	if next.W == 0 {
		next, details = details.Left(details.W / 2)
	}
	s.drawGrid(c, grid)
	box := pane.Box{Title: "Next", Note: wording.If(len(st.Notes) > 0, c.Warn.Render("△ "+figure.Count(len(st.Notes), "note")))}
	s.next.DrawSheet(c, next, box, s.describeNext)
	s.details.DrawSheet(c, details, pane.Box{Title: s.title()}, s.describeSquare)
}

func (s *Screen) drawEmpty(c *pane.Canvas, area pane.Rect) {
	switch {
	case !s.lacksSkill():
		c.Placeholder(area, "Release", s.loaded.Err, "Fix that, and press ctrl+l.")
	case s.session.SkillErr != nil:
		c.Placeholder(area, "Release", s.session.SkillErr, "Fix that, or press f to choose another folder.")
	default:
		const advice = "Press f to say where its checkout is. This tab then gathers the cells of that version from every run."
		c.Empty(c.Placeholder(area, "Release", nil, ""), "Which skill is to ship?", advice)
	}
}

func (s *Screen) drawGrid(c *pane.Canvas, area pane.Rect) {
	st := s.standing()
	table := pane.Table{MinWidth: 9, MaxWidth: 16}
	rows := s.rows()
	s.tables.SetLabels(&table, rows)
	for _, name := range st.Runtimes {
		table.Headings = append(table.Headings, pane.Safe(name))
	}
	if len(st.Runtimes) > 1 {
		table.Headings = append(table.Headings, "parity")
	}
	table.Cell = func(row, column, width int) string {
		if rows[row].IsTable() {
			return s.tableSquare(c, rows[row], column, width)
		}
		return s.square(c, s.pairAt(rows[row], column), width)
	}
	s.grid.Draw(c, area.Inset(1, 1), table)

	box := pane.Box{Title: "Run " + st.Run.ID, Focused: true}
	box.Note = wording.Status(c.Theme, recordings.Pass, st.Verdict())
	if !st.Ready {
		box.Note = c.Dots(wording.Status(c.Theme, recordings.Fail, st.Verdict()), figure.Count(len(st.Blockers), "blocker"))
	}
	from, to := s.grid.InView()
	if columns := len(table.Headings); to-from < columns {
		box.Foot = c.Accent.Render(fmt.Sprintf("← columns %d–%d of %d →", from+1, to, columns))
	}
	switch {
	case st.IsCandidate():
		box.Title, box.Foot = st.Run.Skill.String(), c.Dots(c.Mutedf("from %s", figure.Count(len(st.Runs), "run")), box.Foot)
	case st.SkillNow != nil:
		box.Foot = c.Dots(c.Warn.Render("△ the skill has changed since"), box.Foot)
	}
	c.Box(area, box)
}

// sweep is the run under way if its cells will count here, and otherwise none.
func (s *Screen) sweep() *session.Run {
	run := s.session.Run
	if s.run != nil {
		return run.For(s.run)
	}
	if r := run.Recording; r != nil && r.Skill != nil && r.Skill.Hash == s.version() && !r.Plan.Rehearse {
		return run
	}
	return run.For(nil)
}

func (s *Screen) live(pair recordings.Pair) *session.Live {
	if pair.Runtime == "" {
		return nil
	}
	return s.sweep().FirstLive(firstTrial(pair))
}

func firstTrial(pair recordings.Pair) recordings.Key {
	return recordings.Key{Scenario: pair.Scenario, Runtime: pair.Runtime, Trial: 1, Arm: recordings.WithSkill}
}

// square is a mark, a share where there are several trials, and a word. Where both do not fit,
// the word goes, and "read" becomes "r".
func (s *Screen) square(c *pane.Canvas, pair recordings.Pair, width int) string {
	st := s.standing()
	finding, found := st.places[pair]
	square := st.Square(pair)
	status, word := recordings.Pass, wording.If(square.Read, "read")
	_, compared := st.parityOf(pair.Scenario)
	switch {
	case s.live(pair) != nil:
		return c.Spinner() + " running"
	case s.sweep().Queued[firstTrial(pair)]:
		return c.Muted.Render(wording.Queued + " queued")
	case found:
		status, word = finding.Status(), shortWord(finding.Finding)
	case pair.Runtime == "" && !compared:
		return ""
	case pair.Runtime == "":
		word = "agree"
	}
	text := status.Mark() + wording.If(square.Of > 1, fmt.Sprintf(" %d/%d", square.Passed, square.Of))
	if pane.Width(text+" "+word) > width && square.Of > 1 {
		word = wording.If(!found, "r")
	}
	return c.Status(status).Render(text + " " + word)
}

// tableSquare is the worst that is said of a table's cases, and of how many.
func (s *Screen) tableSquare(c *pane.Canvas, table score.Row, column, width int) string {
	st, pair := s.standing(), s.pairAt(table, column)
	isRunning := func(info recordings.ScenarioInfo) bool {
		one := recordings.Pair{Scenario: info.ID, Runtime: pair.Runtime}
		return s.live(one) != nil || s.sweep().Queued[firstTrial(one)]
	}
	worst, found := st.places[pair]
	switch {
	case slices.ContainsFunc(table.Cases, isRunning):
		return c.Spinner() + " running"
	case found:
		text, word := fmt.Sprintf("%s %d", worst.Status().Mark(), worst.Cases), shortWord(worst.Finding)
		if pane.Width(text+" "+word) > width {
			text = worst.Status().Mark()
		}
		return c.Status(worst.Status()).Render(text + " " + word)
	case pair.Runtime != "":
		return wording.Status(c.Theme, recordings.Pass, "all")
	}
	_, compared := score.Card{Parity: st.Parity}.ParityOfRow(table)
	return wording.If(compared, wording.Status(c.Theme, recordings.Pass, "agree"))
}

// describeTable counts what is said of a table's cases, and names those that fail.
func (s *Screen) describeTable(c *pane.Canvas, sheet *pane.Sheet) {
	st, table, runtime := s.standing(), s.row(), s.pair().Runtime
	var findings []release.Finding
	cases := map[string][]string{}
	for _, info := range table.Cases {
		place, found := st.places[recordings.Pair{Scenario: info.ID, Runtime: runtime}]
		if !found {
			continue
		}
		if cases[place.Text] == nil {
			findings = append(findings, place.Finding)
		}
		cases[place.Text] = append(cases[place.Text], info.ID)
	}
	const named = 20
	for _, finding := range findings {
		ids := cases[finding.Text]
		sheet.Mark(finding.Status(), figure.Count(len(ids), "case")+": "+finding.Text)
		if len(ids) < len(table.Cases) {
			sheet.Item("  ", c.Muted.Render(pane.Safe(strings.Join(ids[:min(len(ids), named)], ", "))+wording.If(len(ids) > named, ", …")))
		}
	}
	sheet.Advice("enter opens or folds its " + figure.Count(len(table.Cases), "case"))
}

// shortWord has at most six letters, as the narrowest column needs.
func shortWord(finding release.Finding) string {
	if finding.By != "" {
		return "waived"
	}
	if finding.Word() == string(recordings.KnownGap) {
		return "gap"
	}
	words := map[release.Kind]string{
		release.NotRun: "to do", release.Awaiting: "to do", release.Unsigned: "unread", release.NoVideo: "video", release.Rejected: "reject",
		release.Unjudged: "error", release.Unfit: "unfit", release.OtherSkill: "other", release.Differs: "differ",
		release.StandIn: "by IDE", release.NotAsked: "n/a",
	}
	if word, ok := words[finding.Kind]; ok {
		return word
	}
	return finding.Word()
}

func (s standing) parityOf(scenario string) (score.Parity, bool) {
	return score.Card{Parity: s.Parity}.ParityOf(scenario)
}

func (s *Screen) title() string {
	return s.row().Label() + " · " + cmp.Or(s.pair().Runtime, "parity")
}

func (s *Screen) describeSquare(c *pane.Canvas, sheet *pane.Sheet) {
	if s.row().IsTable() {
		s.describeTable(c, sheet)
		return
	}
	st, pair := s.standing(), s.pair()
	if live := s.live(pair); live != nil {
		sheet.Say(live.Status(c))
	}
	for _, group := range st.groups {
		for _, finding := range slices.DeleteFunc(slices.Clone(group.Findings), func(f release.Finding) bool { return !about(pair)(f) }) {
			number := wording.If(finding.Trial > 0 && st.Run.Plan.Trials > 1, fmt.Sprintf("trial %d: ", finding.Trial))
			sheet.Mark(finding.Status(), number+finding.Text)
			sheet.Item("  ", c.Muted.Render(pane.Safe(finding.Excuse())))
			for _, detail := range finding.Details {
				sheet.Item(c.Muted.Render("  · "), pane.Safe(detail))
			}
		}
	}
	sheet.Advice(s.advice())
	if pair.Runtime == "" {
		s.describeParity(sheet)
	}
	for _, trial := range st.Square(pair).Trials {
		sheet.Say(c.Dots(wording.Result(c.Theme, trial.Cell), signoffOf(st, trial), c.Muted.Render(trialName(trial))))
		sheet.Warn(trial.Cell.Warnings...)
	}
}

func signoffOf(st standing, trial recordings.Entry) string {
	reading := pane.At(st.Readings, slices.IndexFunc(st.Readings, func(r release.Reading) bool { return r.Is(trial) }))
	if reading.Signoff == nil {
		return ""
	}
	return pane.Safe(reading.Signoff.String())
}

func (s *Screen) describeParity(sheet *pane.Sheet) {
	st, pair := s.standing(), s.pair()
	_, found := st.places[pair]
	parity, compared := st.parityOf(pair.Scenario)
	switch {
	case !compared:
		sheet.Note("Parity needs two runtimes whose cells count.")
	case !found:
		wording.Differences(sheet, parity.Comparison)
	}
}

// advice names the keys for the most pressing blocker of the square.
func (s *Screen) advice() string {
	st, pair := s.standing(), s.pair()
	finding := pane.At(st.blockers(about(pair)), 0)
	retry := wording.If(st.IsCandidate(), "R retries it")
	var ways []string
	switch {
	case finding.Kind == "":
	case finding.Kind == release.Differs:
		ways = []string{"enter shows the work side by side", "w waives it"}
	case finding.Kind == release.Failed:
		ways = []string{"enter opens it", retry, "w waives it"}
	case finding.Kind == release.Unsure:
		ways = []string{"enter opens it, to rule on the check"}
	case finding.Kind == release.Unsigned, finding.Kind == release.Rejected:
		ways = []string{"s opens the spot-check"}
	case st.needsHandIn(finding):
		ways = []string{"m begins a sitting"}
	case st.isMissing[pair]:
		ways = []string{"r runs all that is missing", "R only this"}
	default:
		ways = []string{cmp.Or(retry, "the Release tab counts the cells of every run")}
	}
	return strings.Join(slices.DeleteFunc(ways, func(way string) bool { return way == "" }), "; ")
}
