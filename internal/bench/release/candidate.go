package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/derive"
	"github.com/helix-bench/helix-bench/internal/bench/history"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/recordings"
)

// defaultPassRate lets two of three trials do.
const defaultPassRate = 0.66

// The values of release.signoffs.
const (
	signSample = "sample"
	signAll    = "all"
)

// Candidate is the check of one version of the skill, from all its runs.
type Candidate struct {
	Check
	// Runs hold its trials, and are newest first.
	Runs        []string `json:"runs"`
	MinPassRate float64  `json:"min_pass_rate"`
	// Squares has one for each required scenario and runtime.
	Squares []Square `json:"grid"`
	// Missing is what a program has yet to run.
	Missing []recordings.Pair `json:"missing"`

	recordings []*recordings.Recording
}

// Square is the trials of one scenario on one runtime.
type Square struct {
	recordings.Pair
	// Passed includes the failures that are waived. Known gaps, and passes that do not count, are in neither number.
	Passed int `json:"passed"`
	Of     int `json:"of"`
	// Read is whether a person has accepted one of them.
	Read bool `json:"read"`
	// Trials are the graded ones that had today's inputs, oldest first. Their recordings apply today's checks.
	Trials []recordings.Entry `json:"-"`
}

// Square finds one, or returns the zero value.
func (c Candidate) Square(pair recordings.Pair) Square {
	if i := slices.IndexFunc(c.Squares, func(s Square) bool { return s.Pair == pair }); i >= 0 {
		return c.Squares[i]
	}
	return Square{Pair: pair}
}

// Newest is the id of the candidate's newest run, or "".
func (c Candidate) Newest() string {
	if len(c.Runs) == 0 {
		return ""
	}
	return c.Runs[0]
}

// Recording returns one of the candidate's runs, as today's checks read it, or nil.
func (c Candidate) Recording(id string) *recordings.Recording {
	if i := slices.Index(c.Runs, id); i >= 0 {
		return c.recordings[i]
	}
	return nil
}

// candidateChecker holds the trials of a version to a pass rate, and a sample of them to a sign-off.
type candidateChecker struct {
	*checker
	minRate  float64
	signsAll bool
	squares  []Square
	missing  []recordings.Pair
	// typical has the trial that stands for each square in parity.
	typical []trial
}

// CandidateOf checks a version of the skill against the bench's configuration. It writes nothing.
func CandidateOf(ctx context.Context, b *bench.Bench, version recordings.SkillInfo) (Candidate, error) {
	base, err := newChecker(b, recordings.Run{Suite: b.SuiteInfo(), Skill: &version, Plan: recordings.Plan{Trials: 1}})
	c := &candidateChecker{checker: base, missing: []recordings.Pair{}}
	if err = cmp.Or(err, c.readSettings()); err != nil {
		return Candidate{}, err
	}
	result := Candidate{Runs: []string{}, MinPassRate: c.minRate}
	filter := history.Filter{Suite: b.Suite.Name, Skill: version.Hash}
	var all []*recordings.Recording
	today := func(run *recordings.Recording) *recordings.Recording {
		all = append(all, run)
		return derive.Today(ctx, b, run)
	}
	for t := range history.Cells(b.Store, filter, today) {
		c.add(t)
		if !slices.Contains(result.Runs, t.Recording.ID) {
			result.Runs, result.recordings = append(result.Runs, t.Recording.ID), append(result.recordings, t.Recording)
			c.noteVariants(t.Recording.Plan.Runtimes)
		}
	}
	// A run whose trials have newer copies may still hold the only record of a decision.
	all = slices.DeleteFunc(all, func(run *recordings.Recording) bool {
		return !slices.Contains(result.Runs, run.ID) && run.Skill != nil && run.Skill.Hash != version.Hash
	})
	if err := cmp.Or(c.poolDecisions(all), c.judgeUnreadableRuns(), ctx.Err()); err != nil {
		return Candidate{}, err
	}
	for i, row := range c.Rows() {
		var readable []sorted
		for _, info := range row.Scenarios() {
			readable = append(readable, c.judgeScenario(info.ID)...)
		}
		c.judgeSample(i, readable)
	}
	c.judgeNewestPreflights(all)
	c.noteUnfinished(all)
	c.judgeParity(c.typical)
	result.Check, result.Squares, result.Missing = c.finish(c.counted), c.squares, c.missing
	return result, nil
}

