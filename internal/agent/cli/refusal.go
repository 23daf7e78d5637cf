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
	statusWords = regexp.MustCompile(`(?i)\b(?:status|http|error)(?: code)?:? \(?([45]\d\d)\b`)
	spentWords  = regexp.MustCompile(`(?i)quota|usage limit|hit your .{0,20}limit|credit balance|out of (?:extra usage|credits)|insufficient.credits|billing|spend(?:ing)? (?:cap|limit)`)
	rateWords   = regexp.MustCompile(`(?i)rate.?limit|too many requests`)
	authWords   = regexp.MustCompile(`(?i)unauthori[sz]ed|authenticat|not (?:logged|signed) in|(?:log|sign) ?in again|(?:invalid|incorrect|missing).api.key|(?:access|refresh) token`)
)

// Refusal is the failure of a request to the model, from the HTTP status, or 0
// if that is unknown, and the program's words.
func Refusal(status int, words string) *outcome.Failure {
	status = cmp.Or(status, StatusIn(words))
	if words == "" {
		words = fmt.Sprintf("the model's provider answered with status %d", status)
	}
	failure := Fail(outcome.Provider, words)
	switch {
	case status >= http.StatusInternalServerError:
	case status == http.StatusUnauthorized:
		failure.Cause = outcome.Auth
	case status == http.StatusPaymentRequired || spentWords.MatchString(words):
		failure.Cause, failure.Lasting = outcome.RateLimit, true
	case status == http.StatusTooManyRequests || rateWords.MatchString(words):
		failure.Cause = outcome.RateLimit
	case status == http.StatusForbidden || authWords.MatchString(words):
		failure.Cause = outcome.Auth
	}
	return failure
}

// StatusIn returns the HTTP status of failure that a program's words name, or 0.
func StatusIn(words string) (status int) {
	if found := statusWords.FindStringSubmatch(words); found != nil {
		status, _ = strconv.Atoi(found[1])
	}
	return status
}

// Patience decides when a program has retried for long enough. The zero value is ready for use.
type Patience struct {
	failures int
}

// Reset is for a request that succeeded.
func (p *Patience) Reset() { p.failures = 0 }

// Spend counts a failed request, and returns its failure when the turn should
// end. One refusal is always borne, since a program may be renewing its token.
func (p *Patience) Spend(failure *outcome.Failure) *outcome.Failure {
	p.failures++
	allowed := 3
	switch {
	case failure.Cause == outcome.Auth || failure.Lasting:
		allowed = 1
	case failure.Cause == outcome.RateLimit:
		allowed = 2 // the waits are long, and the sweep retries too
	}
	if p.failures > allowed {
		return failure
	}
	return nil
}
