package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

var (
	statusPattern = regexp.MustCompile(`(?i)\b(?:status|http|error)(?: code)?:? \(?([45]\d\d)\b`)
	ratePattern   = regexp.MustCompile(`(?i)rate.?limit|too many requests`)
	quotaPattern  = regexp.MustCompile(`(?i)quota|usage limit|hit your .{0,20}limit|credit balance|` +
		`out of (?:extra usage|credits)|insufficient.credits|billing|spend(?:ing)? (?:cap|limit)`)
	authPattern = regexp.MustCompile(`(?i)unauthori[sz]ed|authenticat|not (?:logged|signed) in|(?:log|sign) ?in again|` +
		`(?:invalid|incorrect|missing).api.key|(?:access|refresh) token`)
)

// RequestFailure classifies a failed request to the model, by its HTTP status (0 if unknown) and the program's message.
func RequestFailure(status int, message string) *outcome.Failure {
	status = cmp.Or(status, StatusIn(message))
	if message == "" {
		message = fmt.Sprintf("the model's provider answered with status %d", status)
	}
	failure := outcome.Fail(outcome.Provider, message)
	switch {
	case status >= http.StatusInternalServerError:
	case status == http.StatusUnauthorized:
		failure.Cause = outcome.Auth
	case status == http.StatusPaymentRequired || quotaPattern.MatchString(message):
		failure.Cause, failure.Lasting = outcome.RateLimit, true
	case status == http.StatusTooManyRequests || ratePattern.MatchString(message):
		failure.Cause = outcome.RateLimit
	case status == http.StatusForbidden || authPattern.MatchString(message):
		failure.Cause = outcome.Auth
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

// Retry counts a failed request, and returns its failure when the turn should end.
// One failure is always allowed, since a program may be renewing its token.
func (l *Log) Retry(failure *outcome.Failure) *outcome.Failure {
	l.Retries++
	allowed := 3
	switch {
	case failure.Cause == outcome.Auth || failure.Lasting:
		allowed = 1
	case failure.Cause == outcome.RateLimit:
		allowed = 2 // the waits are long, and the sweep retries too
	}
	if l.Retries > allowed {
		return failure
	}
	return nil
}

// InclusiveUsage makes usage from a count of input that includes the cached tokens.
func InclusiveUsage(input, cacheRead, cacheWrite, output int64) *outcome.Usage {
	return &outcome.Usage{Input: max(0, input-cacheRead-cacheWrite), CacheRead: cacheRead, CacheWrite: cacheWrite, Output: output}
}
