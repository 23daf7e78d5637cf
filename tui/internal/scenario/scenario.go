// Package scenario shows one cell: live while it runs, and then its files and
// the artifact beside the checks.
package scenario

import (
	"cmp"
	"path"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/reels"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
	"github.com/helix-bench/helix-bench/verify"
)

// focus is the pane that gets the keys for moving.
type focus int

const (
	onFiles focus = iota
	onDocument
	onChecks
	paneCount
)

// Screen is one scenario on one runtime.
type Screen struct {
	session *session.Session
	choice  session.Choice
	key     recordings.Key
	// recording is nil until the scenario is run, and scenario is nil for a cell of another suite.
	recording *recordings.Recording
	scenario  *scenarios.Scenario

	loads task.Query[loadKey, *result]
	// result is what is shown: either recorded, or a copy of it that was verified again.
	result, recorded *result
	// version counts the results that have been shown.
	version int
	copy    *workCopy
	// lastLive is the cell as it was last seen running.
	lastLive session.Live

	focus  focus
	zoomed bool
	files  pane.List
	doc    *document.Pane
	checks pane.List
	notes  pane.Text
	// showing is the item in the document pane, and evidence the index into the selected check's evidence.
	showing  item
	evidence int
}

// New shows a cell of a recording, which may be nil or still running. Running it again uses choice.
func New(sess *session.Session, recording *recordings.Recording, key recordings.Key, choice session.Choice) *Screen {
	s := &Screen{session: sess, choice: choice, key: key, recording: recording, doc: document.New(sess), result: &result{}}
	if suite := sess.Bench.Suite; recording == nil || recording.Suite.Name == suite.Name {
		s.scenario, _ = suite.Find(key.Scenario)
	}
	s.files.OnSelect = func() { s.show(s.result.items[s.files.Index], 0) }
	s.checks.OnSelect = func() { s.showEvidence(0) }
	s.checks.OnOpen = func() { s.stepEvidence(1) }
	return s
}

// Recorded shows a recorded cell. Running it again uses its run's settings.
func Recorded(sess *session.Session, recording *recordings.Recording, key recordings.Key) *Screen {
	return New(sess, recording, key, session.Choice{Runtime: key.Runtime, Rehearse: recording.Plan.Rehearse, Strict: recording.Plan.Strict})
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	unknown := keys.Unless(s.scenario != nil, "the suite that is loaded has no such scenario")
	noEvidence := keys.Unless(len(s.check().Evidence) > 0, "there is no evidence here yet")
	noFailure := keys.Unless(s.nextFailure() >= 0, "no check failed, deviates or is unsure")
	ungraded := keys.Unless(s.result.cell.Status.Graded() && s.recording != nil, "a reel needs a finished turn; r runs one")
	noChange := keys.Unless(s.result.changed > 0, "no file has changed")
	openReel := func() { s.session.Push(reels.Of(s.session, s.recording.ID, s.key)) }
	showRule, overrule, agree := s.rulingKeys()
	return []keys.Group{{Title: "Scenario", Bindings: []keys.Binding{
		{Keys: "tab right l", Help: "The next pane", Footer: "pane", Do: func() { s.setFocus(s.focus + 1) }},
		showRule, overrule, agree,
		{Keys: "shift+tab left h", Help: "The previous pane", Do: func() { s.setFocus(s.focus - 1) }},
		{Keys: "enter", Help: "Read the file, or go to the check's evidence", Do: s.enter},
		{Keys: "]", Help: "The check's next evidence", Why: noEvidence, Do: func() { s.stepEvidence(1) }},
		{Keys: "[", Help: "The check's previous evidence", Why: noEvidence, Do: func() { s.stepEvidence(-1) }},
		{Keys: "f", Help: "The next check that is not a plain pass", Why: noFailure, Do: func() { s.selectCheck(s.nextFailure()) }},
		{Keys: "d", Help: "The next changed file", Footer: "file", Why: noChange, Do: s.nextChange},
		s.jumpKey("t", transcript), s.jumpKey("p", prompt), s.jumpKey("y", reply),
		{Keys: "r", Help: "Run the scenario, or run it again", Footer: "run", Why: cmp.Or(unknown, s.session.Busy()), Do: s.run},
		s.session.CancelKey(),
		{Keys: "m", Help: "Make a reel of this cell", Why: cmp.Or(unknown, ungraded), Do: openReel},
		{Keys: "z", Help: "Give the document the whole screen, and back", Do: func() { s.zoomed, s.focus = !s.zoomed, onDocument }},
	}}, s.doc.Keys(), s.copyKeys(unknown), keys.Move(s.mover())}
}

// jumpKey shows one of the messages, which a short list of files would hide.
func (s *Screen) jumpKey(key string, to kind) keys.Binding {
	name := strings.ToLower(string(to))
	target := item{kind: to}
	missing := keys.Unless(s.result.index(target) >= 0, "there is no "+name+" here")
	return keys.Binding{Keys: key, Help: "Show the " + name, Footer: name, Why: missing, Do: func() { s.read(target) }}
}

func (s *Screen) nextChange() {
	next := s.result.index(s.showing) + 1
	if next >= s.result.changed {
		next = 0
	}
	s.read(s.result.items[next])
}

