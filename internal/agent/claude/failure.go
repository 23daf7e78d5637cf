package claude

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// planLimit is the state of a subscription's limits.
type planLimit struct {
	Status         string
	ResetsAt       int64
	IsUsingOverage bool
}

func (p *parser) retry(e *event) *outcome.Failure {
	message := "a request to the model failed: " + e.Error
	if e.ErrorStatus != 0 {
		message += fmt.Sprintf(" (HTTP %d)", e.ErrorStatus)
	}
	wait := time.Duration(e.RetryMS) * time.Millisecond
	p.log.Note(message + "; retrying in " + wait.String())
	return p.log.Retry(cli.RequestFailure(e.ErrorStatus, message))
}

// failure explains a result that is an error.
func (p *parser) failure(result *event) *outcome.Failure {
	message := cmp.Or(result.Result, strings.Join(result.Errors, "; "), result.Reason, result.Subtype)
	switch {
	case strings.HasPrefix(result.Subtype, "error_max_"):
		return outcome.Fail(outcome.Limit, message)
	case p.errorKind == "" && result.Reason != "api_error":
		return outcome.Fail(outcome.Crash, message)
	}
	failure := cli.RequestFailure(result.APIStatus, message)
	lasting := &outcome.Failure{Cause: outcome.RateLimit, Detail: message, Lasting: true}
	switch p.errorKind {
	case "authentication_failed", "oauth_org_not_allowed", "account_on_hold", "verification_required", "cloud_credential_error":
		return outcome.Fail(outcome.Auth, message)
	case "billing_error":
		return lasting
	case "model_not_found":
		lasting.Cause = outcome.Provider
		return lasting
	case "overloaded", "server_error":
		failure.Outage = failure.Cause == outcome.Provider
	case "rate_limit":
		failure.Cause = outcome.RateLimit
		p.timeLimit(failure, result)
	}
	return failure
}

// timeLimit works out how long a rate limit lasts.
func (p *parser) timeLimit(failure *outcome.Failure, result *event) {
	isRejected := p.limit.Status == "rejected" && !p.limit.IsUsingOverage
	needsCredits := slices.Contains([]string{"model_requires_usage_credits", "long_context_credits_required"}, result.APIError)
	wasNotRetried := result.APIStatus == http.StatusTooManyRequests && p.log.Retries == 0
	switch {
	case needsCredits:
		failure.Lasting = true
	case isRejected && p.limit.ResetsAt != 0:
		failure.ClearsIn(time.Until(time.Unix(p.limit.ResetsAt, 0)))
	case isRejected || result.APIError == "usage_limit_reached":
		failure.Lasting = true
	case wasNotRetried:
		failure.RetryAfter = max(failure.RetryAfter, cli.UntoldWait)
	}
}
