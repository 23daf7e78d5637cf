package evals

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

var (
	// atom matches the next piece of a JavaScript pattern: an edge of the text, a class, the opening of a group, or a character.
	atom = lazy.MustCompile(`(?s)\(\?<?!\[\\s\\S\]\)|\[(?:\\.|[^\\\]])*\]|\(\?(?:<[=!]|<\w+>|.)|` + character)
	// member matches the next character within a class.
	member     = lazy.MustCompile(`(?s)` + character)
	namedGroup = lazy.MustCompile(`^\(\?<\w+>$`)
)

const character = `\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u[[:xdigit:]]{4}|\\x[[:xdigit:]]{2}|\\[upP]\{[^}]*\}|\\.|.`

// goPattern gives a JavaScript pattern the same meaning in Go, or says why it cannot. The flag i is the caller's to apply.
func goPattern(source, flags string) (string, error) {
	if other := strings.Trim(flags, "dgimsu"); other != "" {
		return "", fmt.Errorf("Go's regular expressions lack the flag %s", other[:1]) //nolint:staticcheck // Go is a name
	}
	atoms, err := goAtoms(source, strings.Contains(flags, "u"))
	if err != nil {
		return "", err
	}
	if needsReturn(atoms) {
		return "", errors.New(`the pattern asks for \r, and checks read every line's end as \n`)
	}
	if !strings.Contains(flags, "m") {
		replace(atoms, "^", `\A`)
		replace(atoms, "$", `\z`)
	}
	return compiled(atoms, strings.Contains(flags, "s"))
}

// needsReturn reports whether there is a carriage return that is not optional.
func needsReturn(atoms []string) bool {
	for i, atom := range atoms {
		isOptional := i+1 < len(atoms) && (atoms[i+1] == "?" || atoms[i+1] == "*")
		if atom == `\r` && !isOptional {
			return true
		}
	}
	return false
}

func replace(atoms []string, old, with string) {
	for i, atom := range atoms {
		if atom == old {
			atoms[i] = with
		}
	}
}

// compiled joins atoms into a pattern that Go accepts. With dotAll, a dot also matches a line's end.
func compiled(atoms []string, dotAll bool) (string, error) {
	pattern := strings.Join(atoms, "")
	if dotAll && slices.Contains(atoms, ".") {
		pattern = "(?s)" + pattern
	}
	if strings.TrimSpace(pattern) == "" {
		pattern = "(?:" + pattern + ")" // a suite refuses a blank argument
	}
	_, err := regexp.Compile(pattern)
	return pattern, err
}

// goAtoms cuts a JavaScript pattern into pieces, each as Go writes it.
func goAtoms(source string, isUnicode bool) ([]string, error) {
	atoms := atom.FindAllString(source, -1)
	for i, written := range atoms {
		var err error
		switch {
		case written == `(?<![\s\S])`:
			atoms[i] = `\A`
		case written == `(?![\s\S])`:
			atoms[i] = `\z`
		case written == `\s`:
			atoms[i] = `[\s\pZ]` // Go's own is only ASCII
		case written == `\S`:
			atoms[i] = `[^\s\pZ]`
		case written == "(?:", namedGroup.MatchString(written):
		case strings.HasPrefix(written, "(?"):
			err = fmt.Errorf("the pattern has %s…), a look-around or flag that Go and JavaScript do not share", written)
		case len(written) > 1 && written[0] == '[':
			atoms[i], err = goClass(written, isUnicode)
		default:
			atoms[i], err = goCharacter(written, isUnicode)
		}
		if err != nil {
			return nil, err
		}
	}
	return atoms, nil
}

func goClass(class string, isUnicode bool) (string, error) {
	switch class {
	case "[^]", `[\s\S]`, `[\S\s]`:
		return `[\s\S]`, nil
	case "[]":
		return "", errors.New("the pattern has an empty class, which matches nothing")
	}
	members := member.FindAllString(class[1:len(class)-1], -1)
	for i, written := range members {
		var err error
		switch written {
		case `\s`:
			members[i] = `\s\pZ`
		case `\b`:
			members[i] = `\x08`
		case "[":
			members[i] = `\[` // Go would read [:alpha:] as a class
		default:
			members[i], err = goCharacter(written, isUnicode)
		}
		if err != nil {
			return "", err
		}
	}
	return "[" + strings.Join(members, "") + "]", nil
}

func goCharacter(written string, isUnicode bool) (string, error) {
	escaped, isEscape := strings.CutPrefix(written, `\`)
	if !isEscape || escaped == "" {
		return written, nil
	}
	letter := []rune(escaped)[0]
	hasArgument := len(escaped) > 1 && letter <= unicode.MaxASCII
	switch {
	case hasArgument && strings.HasSuffix(escaped, "}") && !isUnicode:
		return "", fmt.Errorf("the pattern has %s without the flag u", written)
	case hasArgument && letter == 'u':
		return codePoint(escaped)
	case hasArgument:
		return strings.NewReplacer("Script=", "", "sc=", "").Replace(written), nil
	case strings.ContainsRune("bBdDsSwWfnrtv", letter):
		return written, nil
	case letter == 'k', letter == 'c', unicode.IsDigit(letter):
		return "", fmt.Errorf("the pattern has %s, a back-reference or code that Go's regular expressions lack", written)
	case letter == '-':
		return written, nil
	}
	// JavaScript reads any other escape as the character itself, even \A and \z.
	return regexp.QuoteMeta(escaped), nil
}

// codePoint rewrites uXXXX, a pair of those, or u{X}.
func codePoint(escaped string) (string, error) {
	var units []rune
	for _, digits := range strings.FieldsFunc(escaped, func(r rune) bool { return strings.ContainsRune(`\u{}`, r) }) {
		unit, err := strconv.ParseInt(digits, 16, 32)
		if err != nil {
			return "", fmt.Errorf(`the pattern has \%s, which is no character`, escaped)
		}
		units = append(units, rune(unit))
	}
	if len(units) == 2 {
		units = []rune{utf16.DecodeRune(units[0], units[1])}
	}
	if len(units) != 1 || utf16.IsSurrogate(units[0]) {
		return "", fmt.Errorf(`the pattern has \%s, which is no whole character`, escaped)
	}
	return fmt.Sprintf(`\x{%X}`, units[0]), nil
}