func (c *candidateChecker) readSettings() error {
	settings := c.bench.Config.Release
	c.minRate = *cmp.Or(settings.MinPassRate, new(defaultPassRate))
	c.signsAll = settings.Signoffs == signAll
	isShare := c.minRate > 0 && c.minRate <= 1
	if !isShare {
		return c.bench.Config.At(errors.New("min_pass_rate must be above 0 and at most 1, such as 0.66"), "release", "min_pass_rate")
	}
	if known := []string{signSample, signAll}; settings.Signoffs != "" && !slices.Contains(known, settings.Signoffs) {
		return c.bench.Config.At(suggest.Unknown("way of signing off", settings.Signoffs, known), "release", "signoffs")
	}
	return nil
}

// poolDecisions takes runs that are newest first, and puts their decisions in the order in which they were made.
func (c *candidateChecker) poolDecisions(runs []*recordings.Recording) error {
	pool := &c.decisions
	pool.pooled = true
	for _, run := range slices.Backward(runs) {
		decided, err := run.Decisions()
		if err != nil {
			return err
		}
		pool.Signoffs = append(pool.Signoffs, decided.Signoffs...)
		for _, waiver := range decided.Waivers {
			waiver.Trial = 0
			pool.Waivers = append(pool.Waivers, waiver)
		}
	}
	slices.SortStableFunc(pool.Signoffs, func(a, b recordings.Signoff) int { return a.At.Compare(b.At) })
	return nil
}

// noteUnfinished names the runs that planned more than they hold. A lost file cannot be told from a cell that never ran.
func (c *candidateChecker) noteUnfinished(runs []*recordings.Recording) {
	for _, run := range runs {
		if run.Skill == nil || run.Regrades != "" {
			continue
		}
		lacking := 0
		for key := range run.Keys() {
			if !run.HasFile(key) {
				lacking++
			}
		}
		if lacking > 0 {
			const note = "Run %s lacks %s that it planned: it is still going, was stopped, or has lost their files."
			c.Notes = append(c.Notes, fmt.Sprintf(note, run.ID, figure.Count(lacking, "cell")))
		}
		isMerged := slices.ContainsFunc(runs, func(other *recordings.Recording) bool { return slices.Contains(other.Merges, run.ID) })
		if run.Shard.Of > 1 && !isMerged {
			const note = "Run %s is shard %s. The trials of shards in other data folders count only once they are merged."
			c.Notes = append(c.Notes, fmt.Sprintf(note, run.ID, run.Shard))
		}
	}
}

// judgeUnreadableRuns blocks on each run that cannot be opened, since it may hold this version's failures.
func (c *candidateChecker) judgeUnreadableRuns() error {
	ids, err := c.bench.Store.IDs()
	for _, id := range ids {
		if _, err := c.bench.Store.Open(id); err != nil {
			c.block(Finding{Kind: Unjudged, Run: id, Text: err.Error() + "; restore the run, or delete its folder"})
		}
	}
	return err
}

// judgeNewestPreflights looks at the newest that a person handed in. A program's failed preflight only blocks the cells of its own run.
func (c *candidateChecker) judgeNewestPreflights(runs []*recordings.Recording) {
	var seen []string
	for _, run := range runs {
		for _, cell := range run.Preflight() {
			if cell.Submission != nil && cell.Versions.Skill == c.Run.Skill.Hash && !slices.Contains(seen, cell.Runtime) {
				seen = append(seen, cell.Runtime)
				c.judgePreflight(trial{Recording: run, Cell: cell})
			}
		}
	}
}
