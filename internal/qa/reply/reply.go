// Package reply finds the JSON that an agent was asked for in what it said.
package reply

import (
	"encoding/json"
	"strings"
)

// searched is how much of a reply's end is read, since each brace starts a new attempt.
const searched = 64 << 10

// Last returns the last complete object in a reply, whatever prose or fences are around it.
func Last[T any](text string, complete func(T) bool) (found T, ok bool) {
	text = text[max(0, len(text)-searched):]
	for at := strings.LastIndex(text, "{"); at >= 0; at = strings.LastIndex(text[:at], "{") {
		var object T
		if json.NewDecoder(strings.NewReader(text[at:])).Decode(&object) == nil && complete(object) {
			return object, true
		}
	}
	return found, false
}
