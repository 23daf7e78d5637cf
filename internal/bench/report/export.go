package report

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/junit"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
)

// Schema is the version of all JSON that the commands print. Fields may be added within a version.
const Schema = 1

// runDocument is all of a run's JSON except its cells.
type runDocument struct {
	Schema      int                   `json:"schema"`
	Run         string                `json:"run"`
	Status      verdict.Verdict       `json:"status"`
	Strict      bool                  `json:"strict"`
	Created     time.Time             `json:"created"`
	Suite       recordings.SuiteInfo  `json:"suite"`
	Skill       *recordings.SkillInfo `json:"skill"`
	Plan        recordings.Plan       `json:"plan"`
	Shard       recordings.Shard      `json:"shard,omitzero"`
	Counts      score.Counts          `json:"counts"`
	Usage       *outcome.Usage        `json:"usage"`
	Rates       []*score.Rate         `json:"rates"`
	Parity      []score.Parity        `json:"parity"`
	GapsNotSeen []score.GapNotSeen    `json:"gaps_not_seen"`
	Preflight   []recordings.Cell     `json:"preflight"`
	recordings.Decisions
}

// WriteJSON writes the cells one at a time, so that memory does not grow with the run.
func (r Report) WriteJSON(w io.Writer) error {
	card, run := r.Card, r.Card.Run
	decisions, err := r.Recording.Decisions()
	if err != nil {
		return err
	}
	head, err := json.MarshalIndent(runDocument{
		Schema: Schema, Run: run.ID, Status: card.Verdict(), Strict: run.Plan.Strict, Created: run.Created,
		Suite: run.Suite, Skill: run.Skill, Plan: run.Plan, Shard: run.Shard, Counts: card.Counts, Usage: card.Usage,
		Rates: card.Rates, Parity: card.Parity, GapsNotSeen: card.GapsNotSeen(), Preflight: card.Preflight, Decisions: decisions,
	}, "", "  ")
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s,\n  \"cells\": [", strings.TrimSuffix(printable.JSON(string(head)), "\n}"))
	separator := ""
	for cell := range r.Recording.Cells() {
		data, err := json.MarshalIndent(cell, "    ", "  ")
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%s\n    %s", separator, printable.JSON(string(data)))
		separator = ","
	}
	_, err = fmt.Fprint(w, "\n  ]\n}\n")
	return err
}

// WriteJUnit writes a suite for each column, and one for parity.
func (r Report) WriteJUnit(w io.Writer) error {
	card := r.Card
	suites := make([]junit.Suite, len(card.Columns))
	for cell := range r.Recording.Cells() {
		column := score.ColumnOf(cell)
		if i := slices.Index(card.Columns, column); i >= 0 {
			suites[i].Name = column.Label()
			suites[i].Cases = append(suites[i].Cases, cellCase(card.Run, cell))
		}
	}
	preflights := card.FailedByHand()
	if len(suites) == 0 {
		preflights = card.Preflight
	}
	if len(suites) == 0 || len(preflights) > 0 {
		suite := junit.Suite{Name: "preflight"}
		for _, cell := range preflights {
			suite.Cases = append(suite.Cases, cellCase(card.Run, cell))
		}
		suites = append(suites, suite)
	}
	if len(card.Parity) > 0 {
		suite := junit.Suite{Name: "parity"}
		for _, parity := range card.Parity {
			c := junit.Case{Class: "parity", Name: scenarioLabel(card.Run, parity.Scenario)}
			if parity.Fails() {
				c.Failure = &junit.Problem{Message: parity.Summary(), Type: "parity", Text: strings.Join(parity.Reasons(), "\n")}
			}
			suite.Cases = append(suite.Cases, c)
		}
		suites = append(suites, suite)
	}
	return junit.Write(w, "helix-bench "+card.Run.ID, suites)
}

// cellCase reports whatever leaves a run incomplete as an error, so that no CI service shows it green.
func cellCase(run recordings.Run, cell recordings.Cell) junit.Case {
	c := junit.Case{Class: score.ColumnOf(cell).Label(), Name: scenarioLabel(run, cell.Scenario), Time: junit.Seconds(cell.Duration())}
	c.Warnings = strings.Join(cell.Warnings, "\n")
	if run.Plan.Trials > 1 {
		c.Name += fmt.Sprintf(", trial %d", cell.Trial)
	}
	problem := &junit.Problem{Message: cell.Verdict(), Type: string(cell.Status), Text: ansi.Strip(cellEntry(run, cell).text())}
	switch {
	case cell.Status == recordings.Pass:
	case cell.Status == recordings.KnownGap, cell.Status == recordings.Awaiting, cell.Arm == recordings.WithoutSkill:
		c.Skipped = problem
	case cell.Status == recordings.Fail:
		c.Failure = problem
	default:
		c.Error = problem
	}
	return c
}