func (s *Screen) read(it item) {
	s.show(it, 0)
	s.focus = onDocument
}

func (s *Screen) mover() keys.Mover {
	switch {
	case s.focus == onFiles:
		return &s.files
	case s.focus == onDocument:
		return s.doc
	case len(s.result.cell.Checks) == 0:
		return &s.notes
	}
	return &s.checks
}

func (s *Screen) setFocus(to focus) { s.focus, s.zoomed = (to+paneCount)%paneCount, false }

func (s *Screen) enter() {
	switch {
	case s.focus == onChecks:
		s.stepEvidence(1)
	case s.focus == onFiles && len(s.result.items) > 0:
		s.files.OnSelect()
		s.focus = onDocument
	}
}

func (s *Screen) run() {
	request := s.choice.Request(s.key.Scenario)
	request.WithoutSkill = s.key.Arm == recordings.WithoutSkill
	s.session.Start(request, func(recording *recordings.Recording) { s.recording, s.key.Trial = recording, 1 })
}

// live is the cell while it runs, or nil.
func (s *Screen) live() *session.Live { return s.session.Run.For(s.recording).Live[s.key] }

func (s *Screen) unfinished() bool {
	return s.session.Run.For(s.recording).Queued[s.key] || s.live() != nil
}

// check is the result under the cursor, or the zero value.
func (s *Screen) check() verify.Result { return pane.At(s.result.cell.Checks, s.checks.Index) }

// showEvidence goes to a piece of the selected check's evidence.
func (s *Screen) showEvidence(i int) {
	s.evidence = i
	evidence := pane.At(s.check().Evidence, i)
	target := item{Change: tree.Change{Path: evidence.Path}, turn: s.check().Turn}
	switch evidence.Path {
	case verify.InReply:
		target = item{kind: reply, turn: target.turn}
	case verify.InTranscript:
		target = item{kind: transcript}
	}
	if s.result.index(target) < 0 {
		var found bool
		if target, found = s.result.unchangedIn(target); !found {
			target = item{kind: elsewhere}
		}
	}
	s.show(target, evidence.Line)
}

func (s *Screen) stepEvidence(by int) {
	if n := len(s.check().Evidence); n > 0 {
		s.showEvidence((max(s.evidence+by, -1) + n) % n)
	}
}

// nextFailure finds the next check that failed, deviates or is unsure, or returns -1.
func (s *Screen) nextFailure() int {
	return pane.NextIndex(s.result.cell.Checks, s.checks.Index, func(check verify.Result) bool {
		return check.Status == verify.Fail || len(check.Deviations) > 0 || check.Unsure
	})
}

func (s *Screen) selectCheck(i int) {
	s.checks.Index = i
	s.setFocus(onChecks)
	s.showEvidence(0)
}

// checkLines is a check's title and, under the cursor, its doubt or ruling, its evidence and its deviations.
func (s *Screen) checkLines(c *pane.Canvas, i int, area pane.Rect) []string {
	check := s.result.cell.Checks[i]
	width := area.W - 2
	prefix, title := wording.Check(c.Theme, check)
	lines := typeset.Hang(prefix, title, width)
	if i != s.checks.Index {
		return lines
	}
	if remark := check.Remark(); remark != "" {
		lines = append(lines, typeset.Hang(c.Warn.Render("  ? "), c.Warn.Render(pane.Safe(remark)), width)...)
	}
	var deviations []string
	for _, deviation := range check.Deviations[:min(len(check.Deviations), 20)] {
		deviations = append(deviations, typeset.Hang(c.Warn.Render("  ≈ "), c.Warn.Render(pane.Safe(deviation)), width)...)
	}
	// The current piece comes first where the pane is too short for those before it.
	from := pane.Clamp(s.evidence, 0, len(check.Evidence))
	to := min(from+1, len(check.Evidence))
	const evidenceShown = 4
	fits := func(from, to int) bool {
		return to-from <= evidenceShown && len(lines)+len(s.evidenceLines(c, from, to, width))+len(deviations)+2 <= area.H
	}
	for from > 0 && fits(from-1, to) {
		from--
	}
	for to < len(check.Evidence) && fits(from, to+1) {
		to++
	}
	lines = append(lines, s.evidenceLines(c, from, to, width)...)
	if more := len(check.Evidence) - (to - from); more > 0 {
		lines = append(lines, c.Mutedf("    … %d more; ] goes to the next", more))
	}
	return append(lines, deviations...)
}

func (s *Screen) evidenceLines(c *pane.Canvas, from, to, width int) (lines []string) {
	for i, evidence := range s.check().Evidence[from:to] {
		prefix, style := c.Faint.Render("  · "), c.Muted
		if from+i == s.evidence {
			prefix, style = c.Warn.Render("  ▶ "), c.Strong.UnsetBold()
		}
		if evidence.Path != "" {
			evidence.Path = path.Base(evidence.Path)
			lines = append(lines, prefix+c.Key.UnsetBold().Render(pane.ClipStart(pane.Safe(evidence.Place()), width-4)))
			prefix = "    "
		}
		lines = append(lines, typeset.Hang(prefix, style.Render(pane.Safe(evidence.Text)), width)...)
	}
	return lines
}
