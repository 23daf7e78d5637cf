package scenarios

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/shellword"
)

// plainWord means the same anywhere in a command.
var plainWord = lazy.MustCompile(`^[\w./-]+$`)

// fillCommand puts each value between two parts of a shell command, quoted for the place where it stands.
func fillCommand(around, values []string) (string, error) {
	const standIn = "x"
	parser := syntax.NewParser(syntax.KeepComments(true))
	command, err := parser.Parse(strings.NewReader(strings.Join(around, standIn)), "")
	if err != nil {
		return "", fmt.Errorf("the command cannot be read: %w", err)
	}
	quoted := make([]string, len(values))
	offset := 0
	for i, value := range values {
		offset += len(around[i])
		open, canQuote := quoteAt(command, offset)
		switch {
		case canQuote:
			quoted[i] = open + shellword.POSIX(value) + open
		case plainWord.MatchString(value):
			quoted[i] = value
		default:
			return "", errors.New("a value cannot be quoted in a here-document, a comment, backquotes, ${…} or $((…)); " +
				"set a variable first, as in v={{column}}, and use that")
		}
		offset += len(standIn)
	}
	return interleave(around, quoted), nil
}

// quoteAt returns the quotation mark that is open at an offset of a command, and whether quotes protect a value there.
func quoteAt(command *syntax.File, offset int) (open string, canQuote bool) {
	holds := func(node syntax.Node) bool {
		return int(node.Pos().Offset()) <= offset && offset < int(node.End().Offset())
	}
	canQuote = true
	// Outer nodes come first, so the innermost one decides.
	for node := range syntax.Preorder(command) {
		switch node := node.(type) {
		case *syntax.Redirect:
			canQuote = canQuote && (node.Hdoc == nil || !holds(node.Hdoc))
		case *syntax.Comment, *syntax.ParamExp, *syntax.ArithmExp:
			canQuote = canQuote && !holds(node)
		case *syntax.CmdSubst:
			if holds(node) {
				open, canQuote = "", canQuote && !node.Backquotes
			}
		case *syntax.SglQuoted:
			if holds(node) {
				open = "'"
			}
		case *syntax.DblQuoted:
			if holds(node) {
				open = `"`
			}
		}
	}
	return open, canQuote
}
