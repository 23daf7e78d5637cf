package evals

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

var (
	// openingKey matches a pattern that begins with a key of the input, up to the quote that opens its value.
	openingKey = lazy.MustCompile(`^\\?"(\w+)\\?"(?:\\s[*?]| [*?])?:(?:\\s[*?]| [*?])?\\?"`)
	extension  = lazy.MustCompile(`\\\.(?:\w{1,5}\??|\([\w?:|]+\))(?:\$|\\b)?$`)
)

// target turns a pattern for a tool's whole input into one for its command, path or skill. isKeyed is true if it named that key.
func (t claudeTool) target(input string) (target string, isKeyed bool, err error) {
	if found := openingKey.FindStringSubmatch(input); found != nil && found[1] == t.key {
		input, isKeyed = input[len(found[0]):], true
	}
	atoms, err := goAtoms(input, false)
	if err != nil {
		return "", false, err
	}
	isClosed := len(atoms) > 0 && atoms[len(atoms)-1] == `"`
	if isClosed {
		atoms = atoms[:len(atoms)-1]
	}
	otherKey := regexp.MustCompile(`\b(?:` + t.key + "|" + t.others + `)\b`)
	if slices.ContainsFunc(atoms, isJSONSyntax) || otherKey.MatchString(input) && !isKeyed {
		return "", false, fmt.Errorf("input_match depends on the JSON of Claude Code's call, and only its %s is recorded", t.key)
	}
	if isKeyed && hasOuterChoice(atoms) {
		return "", false, errors.New("input_match has an alternative that is not tied to its key")
	}
	atoms, isAnchored := dropWildcard(atoms, isKeyed)
	if t.key == "file_path" {
		allowRelative(atoms)
	}
	if isAnchored {
		atoms = slices.Insert(atoms, 0, "^")
	}
	if isClosed {
		atoms = append(atoms, "$")
	}
	// In JSON a line's end is two plain characters, which a dot matches.
	target, err = compiled(atoms, t.action == outcome.Shell)
	return target, isKeyed, err
}

// isJSONSyntax reports whether an atom matches what JSON puts around or into a value.
func isJSONSyntax(atom string) bool {
	return slices.Contains([]string{`"`, `\\`, `\{`, `\}`, "^", "$", `\A`, `\z`}, atom)
}

// hasOuterChoice reports whether there is a | outside every group.
func hasOuterChoice(atoms []string) bool {
	depth := 0
	for _, atom := range atoms {
		switch {
		case strings.HasPrefix(atom, "("):
			depth++
		case atom == ")":
			depth--
		case atom == "|" && depth == 0:
			return true
		}
	}
	return false
}

// dropWildcard removes an opening such as [^"]*, after which the rest may match anywhere.
func dropWildcard(atoms []string, isAnchored bool) ([]string, bool) {
	if len(atoms) < 3 {
		return atoms, isAnchored
	}
	isAnyCharacter := atoms[0] == "." || atoms[0] == `[^"]`
	isRepeated := atoms[1] == "*" || atoms[1] == "+" && isSlash(atoms[2])
	if isAnyCharacter && isRepeated {
		atoms = atoms[2:]
		if atoms[0] == "?" {
			atoms = atoms[1:]
		}
		return atoms, false
	}
	return atoms, isAnchored
}

func isSlash(atom string) bool { return slices.Contains([]string{"/", `[\\/]`, `[/\\]`}, atom) }

var wordCharacter = lazy.MustCompile(`^\w$`)

// allowRelative lets a slash match the start of a path, since Claude Code's paths are absolute and ours are not.
func allowRelative(atoms []string) {
	for i, atom := range atoms {
		if isSlash(atom) && (i == 0 || !wordCharacter.MatchString(atoms[i-1])) {
			atoms[i] = "(?:^|/)"
		}
	}
}

// namesFile reports whether a pattern is plainly for a path. One sign is enough, but a limit on calls needs two,
// since a wrong guess there would give a pass.
func namesFile(target string, isLimited bool, start tree.Tree) bool {
	pattern := regexp.MustCompile(target)
	hasExtension, hasFolder := extension.MatchString(target), strings.Contains(target, "/")
	isStaged := slices.ContainsFunc(start.Files(), func(file tree.File) bool { return pattern.MatchString(file.Path) })
	if isLimited {
		return hasExtension && (hasFolder || isStaged) || hasFolder && isStaged
	}
	return hasExtension || hasFolder || isStaged
}
