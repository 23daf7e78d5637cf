package recordings

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/verify"
)

// Rulings lie in the data folder, since they hold for every run, and judgements in the run that paid
// for them. Each is a numbered file that is named after the work that it is about.
const (
	rulingsDir    = "rulings"
	judgementsDir = "judgements"
)

// Subject is one check of one piece of work, and the cell in which it was looked at.
type Subject struct {
	Run string `json:"run"`
	Key
	Check string `json:"check"`
	Title string `json:"title"`
	// Content identifies the suite's name, the scenario, the start and end files, and the reply.
	Content string `json:"content"`
	// Events identifies the cell's transcript, and Cited is what the check cited of it.
	Events string   `json:"events"`
	Cited  []string `json:"cited,omitempty"`
}

// SubjectOf describes a check of a cell that has work.
func (r *Recording) SubjectOf(cell Cell, check verify.Result) Subject {
	return Subject{
		Run: r.ID, Key: cell.Key, Check: check.ID, Title: check.Title,
		Content: r.contentOf(cell), Events: string(cell.objects.Events), Cited: citedEvents(check),
	}
}

func (r *Recording) contentOf(cell Cell) string {
	o := cell.objects
	content := fmt.Appendf(nil, "%q %q %s %s %s%s", r.Suite.Name, cell.Scenario, o.Start, o.End, o.Reply, o.earlierContent())
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

func citedEvents(check verify.Result) (texts []string) {
	for _, evidence := range check.Evidence {
		if evidence.Path == verify.InTranscript {
			texts = append(texts, evidence.Text)
		}
	}
	return texts
}

// covers reports whether a status that was given for the subject holds for a check of the same content.
// Equal files may have come about by other tool calls. A suite may have changed, so a pass
// needs the same id and title, and a failure holds with either.
func (s Subject) covers(cell Cell, check verify.Result, status verify.Status) bool {
	sameCalls := s.Events == string(cell.objects.Events) || slices.Equal(s.Cited, citedEvents(check))
	if status == verify.Fail {
		return sameCalls && (s.Check == check.ID || s.Title == check.Title && !cell.hasCheck(s.Check))
	}
	return sameCalls && s.Check == check.ID && s.Title == check.Title
}

func (c Cell) hasCheck(id string) bool {
	return slices.ContainsFunc(c.Checks, func(check verify.Result) bool { return check.ID == id })
}

// Ruling is a person's decision on a check. It holds wherever the same work is graded.
type Ruling struct {
	Subject
	Status verify.Status `json:"status"`
	// Unsure is whether the check's own reading was a guess.
	Unsure bool `json:"unsure"`
	verify.Ruling
}

// Overrules reports whether the person and the check disagree.
func (r Ruling) Overrules() bool { return r.Status != r.GradedStatus }

func (r Ruling) complete() bool { return r.Check != "" && isDecision(r.Status) }

// Judgement is a judge's answer about a check.
type Judgement struct {
	Subject
	verify.Judgement `json:"judgement"`
	// Settings identifies how the judge was set up.
	Settings string `json:"settings"`
	// Refused, unless empty, says why the answer does not count.
	Refused string         `json:"refused,omitempty"`
	Usage   *outcome.Usage `json:"usage"`
}

func (j Judgement) complete() bool { return j.Check != "" && (j.Refused != "" || isDecision(j.Status)) }

func isDecision(status verify.Status) bool { return status == verify.Pass || status == verify.Fail }

// AddRuling stores a ruling after any others on the same work.
func (s *Store) AddRuling(ruling Ruling) error {
	return appendToSeries(s, filepath.Join(s.dir, rulingsDir), ruling.Content, ruling)
}

// AddJudgement stores a judgement after any others on the same work.
func (r *Recording) AddJudgement(judgement Judgement) error {
	return appendToSeries(r.store, filepath.Join(r.dir, judgementsDir), judgement.Content, judgement)
}

// EarlierJudgement finds an answer that counts, which a real judge with these settings gave about the same check in any run.
func (s *Store) EarlierJudgement(cell Cell, check verify.Result, content, settings string) (Judgement, bool) {
	ids, _ := s.IDs() // what cannot be read is asked again
	for _, id := range ids {
		judgements, _ := readSeries[Judgement](filepath.Join(s.runDir(id), judgementsDir), content)
		for _, judgement := range judgements {
			isReal := judgement.Refused == "" && !judgement.Rehearsed
			if isReal && judgement.Settings == settings && judgement.covers(cell, check, judgement.Status) {
				return judgement, true
			}
		}
	}
	return Judgement{}, false
}

// Rulings lists those that stand, oldest first. A later ruling on the same check of the same work replaces an earlier one.
func (s *Store) Rulings() ([]Ruling, error) {
	all, err := readAllSeries[Ruling](filepath.Join(s.dir, rulingsDir))
	standing := []Ruling{}
	for _, ruling := range all {
		standing = slices.DeleteFunc(standing, func(earlier Ruling) bool {
			return earlier.Content == ruling.Content && earlier.Check == ruling.Check && slices.Equal(earlier.Cited, ruling.Cited)
		})
		standing = append(standing, ruling)
	}
	slices.SortStableFunc(standing, func(a, b Ruling) int { return a.At.Compare(b.At) })
	return standing, err
}

// copySettlements adds another run's judgements and, from another store, the rulings that this store lacks or has older.
func (r *Recording) copySettlements(from *Recording) error {
	judgements, err := readAllSeries[Judgement](filepath.Join(from.dir, judgementsDir))
	for i := 0; i < len(judgements) && err == nil; i++ {
		err = r.AddJudgement(judgements[i])
	}
	if err != nil || from.store.dir == r.store.dir {
		return err
	}
	theirs, theirsErr := from.store.Rulings()
	ours, oursErr := r.store.Rulings()
	err = cmp.Or(theirsErr, oursErr)
	for _, ruling := range theirs {
		isReplaced := slices.ContainsFunc(ours, func(own Ruling) bool {
			return own.Content == ruling.Content && own.Check == ruling.Check && !own.At.Before(ruling.At)
		})
		if err == nil && !isReplaced {
			err = r.store.AddRuling(ruling)
		}
	}
	return err
}

// settled returns a cell as its judgements and rulings leave it. One that
// cannot be read makes the cell an error, since it may have failed a check.
func (r *Recording) settled(cell Cell) Cell {
	if !cell.HasWork() || cell.Status == Error {
		return cell
	}
	content := r.contentOf(cell)
	var judgements []Judgement
	rulings, err := readSeries[Ruling](filepath.Join(r.store.dir, rulingsDir), content)
	if err == nil && slices.ContainsFunc(cell.Checks, verify.Result.NeedsSettling) {
		judgements, err = readSeries[Judgement](filepath.Join(r.dir, judgementsDir), content)
	}
	if err == nil && len(rulings)+len(judgements) == 0 {
		return cell
	}
	graded := cell
	cell.graded = &graded
	if err != nil {
		cell.Status, cell.Cause, cell.readErr = Error, outcome.Crash, err
		cell.Detail = err.Error() + "; restore the file, or remove all whose names start alike and decide again"
		return cell
	}
	cell.Checks = slices.Clone(cell.Checks)
	for i := range cell.Checks {
		cell.applyJudgements(&cell.Checks[i], judgements)
		cell.applyRulings(&cell.Checks[i], rulings)
	}
	return r.WithChecks(cell, cell.Checks)
}

func (c *Cell) applyRulings(check *verify.Result, rulings []Ruling) {
	for _, ruling := range rulings {
		if ruling.covers(*c, *check, ruling.Status) {
			*check = check.Ruled(ruling.Status, ruling.Ruling)
		}
	}
}

// applyJudgements also counts what they used, and warns of a last answer that was refused.
func (c *Cell) applyJudgements(check *verify.Result, judgements []Judgement) {
	warning := ""
	for _, judgement := range judgements {
		if judgement.Key == c.Key && judgement.Check == check.ID {
			c.JudgeUsage = outcome.Sum(c.JudgeUsage, judgement.Usage)
		}
		switch {
		case !judgement.covers(*c, *check, judgement.Status):
		case judgement.Refused != "":
			warning = fmt.Sprintf("the answer of the judge %s on %s does not count: %s", judgement.Runtime, check.ID, judgement.Refused)
		default:
			*check = check.AsGraded().Judged(judgement.Judgement)
			warning = ""
		}
	}
	if warning != "" && check.NeedsSettling() {
		c.Warnings = append(slices.Clone(c.Warnings), warning)
	}
}

// AsGraded returns the cell as it is stored, without rulings and judgements.
func (c Cell) AsGraded() Cell {
	if c.graded != nil {
		return *c.graded
	}
	return c
}
