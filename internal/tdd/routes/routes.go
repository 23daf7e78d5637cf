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
	"strconv"
	"strings"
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

// call is a request that has the right key, board, method and size.
type call struct {
	id, lane, who string
	reviewer      tdd.Reviewer
	reason        string
	// seen is the revision of the story which the person saw, if they gave one.
	seen *int
}

// Handler returns the routes.
func Handler(board *tdd.Board) http.Handler {
	mux := http.NewServeMux()
	handle(mux, board, "GET", "", func(ctx context.Context, c call) (tdd.Listing, error) { return board.List(ctx, c.lane) })
	handle(mux, board, "GET", "/{id}", func(ctx context.Context, c call) (tdd.Card, error) { return board.Card(ctx, c.id) })
	handle(mux, board, "GET", "/{id}/diff", func(ctx context.Context, c call) (tdd.Diff, error) { return board.Diff(ctx, c.id) })
	handle(mux, board, "POST", "/{id}/approve-tests", func(ctx context.Context, c call) (story.Story, error) {
		return c.reviewer.Accept(ctx, c.id, story.Approve, c.seen)
	})
	handle(mux, board, "POST", "/{id}/reject-tests", func(ctx context.Context, c call) (story.Story, error) {
		return board.Reject(ctx, c.id, c.seen, c.reason, c.who)
	})
	handle(mux, board, "POST", "/{id}/done", func(ctx context.Context, c call) (story.Story, error) {
		return c.reviewer.Accept(ctx, c.id, story.Finish, c.seen)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		fail(w, failure{http.StatusNotFound, fmt.Sprintf("no route %q; begin with /api/stories", r.URL.Path)})
	})
	return mux
}

// handle adds a route below /api/stories.
func handle[Out any](mux *http.ServeMux, board *tdd.Board, method, path string, answer func(context.Context, call) (Out, error)) {
	mux.HandleFunc("/api/stories"+path, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Allow", method)
		c, err := readCall(board, method, r)
		var out Out
		if err == nil {
			out, err = answer(r.Context(), c)
		}
		if err != nil {
			fail(w, err)
			return
		}
		reply(w, http.StatusOK, out)
	})
}

// readCall checks the key first, so that a caller without it learns nothing about the board.
func readCall(board *tdd.Board, method string, r *http.Request) (c call, err error) {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	c = call{id: r.PathValue("id"), lane: r.URL.Query().Get("lane"), who: "reviewer (key, from " + host + ")"}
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
	case textfile.Undecodable(string(body)) > 0:
		return c, failure{http.StatusBadRequest, "the request's body: " + textfile.OtherEncoding}
	}
	if c.reason, c.seen, err = parseBody(textfile.Decode(string(body))); err != nil {
		return c, failure{http.StatusBadRequest, `the body must be empty, or JSON with "reason" or "revision": ` + err.Error()}
	}
	return c, nil
}

// parseBody is strict, since a revision that is misspelt, null or out of place must not count as a missing one.
func parseBody(text string) (reason string, seen *int, err error) {
	var body struct {
		Reason   string          `json:"reason"`
		Revision json.RawMessage `json:"revision"`
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil {
		return "", nil, err
	}
	switch {
	case strings.TrimSpace(text[decoder.InputOffset():]) != "":
		return "", nil, errors.New("more follows the first value")
	case body.Revision == nil:
		return body.Reason, nil, nil
	}
	revision, err := strconv.Atoi(string(body.Revision))
	if err != nil {
		return "", nil, errors.New(`"revision" must be a whole number`)
	}
	return body.Reason, &revision, nil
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
	switch story.FaultOf(err) {
	case story.Invalid:
		answer.Status = http.StatusBadRequest
	case story.Unknown:
		answer.Status = http.StatusNotFound
	case story.Conflict:
		answer.Status = http.StatusConflict
	case story.Unauthorized:
		answer = failure{http.StatusUnauthorized, err.Error() + "; send it in the x-api-key header"}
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
