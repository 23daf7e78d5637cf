package markdown

import (
	"iter"
	"regexp"
	"strings"
)

// entryTag matches what opens an entry: an id such as "F1" or "SHARE-01", which a word in capitals may precede,
// or such a word in brackets.
var entryTag = regexp.MustCompile(`^[*_]*(?:\[?(?:[A-Z]{3,}\W{1,4})?([A-Z]+(?:-[A-Z]+)*)-?\d|(\[)[A-Z]{3,}\])`)

// entries splits a paragraph's lines. Lines that open with tags of one family are a list without bullets.
func entries(lines []string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for len(lines) > 0 {
			length := entryLength(lines)
			if !yield(lines[:length]) {
				return
			}
			lines = lines[length:]
		}
	}
}

func entryLength(lines []string) int {
	family := familyOf(lines[0])
	for i := 1; i < len(lines) && family != ""; i++ {
		wrapped := strings.HasSuffix(lines[i-1], ",") || strings.HasSuffix(lines[i-1], " and")
		if !wrapped && familyOf(lines[i]) == family {
			return i
		}
	}
	return len(lines)
}

func familyOf(line string) string {
	const longest = 40
	if match := entryTag.FindStringSubmatch(line[:min(len(line), longest)]); match != nil {
		return match[1] + match[2]
	}
	return ""
}
