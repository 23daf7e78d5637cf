package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/score"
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
	Label       string                `json:"label,omitempty"`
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
	Triggers    []score.Triggering    `json:"triggers,omitempty"`
	Unsure      int                   `json:"unsure_cells,omitempty"`
	JudgeUsage  *outcome.Usage        `json:"judge_usage,omitempty"`
	Unaided     []score.Unaided       `json:"passes_without_skill,omitempty"`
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
		Unsure: card.Unsure, JudgeUsage: card.JudgeUsage, Unaided: card.Unaided(), Label: run.Label, Triggers: card.Triggers,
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
