package record

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Key is the id or number by which a record is known, such as "WI-3", "F2" or "Task 4".
type Key struct {
	// Family is the letters of an id in upper case, and empty for a number, bare or after a word.
	Family string
	// Number is without leading zeros, and empty when the record has no key.
	Number string
}

const (
	counters = `(?i:work item|item|task|slice|step|phase|milestone|finding|issue|gap)s?`
	// id may hold a year or a date before its number.
	id = `([A-Z]{1,6}(?:-[A-Z]{1,10})*)-?(?:20\d\d(?:-\d\d-\d\d)?-)?(\d+(?:\.\d+)*[a-z]?)\b`
)

var (
	leadingKey = lazy.MustCompile(`^[^\pL\pN]*(?:(?:` + counters + ` +)?` + id + `|` +
		counters + ` *#?(\d+(?:\.\d+)*[a-z]?)\b|(\d{1,3}(?:\.\d+)*)(?:[.):]|$| [—–-] ))`)
	anyKey = lazy.MustCompile(`\b` + id + `|(?:\b` + counters + ` *#?|#)(\d+(?:\.\d+)*[a-z]?)\b`)
	// dottedKey is a section-like number that needs no mark after it.
	dottedKey = lazy.MustCompile(`^\d{1,3}(?:\.\d+)+ `)
)

func keyOf(family, number string) Key {
	return Key{Family: family, Number: cmp.Or(strings.TrimLeft(number, "0"), number)}
}

// CutKey divides a title into the key that opens it, if one does, and the rest.
func CutKey(title string) (Key, string) {
	if number := dottedKey.FindString(title); number != "" {
		return keyOf("", strings.TrimSpace(number)), title[len(number):]
	}
	match := leadingKey.FindStringSubmatch(title)
	if match == nil {
		return Key{}, title
	}
	return keyOf(match[1], match[2]+match[3]+match[4]), title[len(match[0]):]
}

// KeyOf returns the key that opens a unit, or else its number in a list.
func KeyOf(unit *markdown.Unit) Key {
	title := unit.Title()
	if unit.Kind == markdown.Row {
		title = unit.Cell(0).Text
	}
	key, _ := CutKey(title)
	if key.Number == "" && unit.Number > 0 {
		key.Number = strconv.Itoa(unit.Number)
	}
	return key
}

// HasKey reports whether KeyOf finds a key.
func HasKey(unit *markdown.Unit) bool { return !KeyOf(unit).IsZero() }

// WithoutKeys removes every key from a text.
func WithoutKeys(text string) string { return anyKey.ReplaceAllString(text, "") }

// IsZero reports whether there is no key.
func (k Key) IsZero() bool { return k.Number == "" }

// Mentioned returns the keys in a text, with those that a range such as "F1 to F3" spans.
func Mentioned(text string) []Key {
	const longestRange = 100
	var keys []Key
	end := 0
	for _, at := range anyKey.FindAllStringSubmatchIndex(text, -1) {
		key, _ := CutKey("item " + strings.TrimPrefix(text[at[0]:at[1]], "#"))
		if key.IsZero() {
			key, _ = CutKey(text[at[0]:at[1]])
		}
		isRange := slices.Contains([]string{"..", "...", "…", "–", "-", "to", "through"}, strings.TrimSpace(text[end:at[0]]))
		if last := len(keys) - 1; isRange && last >= 0 && keys[last].Family == key.Family {
			// A number such as "2.1" counts as 0.
			from, _ := strconv.Atoi(keys[last].Number)
			to, _ := strconv.Atoi(key.Number)
			for n := 1; from+n < to && n < longestRange; n++ {
				keys = append(keys, Key{Family: key.Family, Number: strconv.Itoa(from + n)})
			}
		}
		keys = append(keys, key)
		end = at[1]
	}
	return keys
}
