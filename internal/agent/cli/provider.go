package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// UntoldWait is assumed for a limit that a program gives up on at once, as some do when Retry-After is over a minute.
const UntoldWait = time.Minute

var (
	statusPattern = lazy.MustCompile(`(?i)\b(?:status|http|error)(?: code)?:? \(?([45]\d\d)\b`)
	linkPattern   = lazy.MustCompile(`https?://\S+`)
	// waitPattern finds the time in "try again in 1m30s" or "resets in 2 hours and 5 minutes", and spanPattern each part of it.
	waitPattern = lazy.MustCompile(`(?i)\b(?:(?:again|retry|resets?) (?:in|after)|wait) ((?:[\d.]+ ?[a-z]+(?:,? (?:and )?)?)+)`)
	spanPattern = lazy.MustCompile(`([\d.]+) ?(ms|milli|s|m|h|d)`)
	// briefPattern is a limit on a short period, which some providers call a quota.
	briefPattern = lazy.MustCompile(`(?i)per[ _-]?(?:min|sec)|\b[TR]PM\b`)
	ratePattern  = lazy.MustCompile(`(?i)rate.?limit|too many requests`)
	quotaPattern = lazy.MustCompile(`(?i)quota|usage.limit|hit your .{0,20}limit|credit balance|per[ _-]?day|budget.{0,20}exceeded|` +
		`out of .{0,12}(?:usage|credits)|insufficient.credits|billing|spend(?:ing)? (?:cap|limit)`)
	authPattern = lazy.MustCompile(`(?i)unauthori[sz]ed|authenticat|not (?:logged|signed) in|(?:log|sign) ?in again|` +
		`(?:invalid|incorrect|missing).api.key|(?:access|refresh) token`)
	outagePattern = lazy.MustCompile(`(?i)connect|sending request|timed out|overloaded|at capacity|high demand`)
)

// RequestFailure classifies a failed request to the model, by its HTTP status (0 if unknown) and the program's message.
// Wording is a last resort: an adapter overrides the result with whatever its program says in structured form.
func RequestFailure(status int, message string) *outcome.Failure {
	status = cmp.Or(status, StatusIn(message))
	if message == "" {
		message = fmt.Sprintf("the model's provider answered with status %d", status)
	}
	words := linkPattern.ReplaceAllString(message, "")
	wait := waitIn(words)
	isBrief := wait > 0 || briefPattern.MatchString(words)
	failure := outcome.Fail(outcome.Provider, message)
	switch {
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout:
		failure.Outage = true
	case status == http.StatusUnauthorized:
		failure.Cause = outcome.Auth
	case status == http.StatusPaymentRequired:
		failure.Cause, failure.Lasting = outcome.RateLimit, true
	case quotaPattern.MatchString(words):
		failure.Cause, failure.Lasting = outcome.RateLimit, !isBrief
	case status == http.StatusTooManyRequests || ratePattern.MatchString(words):
		failure.Cause = outcome.RateLimit
	case status == http.StatusForbidden || authPattern.MatchString(words):
		failure.Cause = outcome.Auth
	case status == 0:
		failure.Outage = outagePattern.MatchString(words)
	}
	if failure.MayClear() {
		failure.ClearsIn(wait)
	}
	return failure
}

// StatusIn returns the HTTP error status that a message names, or 0.
func StatusIn(message string) (status int) {
	if found := statusPattern.FindStringSubmatch(message); found != nil {
		status, _ = strconv.Atoi(found[1])
	}
	return status
}

// waitIn returns the wait that a message asks for, or 0.
func waitIn(message string) (wait time.Duration) {
	found := waitPattern.FindStringSubmatch(message)
	if found == nil {
		return 0
	}
	units := map[string]time.Duration{
		"ms": time.Millisecond, "milli": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour,
	}
	for _, span := range spanPattern.FindAllStringSubmatch(strings.ToLower(found[1]), -1) {
		count, _ := strconv.ParseFloat(span[1], 64)
		wait += time.Duration(count * float64(units[span[2]]))
	}
	return wait
}

// Retry takes a failed request that the program is about to repeat, and returns its failure when the turn should end instead.
func (l *Log) Retry(failure *outcome.Failure) *outcome.Failure {
	l.Retries++
	l.retrying, l.retryingSince = failure, time.Now()
	allowed := 10 // most programs give up sooner, and some never do
	switch {
	case failure.RetryAfter > outcome.LongestWait:
		allowed = 0
	case failure.Cause == outcome.Auth || failure.Lasting:
		allowed = 1 // it may be renewing its token
	case l.setup.Rehearsed() && !l.answered:
		allowed = 3 // with nothing to lose, the long waits are spared
	}
	if l.Retries > allowed {
		return failure
	}
	return nil
}

// explainTimeout blames a limit for a turn that spent most of its time waiting for that limit to pass.
func (l *Log) explainTimeout(timeout *outcome.Failure, began time.Time) *outcome.Failure {
	isThrottled := l.Retries > 0 && l.retrying != nil && l.retrying.Cause == outcome.RateLimit
	if !isThrottled || time.Since(l.retryingSince) < time.Since(began)/2 {
		return timeout
	}
	detail := "the provider asked for a longer wait than the time allowed: " + l.retrying.Detail
	return &outcome.Failure{Cause: outcome.RateLimit, Detail: detail, Lasting: true}
}
