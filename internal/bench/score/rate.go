package score

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// Counts says how many cells have each status.
type Counts map[recordings.Status]int

// bySeverity orders statuses from the least to the most in need of attention.
func bySeverity() []recordings.Status {
	return []recordings.Status{
		recordings.Pass, recordings.KnownGap, recordings.Skipped, recordings.Awaiting,
		recordings.Blocked, recordings.Error, recordings.Fail,
	}
}

// Severity ranks a cell by how much attention it needs. A sure failure ranks above an unsure one, and an unsure pass above a sure one.
func Severity(cell recordings.Cell) int {
	rank := 2 * slices.Index(bySeverity(), cell.Status)
	if cell.Unsure == (cell.Status == recordings.Pass) {
		rank++
	}
	return rank
}

// Total counts all cells.
func (c Counts) Total() (total int) {
	for _, count := range c {
		total += count
	}
	return total
}

func (c Counts) graded() int { return c[recordings.Pass] + c[recordings.Fail] + c[recordings.KnownGap] }

// String is "7 pass, 2 fail".
func (c Counts) String() string { return cmp.Or(strings.Join(c.parts(), ", "), "no cells") }

func (c Counts) parts(except ...recordings.Status) (parts []string) {
	for _, status := range bySeverity() {
		if c[status] > 0 && !slices.Contains(except, status) {
			parts = append(parts, fmt.Sprintf("%d %s", c[status], status))
		}
	}
	return parts
}

// Rate sums up the trials of one scenario in one column. A cell that could
// not be judged is in Counts, and in none of the figures.
type Rate struct {
	Scenario string `json:"scenario"`
	Column
	Counts Counts `json:"counts"`
	Graded int    `json:"graded"`
	Passed int    `json:"passed"`
	// PassRate, PassK and Interval are nil when no trial was graded.
	PassRate *float64 `json:"pass_rate"`
	// PassK is pass^k: the chance, at this rate, that as many trials as were graded all pass.
	PassK *float64 `json:"pass_k"`
	// Interval is the 95% Wilson interval of the pass rate.
	Interval *Interval `json:"wilson"`
	// Flaky marks a mix of passes and failures.
	Flaky      bool           `json:"flaky"`
	Usage      *outcome.Usage `json:"usage"`
	DurationMS int64          `json:"duration_ms"`
	// Standings counts the trials that are "unsure", "not seen", "ruled" or "judged".
	Standings map[string]int `json:"standings,omitempty"`
	// Worst is the first of the cells with the worst status. Of those, a sure failure or an unsure pass comes first.
	Worst recordings.Cell `json:"-"`
	// Criteria count each check's verdicts, in the scenario's order.
	Criteria []Criterion `json:"-"`

	costs      costSum
	surePasses int
	isTable    bool
}

// Interval is a range of rates.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Criterion counts one check's verdicts over the graded trials, less those that skipped it.
type Criterion struct {
	ID, Title string
	Advisory  bool
	Share
}

// Share is a number of passes out of a number of trials.
type Share struct {
	Passed int `json:"passed"`
	Of     int `json:"of"`
}

func (s Share) String() string { return fmt.Sprintf("%d/%d", s.Passed, s.Of) }

// Rate is the part that passed, or 0 of none.
func (s Share) Rate() float64 { return float64(s.Passed) / float64(max(1, s.Of)) }

func (r *Rate) add(cell recordings.Cell) {
	if r.Counts.Total() == 0 || Severity(cell) > Severity(r.Worst) {
		r.Worst = cell
	}
	if cell.Status == recordings.Pass && !cell.Unsure {
		r.surePasses++
	}
	if standing := cell.Standing(); standing != "" {
		if r.Standings == nil {
			r.Standings = map[string]int{}
		}
		r.Standings[standing]++
	}
	r.Counts[cell.Status]++
	r.Usage = outcome.Sum(r.Usage, cell.Spent())
	r.DurationMS += cell.DurationMS
	if cell.Status == recordings.Error {
		return
	}
	if cell.Status.Graded() {
		r.costs.add(cell)
	}
	for _, check := range cell.Checks {
		if check.Status == verify.Skip {
			continue
		}
		i := slices.IndexFunc(r.Criteria, func(c Criterion) bool { return c.ID == check.ID })
		if i < 0 {
			i = len(r.Criteria)
			r.Criteria = append(r.Criteria, Criterion{ID: check.ID, Title: check.Title, Advisory: check.Advisory})
		}
		r.Criteria[i].Of++
		if check.Status == verify.Pass {
			r.Criteria[i].Passed++
		}
	}
}

func (r *Rate) finish() {
	r.Graded, r.Passed = r.Counts.graded(), r.Counts[recordings.Pass]
	if r.Graded == 0 {
		return
	}
	r.Flaky = 0 < r.Passed && r.Passed < r.Graded
	n := float64(r.Graded)
	rate := float64(r.Passed) / n
	r.PassRate, r.PassK = &rate, new(math.Pow(rate, n))

	const z = 1.959964 // for Wilson's interval at 95%
	centre := rate + z*z/(2*n)
	spread := z * math.Sqrt(rate*(1-rate)/n+z*z/(4*n*n))
	round := func(x float64) float64 { return math.Abs(math.Round(x/(1+z*z/n)*1e4) / 1e4) }
	r.Interval = &Interval{Low: round(centre - spread), High: round(centre + spread)}
}

// Summary is the rate in a few words: a single cell's verdict, or "3/5 flaky, 1 error". A table's is "57/60 pass".
func (r *Rate) Summary() string {
	switch {
	case r.Counts.Total() == 1:
		return r.Worst.Verdict()
	case r.Graded == 0 && r.Standings[verify.NotSeen] == r.Counts.Total():
		return fmt.Sprintf("%d not seen", r.Counts.Total())
	case r.Graded == 0:
		return r.Counts.String()
	}
	share := Share{r.Passed, r.Graded}.String()
	if r.isTable {
		share += " pass"
	} else if r.Flaky {
		share += " flaky"
	}
	others := r.Counts.parts(recordings.Pass, recordings.Fail)
	for _, standing := range slices.Backward(slices.Sorted(maps.Keys(r.Standings))) {
		others = append(others, fmt.Sprintf("%d %s", r.Standings[standing], standing))
	}
	return strings.Join(append([]string{share}, others...), ", ")
}

// Statistics is "60% (23–88%), pass^5 8%", or "" when no trial was graded.
func (r *Rate) Statistics() string {
	if r.PassRate == nil {
		return ""
	}
	return fmt.Sprintf("%.0f%% (%.0f–%.0f%%), pass^%d %.0f%%",
		100**r.PassRate, 100*r.Interval.Low, 100*r.Interval.High, r.Graded, 100**r.PassK)
}
