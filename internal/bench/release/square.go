package release

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench/derive"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
)

// sorted is the trials of one square, by what they count as. Each list is oldest first.
type sorted struct {
	pair    recordings.Pair
	runtime registry.Entry
	// accepted passed, or their failure is waived.
	accepted, failed, gaps, unfit, damaged []trial
	// graded holds all of those that have a verdict.
	graded []trial
	// lack says why there is no trial to go by, should there be none.
	lack Finding
}

func (c *candidateChecker) sort(scenario string, runtime registry.Entry) sorted {
	s := sorted{pair: recordings.Pair{Scenario: scenario, Runtime: runtime.Name}, runtime: runtime}
	s.lack = Finding{Kind: NotRun, Scenario: scenario, Runtime: runtime.Name, Text: "not run with this version"}
	trials := slices.Clone(c.trials[s.pair])
	slices.Reverse(trials)
	slices.SortStableFunc(trials, func(a, b trial) int { return a.Cell.Started.Compare(b.Cell.Started) })
	for _, t := range trials {
		finding, isUngraded := ungraded(t)
		_, waived := c.decisions.waiverOf(t.Cell)
		switch why := otherRuntime(t, runtime); {
		case why != "":
			s.lack.Text = why
		case t.Cell.ReadError() != nil:
			s.damaged = append(s.damaged, t)
		case isUngraded:
			s.lack = finding
		case !derive.HasTodaysInputs(c.bench, t):
			s.lack = about(t, Stale, staleText)
		default:
			s.graded = append(s.graded, t)
			s.place(t, waived, len(c.unmet(t.Cell)) > 0)
		}
	}
	if len(s.unfit) > 0 {
		s.lack = c.unfit(s.unfit[len(s.unfit)-1])
	}
	return s
}

func (s *sorted) place(t trial, waived, isUnfit bool) {
	switch {
	case t.Cell.Status == recordings.KnownGap:
		s.gaps = append(s.gaps, t)
	case t.Cell.Status == recordings.Fail && !waived:
		s.failed = append(s.failed, t)
	case isUnfit:
		s.unfit = append(s.unfit, t)
	default:
		s.accepted = append(s.accepted, t)
	}
}

func (s sorted) of() int { return len(s.accepted) + len(s.failed) }

func (c *candidateChecker) reaches(passed, of int) bool {
	const slack = 1e-9
	return of > 0 && float64(passed)/float64(of) >= c.minRate-slack
}

// judgeScenario looks at a scenario on each runtime, and returns the squares from which a sample may come.
func (c *candidateChecker) judgeScenario(scenario string) (readable []sorted) {
	passes := func(runtime registry.Entry) bool {
		s := c.sort(scenario, runtime)
		return c.reaches(len(s.accepted), s.of())
	}
	for _, runtime := range c.required {
		s := c.sort(scenario, runtime)
		c.addSquare(s)
		if !c.asks(scenario, runtime) {
			continue
		}
		if !c.reaches(len(s.accepted), s.of()) {
			if byHand, found := c.standIn(scenario, runtime, passes); found {
				c.judgeStandIn(s, byHand)
				continue
			}
		}
		c.judgeSquare(s)
		onlyGaps := len(s.gaps) > 0 && s.of() == 0
		if runtime.Source != agent.FromPerson && !onlyGaps {
			readable = append(readable, s)
		}
	}
	return readable
}

func (c *candidateChecker) addSquare(s sorted) {
	isAccepted := func(t trial) bool {
		signoff, signed := c.decisions.signoffOf(t.Cell)
		return signed && signoff.Accepted
	}
	read := slices.ContainsFunc(s.accepted, isAccepted)
	c.squares = append(c.squares, Square{Pair: s.pair, Passed: len(s.accepted), Of: s.of(), Read: read, Trials: s.graded})
}

// judgeStandIn holds a stand-in to the same requirements as any cell. A rejection of what it replaces still blocks.
func (c *candidateChecker) judgeStandIn(replaced sorted, byHand registry.Entry) {
	if !c.isJudged(replaced.pair.Scenario, byHand.Name) {
		c.judgeSquare(c.sort(replaced.pair.Scenario, byHand))
	}
	for _, t := range replaced.graded {
		c.judgeSignoff(t, false)
	}
}

func (c *candidateChecker) judgeSquare(s sorted) {
	c.counted = append(c.counted, s.graded...)
	c.noteOtherSettings(s.graded, s.runtime)
	for _, t := range s.damaged {
		c.block(about(t, Unjudged, "it may have failed, and cannot be read; restore it, or use run --resume: "+t.Cell.Detail))
	}
	for _, t := range s.accepted {
		if waiver, waived := c.decisions.waiverOf(t.Cell); waived {
			c.blockUnlessWaived(failureOf(t), waiver, true)
		}
		c.judgeDoubt(t, true)
		c.judgeSignoff(t, c.signsAll || t.Cell.Source == agent.FromPerson)
		c.judgeVideo(t)
		c.judgeWork(t)
	}
	for _, t := range slices.Concat(s.failed, s.gaps, s.unfit) {
		if !t.Cell.Replaced() {
			c.judgeDoubt(t, false)
			c.judgeSignoff(t, false)
		}
	}
	if len(s.gaps) > 0 {
		newest := s.gaps[len(s.gaps)-1]
		c.KnownGaps = append(c.KnownGaps, failureOf(newest))
		c.judgeVideo(newest)
	}
	if len(s.accepted) > 0 {
		c.typical = append(c.typical, mostTypical(s.accepted))
	}
	switch {
	case s.of() > 0:
		c.judgeRate(s)
	case len(s.gaps) == 0:
		c.block(s.lack)
		if s.runtime.Source != agent.FromPerson {
			c.missing = append(c.missing, s.pair)
		}
	}
}

// judgeRate blocks where the rate is too low even if every unsure failure turns out a pass. Until then, those block by themselves.
func (c *candidateChecker) judgeRate(s sorted) {
	sure := slices.DeleteFunc(slices.Clone(s.failed), func(t trial) bool { return isUnsureFailure(t.Cell) && !t.Cell.Replaced() })
	if c.reaches(s.of()-len(sure), s.of()) {
		return
	}
	finding := failureOf(sure[len(sure)-1])
	finding.Text = fmt.Sprintf("passes %d of %s, and %.0f%% must pass", len(s.accepted), figure.Count(s.of(), "trial"), 100*c.minRate)
	c.block(finding)
}

// mostTypical is the oldest of the trials with the commonest facts. As trial 1, it meets the other runtimes' in parity.
func mostTypical(trials []trial) trial {
	factsOf := func(t trial) string { return strings.Join(t.Cell.Side().Shape.Must, "\n") }
	counts := map[string]int{}
	for _, t := range trials {
		counts[factsOf(t)]++
	}
	typical := slices.MaxFunc(trials, func(a, b trial) int { return counts[factsOf(a)] - counts[factsOf(b)] })
	typical.Cell.Trial = 1
	return typical
}
