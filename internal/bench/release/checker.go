package release

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

// checker is what the check of a run and that of a candidate share.
type checker struct {
	Check
	bench     *bench.Bench
	required  []registry.Entry
	decisions decisions
	byID      map[string]*scenarios.Scenario
	// limits are those of the required runtimes, by name.
	limits map[string]bench.Limits
	// trials are those with the skill.
	trials map[recordings.Pair][]trial
	// counted are the graded trials that count towards the release.
	counted []trial
}

func newChecker(b *bench.Bench, run recordings.Run) (*checker, error) {
	runtimes, runtimesErr := requiredRuntimes(b)
	ids, scenariosErr := requiredScenarios(b)
	c := &checker{bench: b, required: runtimes, trials: map[recordings.Pair][]trial{}}
	c.Check = Check{
		Run: run, Scenarios: ids, Blockers: []Finding{}, KnownGaps: []Finding{}, Waivers: []Finding{},
		StandIns: []Finding{}, Settled: []Finding{}, Notes: []string{},
	}
	c.byID = map[string]*scenarios.Scenario{}
	for _, scenario := range b.Suite.All() {
		c.byID[scenario.ID] = scenario
	}
	c.limits = map[string]bench.Limits{}
	for _, runtime := range runtimes {
		c.Runtimes = append(c.Runtimes, runtime.Name)
		c.limits[runtime.Name] = bench.LimitsOf(runtime)
		if runtime.Source == agent.FromPerson {
			c.byHand = append(c.byHand, runtime.Name)
		}
	}
	return c, cmp.Or(runtimesErr, scenariosErr)
}

func (c *checker) add(t trial) {
	c.trials[t.Cell.Pair()] = append(c.trials[t.Cell.Pair()], t)
}

func (c *checker) block(finding Finding) { c.Blockers = append(c.Blockers, finding) }

func (c *checker) blockUnlessWaived(finding Finding, waiver recordings.Waiver, waived bool) {
	if !waived {
		c.block(finding)
		return
	}
	finding.Reason, finding.By = waiver.Reason, waiver.Signature.String()
	c.Waivers = append(c.Waivers, finding)
}

// judgePreflight is for a runtime with graded cells, which a manual one may have despite a failed preflight.
func (c *checker) judgePreflight(t trial) {
	if !slices.ContainsFunc(c.counted, func(counted trial) bool { return counted.Cell.Runtime == t.Cell.Runtime }) {
		return
	}
	switch t.Cell.Status {
	case recordings.Fail, recordings.Error:
		c.block(about(t, PreflightFailed, t.Cell.Detail))
	case recordings.KnownGap:
		c.KnownGaps = append(c.KnownGaps, failureOf(t))
	}
}

// judgeParity compares trials that have the same number. A waived failure covers the differences that it causes.
func (c *checker) judgeParity(trials []trial) {
	c.Compared = trials
	var cells, excused []recordings.Cell
	failureWaivers := map[string]recordings.Waiver{}
	for _, t := range trials {
		cell := t.Cell
		cells = append(cells, cell)
		if waiver, waived := c.decisions.waiverOf(cell); waived {
			cell.Shape = cell.Shape.Excusing(cell.Faults()...)
			failureWaivers[cell.Scenario] = waiver
		}
		excused = append(excused, cell)
	}
	c.Parity = score.OfCells(c.Run, nil, slices.Values(cells)).Parity
	remaining := score.OfCells(c.Run, nil, slices.Values(excused))
	for i, parity := range c.Parity {
		if !parity.Fails() {
			continue
		}
		waiver, waived := failureWaivers[parity.Scenario]
		if rest, _ := remaining.ParityOf(parity.Scenario); rest.Fails() {
			parity, c.Parity[i] = rest, rest
			waiver, waived = c.decisions.ParityWaiver(parity.Scenario, parity.Reasons())
		}
		text := fmt.Sprintf("runtimes differ (overlap %.2f)", parity.Score)
		details := slices.Concat(parity.Notes, parity.Reasons())
		c.blockUnlessWaived(Finding{Kind: Differs, Scenario: parity.Scenario, Text: text, Details: details}, waiver, waived)
	}
}

