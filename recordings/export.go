package recordings

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

// Origin says whose work a cell is, and how its run judged it.
type Origin struct {
	Scenario string       `json:"scenario"`
	Runtime  string       `json:"runtime"`
	Source   agent.Source `json:"source"`
	Arm      Arm          `json:"arm"`
	Model    string       `json:"model,omitempty"`
	// Skill names the version that the run had, or is empty.
	Skill string `json:"skill,omitempty"`
	// Run is empty for an answer that was taken from the suite.
	Run    string `json:"run,omitempty"`
	Strict bool   `json:"strict,omitempty"`
	// Grading is nil for an answer from the suite, and in older files. Whoever replays those grades them.
	Grading *Grading `json:"grading,omitempty"`
}

// Export is one cell as a file that needs no store, for a tape to replay. It holds no transcript.
type Export struct {
	Origin
	Work
}

// Grading is what a cell's checks found, when they could see all of its work.
type Grading struct {
	Status Status `json:"status"`
	// Verdict is the status with all that qualifies it, such as "pass (unsure)".
	Verdict string         `json:"verdict"`
	Checks  verify.Results `json:"checks"`
}

// Grading returns the cell's verdict, with a copy of its checks.
func (c Cell) Grading() *Grading {
	return &Grading{Status: c.Status, Verdict: c.Verdict(), Checks: slices.Clone(c.Checks)}
}

type exportFile struct {
	Format int `json:"format"`
	Origin
	Prompt        string          `json:"prompt"`
	Reply         string          `json:"reply"`
	Events        []outcome.Event `json:"events,omitempty"`
	ReportsTools  bool            `json:"reports_tools,omitempty"`
	ReportsSkills bool            `json:"reports_skills,omitempty"`
	Start         []exportedFile  `json:"start"`
	exportedChanges
	Earlier []exportedTurn `json:"earlier,omitempty"`
}

// exportedChanges lead from the start tree to the end of a turn.
type exportedChanges struct {
	Written []exportedFile `json:"written"`
	Deleted []exportedFile `json:"deleted,omitempty"`
}

type exportedTurn struct {
	Reply string `json:"reply"`
	exportedChanges
}

// exportedFile has a raw form of its path and content, for bytes that are not UTF-8.
type exportedFile struct {
	Path    string    `json:"path"`
	RawPath []byte    `json:"raw_path,omitempty"`
	Kind    tree.Kind `json:"kind,omitempty"`
	Text    string    `json:"text,omitempty"`
	Raw     []byte    `json:"raw,omitempty"`
}

// Export takes a cell that was graded out of its run.
func (r *Recording) Export(cell Cell) (Export, error) {
	if !cell.Status.Graded() {
		return Export{}, fmt.Errorf("%s in run %s has no finished turn to replay: it is %s", cell.Key, r.ID, cell.Verdict())
	}
	work, err := r.store.WorkWithoutTranscript(cell)
	work.Commands = nil
	origin := Origin{
		Scenario: cell.Scenario, Runtime: cell.Runtime, Source: cell.Source, Arm: cell.Arm,
		Model: cell.Versions.Model, Run: r.ID, Strict: r.Plan.Strict, Grading: cell.Grading(),
	}
	switch {
	case cell.Arm == WithoutSkill:
	case cell.Submission == nil && r.Skill != nil:
		origin.Skill = r.Skill.String()
	case cell.Submission != nil && cell.Submission.Skill != nil:
		origin.Skill = cell.Submission.Skill.String()
	}
	return Export{Origin: origin, Work: work}, err
}

// JSON is the export as its file holds it. Equal exports give equal text.
func (e Export) JSON() (string, error) {
	file := exportFile{
		Format: Format, Origin: e.Origin, Prompt: e.Prompt, Reply: e.Reply, Events: e.Events, ReportsTools: e.ReportsTools,
		ReportsSkills: e.ReportsSkills, Start: []exportedFile{}, exportedChanges: exportChanges(e.Start, e.End),
	}
	for _, start := range e.Start.Files() {
		file.Start = append(file.Start, exported(start))
	}
	for _, turn := range e.Earlier {
		file.Earlier = append(file.Earlier, exportedTurn{turn.Reply, exportChanges(e.Start, turn.End)})
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(file)
	return text.String(), err
}

func exportChanges(start, end tree.Tree) exportedChanges {
	changes := exportedChanges{Written: []exportedFile{}}
	for _, change := range tree.Diff(start, end) {
		if change.Op == tree.Deleted {
			changes.Deleted = append(changes.Deleted, exported(tree.File{Path: change.Path}))
		} else {
			changes.Written = append(changes.Written, exported(change.After))
		}
	}
	return changes
}

func (c exportedChanges) apply(start tree.Tree) (tree.Tree, error) {
	written, writtenErr := imported(c.Written)
	deleted, deletedErr := imported(c.Deleted)
	return start.Changed(tree.Diff(deleted, tree.Tree{})).With(written.Files()...), cmp.Or(writtenErr, deletedErr)
}

func exported(file tree.File) exportedFile {
	out := exportedFile{Path: file.Path, Kind: file.Kind, Text: file.Data}
	if !utf8.ValidString(file.Path) {
		out.RawPath = []byte(file.Path)
	}
	if !utf8.ValidString(file.Data) {
		out.Text, out.Raw = "", []byte(file.Data)
	}
	return out
}

// ReadExport reads a file that holds an export's JSON.
func ReadExport(path string) (Export, error) {
	file, err := readJSON[exportFile](path)
	if err != nil {
		return Export{}, err
	}
	if file.Scenario == "" || file.Runtime == "" || file.Start == nil {
		return Export{}, fmt.Errorf("%s: not a recording that was written for a tape", path)
	}
	start, startErr := imported(file.Start)
	end, endErr := file.apply(start)
	err = cmp.Or(startErr, endErr)
	work := Work{
		Prompt: file.Prompt, Start: start, End: end,
		Reply: file.Reply, Events: file.Events, ReportsTools: file.ReportsTools, ReportsSkills: file.ReportsSkills,
	}
	for _, turn := range file.Earlier {
		end, endErr := turn.apply(start)
		work.Earlier = append(work.Earlier, outcome.TurnEnd{End: end, Reply: turn.Reply})
		err = cmp.Or(err, endErr)
	}
	if err != nil {
		return Export{}, fmt.Errorf("%s: damaged: %w", path, err)
	}
	return Export{Origin: file.Origin, Work: work}, nil
}

func imported(entries []exportedFile) (tree.Tree, error) {
	files := make([]tree.File, len(entries))
	for i, entry := range entries {
		name := cmp.Or(string(entry.RawPath), entry.Path)
		if !filepath.IsLocal(name) || slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git") {
			return tree.Tree{}, fmt.Errorf("%q is not a path within a workspace", name)
		}
		files[i] = tree.File{Path: name, Kind: cmp.Or(entry.Kind, tree.Regular), Data: cmp.Or(string(entry.Raw), entry.Text)}
	}
	return tree.New(files...), nil
}
