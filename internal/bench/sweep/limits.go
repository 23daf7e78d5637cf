package sweep

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
)

// Limits are those in force, with the defaults filled in.
func (s *Sweep) Limits() Limits { return s.limits }

// Cap gives a sweep that has not begun another budget, unless that could not be kept.
func (s *Sweep) Cap(budget Budget) error {
	was := s.limits
	limits := was
	limits.Budget = budget
	err := s.schedule(s.Pending, limits)
	if err != nil {
		s.limits = was
	}
	return err
}

// ParseBudget reads dollars as "$5", or tokens as "200000". An empty text sets no limit.
func ParseBudget(text string) (budget Budget, err error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return budget, nil
	}
	if dollars, ok := strings.CutPrefix(text, "$"); ok {
		budget.USD, err = strconv.ParseFloat(dollars, 64)
	} else {
		budget.Tokens, err = strconv.ParseInt(text, 10, 64)
	}
	isPositive := budget.USD > 0 || budget.Tokens > 0
	if err != nil || !isPositive {
		return Budget{}, fmt.Errorf("the budget must be $ and an amount, or a count of tokens, above 0, not %q", text)
	}
	return budget, nil
}

func (b Budget) String() string {
	switch {
	case b.USD > 0:
		return figure.USD(b.USD)
	case b.Tokens > 0:
		return figure.Tokens(b.Tokens)
	}
	return "none"
}
