package prose

import "slices"

// scan is what a pattern is matched against.
type scan struct {
	words  []word
	blanks map[string]pattern
}

// pattern gives every place at which a match that starts at words[at] can end.
type pattern func(in *scan, at int, ends []int) []int

func one(fits func(word) bool) pattern {
	return func(in *scan, at int, ends []int) []int {
		if at < len(in.words) && fits(in.words[at]) {
			return append(ends, at+1)
		}
		return ends
	}
}

// oneOf is one for a word that is spelt out, which is by far the most common step.
func oneOf(texts ...string) pattern {
	return func(in *scan, at int, ends []int) []int {
		if at < len(in.words) && slices.Contains(texts, in.words[at].text) {
			return append(ends, at+1)
		}
		return ends
	}
}

func blank(name string) pattern {
	return func(in *scan, at int, ends []int) []int {
		if filling, filled := in.blanks[name]; filled {
			return filling(in, at, ends)
		}
		return ends
	}
}

func optional(inner pattern) pattern {
	return func(in *scan, at int, ends []int) []int { return inner(in, at, append(ends, at)) }
}

func opening(in *scan, at int, ends []int) []int {
	if at == 0 || in.words[at-1].isMark() {
		return append(ends, at)
	}
	return ends
}

func gap(most int, stops func(word) bool) pattern {
	return func(in *scan, at int, ends []int) []int {
		ends = append(ends, at)
		for i := at; i < min(at+most, len(in.words)) && !stops(in.words[i]); i++ {
			ends = append(ends, i+1)
		}
		return ends
	}
}

func markedOnly(inner pattern) pattern {
	return func(in *scan, at int, ends []int) []int {
		if at < len(in.words) && in.words[at].marked {
			return inner(in, at, ends)
		}
		return ends
	}
}

func anyOf(options []pattern) pattern {
	if len(options) == 1 {
		return options[0]
	}
	return func(in *scan, at int, ends []int) []int {
		for _, option := range options {
			ends = option(in, at, ends)
		}
		return ends
	}
}

// sequence keeps each step's ends as a set, so that gaps in a row cost no more than their sum.
func sequence(steps []pattern) pattern {
	if len(steps) == 1 {
		return steps[0]
	}
	return func(in *scan, at int, ends []int) []int {
		base := len(ends)
		ends = steps[0](in, at, ends)
		for _, step := range steps[1:] {
			top := len(ends)
			if top == base {
				break
			}
			for i := base; i < top; i++ {
				ends = step(in, ends[i], ends)
			}
			slices.Sort(ends[top:])
			ends = append(ends[:base], slices.Compact(ends[top:])...)
		}
		return ends
	}
}
