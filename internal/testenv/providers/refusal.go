package providers

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/scripted"
)

// Refusal is a stretch of requests to a model that fail, each in its own provider's manner.
type Refusal struct {
	Kind Kind
	// First and Last count the requests from 1.
	First, Last int
}

// Kind says why requests fail.
type Kind string

// The kinds of refusal. Their messages avoid the words by which helix-bench could guess the kind.
const (
	// Spent is a plan that allows no more for hours or days.
	Spent Kind = "spent"
	// Throttled is a limit that passes in a moment.
	Throttled Kind = "throttled"
	// Down is an outage in which the program does not retry by itself, if it can be told not to.
	Down Kind = "down"
)

// Refuse sets which of the requests since Play fail.
func (p *Providers) Refuse(refusal Refusal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refusal = refusal
}

// refuse reports whether it has answered a request to a model.
func (p *Providers) refuse(w http.ResponseWriter, wire scripted.Wire) bool {
	p.mu.Lock()
	p.asked++
	refusal, number := p.refusal, p.asked
	p.mu.Unlock()
	if number < refusal.First || number > refusal.Last {
		return false
	}
	p.note("refused")
	switch wire {
	case scripted.Messages:
		refuseAsAnthropic(w, refusal.Kind)
	case scripted.Responses:
		refuseAsOpenAI(w, refusal.Kind)
	default:
		refuseAsGitHub(w, refusal.Kind)
	}
	return true
}

func refuseAsAnthropic(w http.ResponseWriter, kind Kind) {
	const plan = "Anthropic-Ratelimit-Unified-"
	header := w.Header()
	header.Set("X-Should-Retry", strconv.FormatBool(kind != Down))
	switch kind {
	case Spent:
		header.Set("Retry-After", "7200")
		header.Set(plan+"Status", "rejected")
		header.Set(plan+"Reset", fmt.Sprint(time.Now().Add(2*time.Hour).Unix()))
		header.Set(plan+"Overage-Status", "rejected")
		header.Set(plan+"Overage-Disabled-Reason", "member_level_disabled")
	case Throttled:
		header.Set("Retry-After", "1")
	case Down:
		reply(w, http.StatusServiceUnavailable, apiError("api_error", "", "Not now."))
		return
	}
	reply(w, http.StatusTooManyRequests, apiError("rate_limit_error", "", "Not now."))
}

func refuseAsOpenAI(w http.ResponseWriter, kind Kind) {
	if kind == Spent {
		reply(w, http.StatusTooManyRequests, apiError("usage_not_included", "", "Not now."))
		return
	}
	failure := object{"code": "server_is_overloaded", "message": "Not now."}
	if kind == Throttled {
		failure = object{"code": "rate_limit_exceeded", "message": "Try again in 0.1s, or see https://example.test/account/billing."}
	}
	event, _ := json.Marshal(object{"type": "response.failed", "response": object{"id": "failed", "error": failure}})
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "event: response.failed\ndata: %s\n\n", event)
}

func refuseAsGitHub(w http.ResponseWriter, kind Kind) {
	switch kind {
	case Spent:
		w.Header().Set("Retry-After", "200000")
		reply(w, http.StatusTooManyRequests, apiError("", "user_weekly_rate_limited", "Not now."))
	case Throttled:
		w.Header().Set("Retry-After", "1")
		reply(w, http.StatusTooManyRequests, apiError("", "user_model_rate_limited", "Not now."))
	case Down:
		reply(w, http.StatusServiceUnavailable, apiError("", "", "Not now."))
	}
}
