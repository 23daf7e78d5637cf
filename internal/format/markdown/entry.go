package markdown

import (
	"regexp"
	"strings"
)

// stamp opens an entry: an id such as "F1" or "SHARE-01", which a word in capitals may precede, or such a word in brackets.
var stamp = regexp.MustCompile(`^[*_]*(?:\[?(?:[A-Z]{3,}\W{1,4})?([A-Z]+(?:-[A-Z]+)*)-?\d|(\[)[A-Z]{3,}\])`)

// entryLength counts the lines of a paragraph's first entry. Lines that open
// with like stamps are a list without bullets, and one must not answer for another.
func entryLength(lines []string) int {
	family := familyOf(lines[0])
	for i := 1; i < len(lines) && family != ""; i++ {
		if wrapped := strings.HasSuffix(lines[i-1], ",") || strings.HasSuffix(lines[i-1], " and"); !wrapped && familyOf(lines[i]) == family {
			return i
		}
	}
	return len(lines)
}

func familyOf(line string) string {
	const longest = 40
	if match := stamp.FindStringSubmatch(line[:min(len(line), longest)]); match != nil {
		return match[1] + match[2]
	}
	return ""
}
