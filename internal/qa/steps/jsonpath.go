package steps

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	pathRoot = regexp.MustCompile(`^\$([.\[]|$)`)
	pathKey  = regexp.MustCompile(`\['([^']*)'\]|\["([^"]*)"\]|([^.\[\]]+)`)
)

// keysOf reads a path such as items[0].name, $.items.0.name, items[-1] or $['a.b'].
func keysOf(path string) (keys []string) {
	for _, match := range pathKey.FindAllStringSubmatch(pathRoot.ReplaceAllString(path, "$1"), -1) {
		keys = append(keys, strings.Join(match[1:], ""))
	}
	return keys
}

func validatePath(c Call) error {
	if path := c.text("path"); strings.ContainsAny(path, "*?") || strings.Contains(path, "..") || strings.HasPrefix(path, "/") {
		return errors.New("a JSON path names one value, as in items[0].name; it takes no wildcard, filter or leading slash")
	}
	return nil
}

// at follows keys. The error is for a path that leaves out the index of a
// list, and so would find nothing where there is something.
func (n node) at(keys []string) (found node, ok bool, err error) {
	if len(keys) == 0 {
		return n, true, nil
	}
	switch value := n.value.(type) {
	case map[string]any:
		// A name may have dots in it.
		for end := 1; end <= len(keys) && !ok && err == nil; end++ {
			if child, has := value[strings.Join(keys[:end], ".")]; has {
				found, ok, err = node{child}.at(keys[end:])
			}
		}
	case []any:
		i, notIndex := strconv.Atoi(keys[0])
		if notIndex == nil && i >= -len(value) && i < len(value) {
			return node{value[(i+len(value))%len(value)]}.at(keys[1:])
		}
		if notIndex != nil && slices.ContainsFunc(n.children(), func(entry node) bool { return entry.reaches(keys) }) {
			err = errors.New("a list whose entries have it; say which entry, as in items[0].name")
		}
	}
	return found, ok, err
}

func (n node) reaches(keys []string) bool {
	_, ok, err := n.at(keys)
	return ok || err != nil
}
