package routes_test

import (
	"encoding/json"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/tdd/routes"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

func TestRoutes(t *testing.T) {
	p := tddtest.New(t)
	id := p.Add(tddtest.Title)
	handler := routes.Handler(p.Board)
	send := func(request, key, slug, body string, status int, want string) {
		t.Helper()
		method, path, _ := strings.Cut(strings.ReplaceAll(request, "ID", id), " ")
		r, w := httptest.NewRequest(method, "/api/"+path, strings.NewReader(body)), httptest.NewRecorder()
		r.Header.Set("x-api-key", key)
		r.Header.Set("x-board-slug", slug)
		handler.ServeHTTP(w, r)
		got := w.Body.String()
		if w.Code != status || !strings.Contains(got, want) || !json.Valid(w.Body.Bytes()) || (status != 200) != strings.Contains(got, `"error":`) {
			t.Errorf("%s: got %d %s, want %d with %s", request, w.Code, got, status, want)
		}
	}
	send("GET stories", "k", "", "", 401, "not this board's")
	_, err := p.Board.OfferKey(t.Context(), "k")
	p.Must(err)
	send("GET stories/ID/diff", "k", "", "", 409, "not been started")
	send("POST stories/ID/approve-tests", "k", "", "", 409, "is in Backlog")

	p.Advance(id, story.TestsProposed)
	for _, route := range []string{"GET stories/ID", "GET stories/ID/diff", "POST stories/ID/approve-tests", "POST stories/ID/reject-tests", "POST stories/ID/done"} {
		send(route, "", "main", "", 401, "x-api-key")
		send(route, "K", "other", "", 401, "not this board's")
		send(route, "k", "other", "", 404, "unknown board")
		send(strings.ReplaceAll(route, "ID", "none"), "k", "", "", 404, "unknown story")
		send(route, "k", "", strings.Repeat(" ", 1<<20+1), 413, "1 MiB")
	}
	send("GET stories/ID/approve-tests", "k", "", "", 405, "POST")
	send("GET nothing", "k", "", "", 404, "no route")
	send("GET stories?lane=current", "k", "", "", 200, id)
	send("GET stories?lane=Done", "k", "", "", 200, `"stories":[]`)
	send("GET stories/ID", "k", "", "", 200, `"unmentioned_criteria":["An empty name`)
	send("POST stories/ID/done", "k", "", "", 409, "only from review")
	send("POST stories/ID/approve-tests", "k", "", `{"revison":1}`, 400, "revison")
	send("POST stories/ID/approve-tests", "k", "", `{"revision":1}`, 409, "changed since you saw it")
	send("POST stories/ID/approve-tests", "k", "", `{"revision":0}`, 409, "changed since you saw it")
	send("POST stories/ID/reject-tests", "k", "", `{"revision":0,"reason":"Thin"}`, 409, "changed since you saw it")
	send("POST stories/ID/approve-tests", "k", "", `{"revision":null}`, 400, "whole number")
	send("POST stories/ID/approve-tests", "k", "", `{"revision":"3"}`, 400, "whole number")
	send("POST stories/ID/approve-tests", "k", "", `{} {"revision":1}`, 400, "more follows")
	send("POST stories/ID/reject-tests", "k", "", "", 400, "reason")
	send("POST stories/ID/reject-tests", "k", "", "{\"reason\":\"caf\xe9\"}", 400, "not UTF-8")
	send("GET stories?lane=Dune", "k", "", "", 400, "did you mean")
	send("POST stories/ID/reject-tests", "k", "", `{"reason":"Thin"}`, 200, `"workflow_stage":"tdd_start"`)

	p.Advance(id, story.TestsProposed)
	send("POST stories/ID/approve-tests", "k", "main", "", 200, `"workflow_stage":"tests_approved"`)
	send("POST stories/ID/approve-tests", "k", "main", "", 409, "is in tests_approved")
	p.Advance(id, story.Review)
	send("GET stories/ID/diff", "k", "", "", 200, `+echo`)

	p.Must(p.Reviewer.ReplaceKey(t.Context(), "new"))
	send("POST stories/ID/done", "k", "", "", 401, "not this board's")
	send("POST stories/ID/done", "new", "", "", 200, `"lane":"Done"`)
}

func TestAKeyOverrulesADoubtOnTheRecordUnlessRedAndGreenAreRequired(t *testing.T) {
	p := tddtest.New(t)
	id := p.StoryAt(story.TDDStart)
	_, err := p.Board.OfferKey(t.Context(), "k")
	p.Must(err)
	p.Write(tddtest.TestPath, "test ! -e greet.sh\n")
	_, err = p.Agent.Propose(t.Context(), id, tddtest.Plan, nil)
	p.Must(err)
	strict := p.With(config.Config{TDD: config.TDD{Require: config.RedGreen}})
	post := func(p *tddtest.Project, route string, status int, want string) {
		t.Helper()
		r, w := httptest.NewRequest("POST", "/api/stories/"+id+"/"+route, nil), httptest.NewRecorder()
		r.Header.Set("x-api-key", "k")
		routes.Handler(p.Board).ServeHTTP(w, r)
		if w.Code != status || !strings.Contains(w.Body.String(), want) {
			t.Errorf("%s: got %d %s, want %d with %s", route, w.Code, w.Body, status, want)
		}
	}
	post(strict, "approve-tests", 409, "tdd.require is red-green, and the tests never failed")
	post(p, "approve-tests", 200, `"note":"although the tests never failed (tests/greet.sh passed)"`)
	p.Advance(id, story.Review)
	post(strict, "done", 409, "tdd.require is red-green, and the tests do not pass")
	post(p, "done", 200, `"note":"although the tests do not pass (tests/greet.sh failed on an assertion)"`)
}
