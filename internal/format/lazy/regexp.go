// Package lazy compiles a regular expression when it is first used, so that no command waits for those of another.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp gives the compiled expression. It has the commonest of its methods too.
type Regexp func() *regexp.Regexp

// MustCompile is regexp.MustCompile for a package's variables. In a test it compiles at once, so that a mistake shows.
func MustCompile(pattern string) Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	if testing.Testing() {
		compiled()
	}
	return compiled
}

// MatchString is that of regexp.Regexp.
func (r Regexp) MatchString(s string) bool { return r().MatchString(s) }

// FindString is that of regexp.Regexp.
func (r Regexp) FindString(s string) string { return r().FindString(s) }

// FindStringIndex is that of regexp.Regexp.
func (r Regexp) FindStringIndex(s string) []int { return r().FindStringIndex(s) }

// FindStringSubmatch is that of regexp.Regexp.
func (r Regexp) FindStringSubmatch(s string) []string { return r().FindStringSubmatch(s) }

// FindStringSubmatchIndex is that of regexp.Regexp.
func (r Regexp) FindStringSubmatchIndex(s string) []int { return r().FindStringSubmatchIndex(s) }

// FindAllString is that of regexp.Regexp.
func (r Regexp) FindAllString(s string, n int) []string { return r().FindAllString(s, n) }

// FindAllStringIndex is that of regexp.Regexp.
func (r Regexp) FindAllStringIndex(s string, n int) [][]int { return r().FindAllStringIndex(s, n) }

// FindAllStringSubmatch is that of regexp.Regexp.
func (r Regexp) FindAllStringSubmatch(s string, n int) [][]string {
	return r().FindAllStringSubmatch(s, n)
}

// FindAllStringSubmatchIndex is that of regexp.Regexp.
func (r Regexp) FindAllStringSubmatchIndex(s string, n int) [][]int {
	return r().FindAllStringSubmatchIndex(s, n)
}

// ReplaceAllString is that of regexp.Regexp.
func (r Regexp) ReplaceAllString(s, with string) string { return r().ReplaceAllString(s, with) }

// ReplaceAllStringFunc is that of regexp.Regexp.
func (r Regexp) ReplaceAllStringFunc(s string, with func(string) string) string {
	return r().ReplaceAllStringFunc(s, with)
}

// Split is that of regexp.Regexp.
func (r Regexp) Split(s string, n int) []string { return r().Split(s, n) }
