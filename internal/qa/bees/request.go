// Package bees files issues in one repository's .bees folder. Workers make
// requests, and a single locked writer applies them.
package bees

import (
	"fmt"
	"strings"
)

// Issue is a difference between a story and the app.
type Issue struct {
	// ID is empty until it is filed, and while its request waits in the queue.
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	ExternalRef string   `json:"external_ref"`
	Priority    int      `json:"priority"`
	Labels      []string `json:"labels"`
	Body        string   `json:"body"`
	State       State    `json:"state"`
}

// State says what a batch did with an issue.
type State string

// The states of an issue.
const (
	Filed       State = "filed"
	AlreadyOpen State = "already-open"
	Queued      State = "queued"
	Closed      State = "closed"
)

// Request files an issue or, if it has a reason, closes the open one with the same reference.
type Request struct {
	Issue  Issue  `json:"issue"`
	Reason string `json:"reason,omitempty"`
}

// Closes reports whether the request closes an issue.
func (r Request) Closes() bool { return r.Reason != "" }

// Block writes requests in the form that the bees manager agent reads.
func Block(root string, requests []Request) string {
	head := "BEES REQUESTS (cwd: " + root + "):"
	if len(requests) == 0 {
		return head + " none\n"
	}
	var out strings.Builder
	out.WriteString(head + "\n")
	for _, request := range requests {
		issue := request.Issue
		if request.Closes() {
			fmt.Fprintf(&out, "- close %s reason=%s\n", issue.ID, quote(request.Reason))
		} else {
			fmt.Fprintf(&out, "- new title=%s body=%s priority=P%d external-ref=%s labels=%s\n",
				quote(issue.Title), quote(issue.Body), issue.Priority, quote(issue.ExternalRef), quote(strings.Join(issue.Labels, ",")))
		}
	}
	return out.String()
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

// sameRef leaves out the repository's name, which differs from clone to clone.
func sameRef(a, b string) bool {
	_, a, _ = strings.Cut(a, "/")
	_, b, _ = strings.Cut(b, "/")
	return a != "" && a == b
}