const staleText = "the scenario's prompt or start files have changed since it ran"

// noteOtherSettings only warns, since leaving such trials out would let an edit of the settings hide failures.
func (c *checker) noteOtherSettings(trials []trial, runtime registry.Entry) {
	today := runtime.Fingerprint()
	differs := func(t trial) bool { return t.Cell.Versions.Settings != "" && t.Cell.Versions.Settings != today }
	note := "Warning: some trials of " + runtime.Name + " were made with another command, script or settings than it has now."
	if slices.ContainsFunc(trials, differs) && !slices.Contains(c.Notes, note) {
		c.Notes = append(c.Notes, note)
	}
}

func (c *checker) noteVariants(ran []recordings.RuntimeInfo) {
	for _, runtime := range ran {
		const format = "%s varies %s, and does not count for it; to require it, list it under release.runtimes."
		note := fmt.Sprintf(format, runtime.Name, runtime.Base)
		if !slices.Contains(c.Runtimes, runtime.Name) && slices.Contains(c.Runtimes, runtime.Base) && !slices.Contains(c.Notes, note) {
			c.Notes = append(c.Notes, note)
		}
	}
}

// finish notes the warnings of some trials, and any video that stands for several, and gives the verdict.
func (c *checker) finish(trials []trial) Check {
	for _, t := range trials {
		for _, warning := range t.Cell.Warnings {
			c.Notes = append(c.Notes, fmt.Sprintf("%s: %s.", t.Cell.Key, warning))
		}
	}
	c.noteSharedVideos()
	if len(c.NotAsked) == len(c.Scenarios)*len(c.Runtimes) {
		c.block(Finding{Kind: NotRun, Text: "no required runtime can take any required scenario"})
	}
	c.Ready = len(c.Blockers) == 0
	return c.Check
}

func (c *checker) noteSharedVideos() {
	var videos []recordings.Video
	var cells [][]string
	for _, t := range c.counted {
		video := t.Cell.Video()
		if video == nil {
			continue
		}
		i := slices.IndexFunc(videos, video.Same)
		if i < 0 {
			i = len(videos)
			videos, cells = append(videos, *video), append(cells, nil)
		}
		cells[i] = append(cells[i], t.Cell.String())
	}
	for i, video := range videos {
		if len(cells[i]) > 1 {
			c.Notes = append(c.Notes, fmt.Sprintf("The same video, %s, was handed in for %s.", video.Name, strings.Join(cells[i], "; ")))
		}
	}
}

// requiredRuntimes are the configured ones, or else those on which HELIX is released.
func requiredRuntimes(b *bench.Bench) (entries []registry.Entry, err error) {
	names := b.Config.Release.Runtimes
	configured := len(names) > 0
	if !configured {
		names = registry.ForRelease()
	}
	for i, name := range names {
		entry, err := b.Runtimes.Get(name, false)
		switch {
		case err != nil && configured:
			return nil, b.Config.At(err, "release", "runtimes", strconv.Itoa(i))
		case err != nil:
			return nil, err
		case slices.Index(names, name) == i:
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// requiredScenarios gives the ids of the configured ones, or else of all.
func requiredScenarios(b *bench.Bench) (ids []string, err error) {
	names := b.Config.Release.Scenarios
	for i, name := range names {
		if _, err := b.Suite.Select([]string{name}); err != nil {
			return nil, b.Config.At(err, "release", "scenarios", strconv.Itoa(i))
		}
	}
	selected, err := b.Suite.Select(names)
	if err == nil && len(selected) == 0 {
		err = errors.New("a release needs a scenario beside the preflight")
		if len(names) > 0 {
			err = b.Config.At(err, "release", "scenarios")
		}
	}
	for _, scenario := range selected {
		ids = append(ids, scenario.ID)
	}
	return ids, err
}
