// Package story is what the board holds, and the stages that it goes through.
// It does no I/O. The JSON names here are both stored and published, so none
// may change without a migration.
package story

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Story is one card of the board.
type Story struct {
	ID string `json:"id"`
	// Revision grows with every change, so that a person can say which one they saw. What the board only notes is no change.
	Revision int `json:"revision"`
	Draft
	Lane   Lane     `json:"lane"`
	Stage  Stage    `json:"workflow_stage"`
	State  string   `json:"state"`
	Branch Optional `json:"branch_name"`
	Fork   Fork     `json:"fork,omitzero"`

	Plan Optional `json:"test_plan"`
	// Tests are the proposed files, and TestPaths their paths.
	Tests     List[Test]   `json:"test_files"`
	TestPaths List[string] `json:"test_file_paths"`
	// TestRuns are the board's own runs of proposed tests, the latest last.
	TestRuns List[TestRun] `json:"test_runs"`
	// EarlySource lists all the source that was ever seen changed while tests waited for approval.
	EarlySource List[string] `json:"source_changed_before_approval"`
	// Approval covers Tests against the current criteria. It is nil if there is none, or it was withdrawn.
	Approval *Event `json:"approval"`
	// Terms are the settings that Approval was given under.
	Terms Terms `json:"approved_under,omitzero"`
	// Feedback is why the story was last sent back, until the agent answers it.
	Feedback Optional `json:"feedback"`

	// Commits are the story's own, oldest first. The last is the one submitted for review.
	Commits List[string] `json:"commit_hashes"`
	Notes   Optional     `json:"implementation_notes"`

	Log List[Event] `json:"log"`
}

// Terms hold for as long as an approval does, since the agent may then be able to edit the settings.
type Terms struct {
	RunTests bool   `json:"run_tests"`
	Require  string `json:"require,omitempty"`
}

// Draft is the part of a story that a person writes.
type Draft struct {
	Title    string `json:"title"`
	Epic     string `json:"epic"`
	Context  string `json:"context"`
	Criteria string `json:"acceptance_criteria"`
	// Source is where it was imported from, if it was.
	Source Source `json:"source,omitzero"`
}

// Source is an imported story's place in a file.
type Source struct {
	// Path is relative to the repository, where it lies in one.
	Path string `json:"path"`
	// Part names one story of a file that holds several.
	Part string `json:"part,omitempty"`
	// QA marks a file whose scenarios can be run.
	QA bool `json:"qa,omitempty"`
}

// Fork is where a story's branch began.
type Fork struct {
	Repository string `json:"repository"`
	// Parent is the branch that was checked out then, if any was.
	Parent string `json:"parent,omitempty"`
	// Trunk is the branch that the main worktree's work belonged to then, if that is not Parent.
	Trunk  string `json:"trunk,omitempty"`
	Commit string `json:"commit"`
	// Merged are commits of other lines of history that the submitted commit holds beside Commit.
	Merged []string `json:"merged,omitempty"`
}

// Test is one proposed file, as it was proposed.
type Test struct {
	Path string `json:"path"`
	// Digest is the SHA-256 of its content, with CRLF read as LF in text.
	Digest string `json:"sha256"`
	// Blob is git's id for it, after the repository's filters.
	Blob string `json:"blob"`
	// Kind tells whether it is executable, and BlobKind whether a commit must say so. An empty one allows
	// either: the first release stored neither, and BlobKind is empty where git ignores the bit.
	Kind     tree.Kind `json:"kind,omitempty"`
	BlobKind tree.Kind `json:"blob_kind,omitempty"`
}

// Event is one line of a story's log.
type Event struct {
	Action Action    `json:"action"`
	Who    string    `json:"who"`
	When   time.Time `json:"when"`
	// From and To are stages or, outside the stages, lanes.
	From string `json:"from,omitempty"`
	To   string `json:"to"`
	Note string `json:"note,omitempty"`
}

// LogText returns the log with one event a line, in local time.
func (s *Story) LogText() string {
	var text strings.Builder
	for _, e := range s.Log {
		fmt.Fprintf(&text, "%s  %s → %s, by %s", e.When.Local().Format(time.DateTime), e.Action, e.To, e.Who)
		if e.Note != "" {
			text.WriteString(": " + printable.Clip(e.Note, 200))
		}
		text.WriteString("\n")
	}
	return text.String()
}

// Note logs something that the board saw, unless the log has it already. The revision stays as it is.
func (s *Story) Note(action Action, who, note string) {
	if !slices.ContainsFunc(s.Log, func(e Event) bool { return e.Action == action && e.Note == note }) {
		s.Log = append(s.Log, Event{Action: action, Who: who, When: Now(), From: s.Place(), To: s.Place(), Note: note})
	}
}

// Last returns the latest event with one of the actions, or else the zero Event.
func (s *Story) Last(actions ...Action) Event {
	for _, event := range slices.Backward(s.Log) {
		if slices.Contains(actions, event.Action) {
			return event
		}
	}
	return Event{}
}

// Now is the time as it is stored.
func Now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// Submitted returns the commit last submitted for review, or "".
func (s *Story) Submitted() string {
	if len(s.Commits) == 0 {
		return ""
	}
	return s.Commits[len(s.Commits)-1]
}

// Lane is a column of the board.
type Lane string

// The lanes.
const (
	Icebox  Lane = "Icebox"
	Backlog Lane = "Backlog"
	Current Lane = "Current"
	Done    Lane = "Done"
)

// Lanes returns the lanes from left to right.
func Lanes() []Lane { return []Lane{Icebox, Backlog, Current, Done} }

// Index is the lane's position in Lanes.
func (l Lane) Index() int { return slices.Index(Lanes(), l) }

// ParseLane reads a lane's name in any case.
func ParseLane(name string) (Lane, error) {
	var names []string
	for _, lane := range Lanes() {
		if strings.EqualFold(strings.TrimSpace(name), string(lane)) {
			return lane, nil
		}
		names = append(names, string(lane))
	}
	return "", Refuse(Invalid, "%s", suggest.Unknown("lane", name, names))
}

// Optional is text that is null in JSON when it is empty.
type Optional string

// MarshalJSON implements json.Marshaler.
func (o Optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(o))
}

// List is a slice that is never null in JSON.
type List[T any] []T

// MarshalJSON implements json.Marshaler.
func (l List[T]) MarshalJSON() ([]byte, error) { return json.Marshal(append([]T{}, l...)) }
