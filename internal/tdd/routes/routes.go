// Package routes is the reviewer's side of the board, over HTTP.
package routes

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

const maxBody = disk.MiB

// Serve answers requests until ctx ends, and lets those under way finish.
func Serve(ctx context.Context, board *tdd.Board, listener net.Listener) error {
	server := &http.Server{Handler: Handler(board), ReadTimeout: 30 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		return server.Shutdown(grace)
	}
}

// call is a request that has the right key, board and size.
type call struct {
	*http.Request
	id       string
	reviewer tdd.Reviewer
	who      string
	body     struct {
		Reason string `json:"reason"`
		// Revision is that of the story which the person saw.
		Revision int `json:"revision"`
	}
}

// Handler returns the routes.
func Handler(board *tdd.Board) http.Handler {
	mux := http.NewServeMux()
	handle(mux, board, "GET", "/api/stories", func(c call) (listing tdd.Listing, err error) {
		var lane story.Lane
		if name := c.URL.Query().Get("lane"); name != "" {
			if lane, err = story.ParseLane(name); err != nil {
				return listing, err
			}
		}
		return board.List(c.Context(), lane)
	})
	handle(mux, board, "GET", "/api/stories/{id}", func(c call) (tdd.Card, error) {
		return board.Card(c.Context(), c.id)
	})
	handle(mux, board, "GET", "/api/stories/{id}/diff", func(c call) (tdd.Diff, error) {
		return board.Diff(c.Context(), c.id)
	})
	handle(mux, board, "POST", "/api/stories/{id}/approve-tests", func(c call) (story.Story, error) {
		return c.reviewer.Approve(c.Context(), c.id, c.body.Revision)
	})
	handle(mux, board, "POST", "/api/stories/{id}/reject-tests", func(c call) (story.Story, error) {
		return board.Reject(c.Context(), c.id, c.body.Revision, c.body.Reason, c.who)
	})
	handle(mux, board, "POST", "/api/stories/{id}/done", func(c call) (story.Story, error) {
		return c.reviewer.Finish(c.Context(), c.id, c.body.Revision)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		fail(w, failure{http.StatusNotFound, fmt.Sprintf("no route %q; begin with /api/stories", r.URL.Path)})
	})
	return mux
}

func handle[Out any](mux *http.ServeMux, board *tdd.Board, method, path string, answer func(call) (Out, error)) {
	mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Allow", method)
		c, err := admit(board, method, r)
		var out Out
		if err == nil {
			out, err = answer(c)
		}
		if err != nil {
			fail(w, err)
			return
		}
		reply(w, http.StatusOK, out)
	})
}

// admit checks the key first, so that a stranger learns nothing of the board.
func admit(board *tdd.Board, method string, r *http.Request) (c call, err error) {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	c = call{Request: r, id: r.PathValue("id"), who: "reviewer (key, from " + host + ")"}
	if c.reviewer, err = board.WithKey(r.Context(), r.Header.Get("x-api-key"), c.who); err != nil {
		return c, err
	}
	if slug := r.Header.Get("x-board-slug"); slug != "" && slug != tdd.Slug {
		return c, failure{http.StatusNotFound, fmt.Sprintf("unknown board %q; this one is %q", slug, tdd.Slug)}
	}
	if r.Method != method {
		return c, failure{http.StatusMethodNotAllowed, "this route takes " + method}
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBody+1))
	switch {
	case len(body) > maxBody:
		return c, failure{http.StatusRequestEntityTooLarge, (&disk.TooLargeError{Path: "the request's body", Limit: maxBody}).Error()}
	case err != nil || len(bytes.TrimSpace(body)) == 0:
		return c, err
	}
	// A misspelt "revision" must not pass for none.
	decoder := json.NewDecoder(bytes.NewBufferString(textfile.Decode(string(body))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&c.body); err != nil {
		return c, failure{http.StatusBadRequest, `the body must be empty, or JSON with "reason" or "revision": ` + err.Error()}
	}
	return c, nil
}

type failure struct {
	Status int    `json:"status"`
	Text   string `json:"error"`
}

func (f failure) Error() string { return f.Text }

func fail(w http.ResponseWriter, err error) {
	answer, ok := errors.AsType[failure](err)
	if !ok {
		answer = failure{http.StatusInternalServerError, err.Error()}
	}
	if refusal, ok := errors.AsType[*story.Refusal](err); ok {
		answer.Status = map[story.Fault]int{
			story.Invalid: http.StatusBadRequest, story.Unauthorized: http.StatusUnauthorized,
			story.Unknown: http.StatusNotFound, story.Conflict: http.StatusConflict,
		}[refusal.Fault]
	}
	if answer.Status == http.StatusUnauthorized {
		answer.Text += "; send it in the x-api-key header"
	}
	reply(w, answer.Status, answer)
}

func reply[Out any](w http.ResponseWriter, status int, out Out) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(out) // fails only if the client has gone
}
