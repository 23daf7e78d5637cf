package prose

import "slices"

// pattern gives every place at which a match that starts at words[at] can end.
type pattern func(words []word, at int, ends []int) []int

func one(fits func(word) bool) pattern {
	return func(words []word, at int, ends []int) []int {
		if at < len(words) && fits(words[at]) {
			return append(ends, at+1)
		}
		return ends
	}
}

func opening(words []word, at int, ends []int) []int {
	if at == 0 || words[at-1].isMark() {
		return append(ends, at)
	}
	return ends
}

func gap(most int, stops func(word) bool) pattern {
	return func(words []word, at int, ends []int) []int {
		ends = append(ends, at)
		for i := at; i < min(at+most, len(words)) && !stops(words[i]); i++ {
			ends = append(ends, i+1)
		}
		return ends
	}
}

func markedOnly(inner pattern) pattern {
	return func(words []word, at int, ends []int) []int {
		if at < len(words) && words[at].marked {
			return inner(words, at, ends)
		}
		return ends
	}
}

func anyOf(options []pattern) pattern {
	if len(options) == 1 {
		return options[0]
	}
	return func(words []word, at int, ends []int) []int {
		for _, option := range options {
			ends = option(words, at, ends)
		}
		return ends
	}
}

// sequence keeps each step's ends as a set, so that gaps in a row cost no more than their sum.
func sequence(steps []pattern) pattern {
	if len(steps) == 1 {
		return steps[0]
	}
	return func(words []word, at int, ends []int) []int {
		base := len(ends)
		ends = steps[0](words, at, ends)
		for _, step := range steps[1:] {
			top := len(ends)
			if top == base {
				break
			}
			for i := base; i < top; i++ {
				ends = step(words, ends[i], ends)
			}
			slices.Sort(ends[top:])
			ends = append(ends[:base], slices.Compact(ends[top:])...)
		}
		return ends
	}
}
