package outcome

// Sum adds up the usages that are known, and is nil when none is. Its cost is
// that of the usages that have one.
func Sum(usages ...*Usage) *Usage {
	var sum *Usage
	for _, u := range usages {
		if u == nil {
			continue
		}
		if sum == nil {
			sum = &Usage{}
		}
		sum.Input, sum.CacheRead = sum.Input+u.Input, sum.CacheRead+u.CacheRead
		sum.CacheWrite, sum.Output = sum.CacheWrite+u.CacheWrite, sum.Output+u.Output
		if u.CostUSD != nil {
			sum.CostUSD = new(sum.Cost() + *u.CostUSD)
		}
	}
	return sum
}

// Cost is the cost in US dollars, or 0 when it is not known.
func (u Usage) Cost() float64 {
	if u.CostUSD == nil {
		return 0
	}
	return *u.CostUSD
}
