// Package shellwrite tells what a shell command would write or read, without running it.
package shellwrite

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// Kind says what a write does.
type Kind string

// The kinds of write.
const (
	File    Kind = "file"
	Folder  Kind = "folder"
	Removal Kind = "removal"
	// Project is the work of a generator or package manager, which names no path.
	Project Kind = "project"
)

// Write is one thing that a command would change.
type Write struct {
	Kind Kind
	// Path is relative to where the command starts, unless it is absolute. It
	// is empty when the command does not show it.
	Path string
}

// Bounds on a command, whose parser recurses.
const (
	maxNesting = 8
	maxOpeners = 5000
)

// Scan lists the writes of a command line or script, in order.
func Scan(command string) []Write {
	s := scanner{dir: ".", variables: map[string]string{"HOME": "~"}}
	s.script(command)
	return s.writes
}

type scanner struct {
	dir       string
	variables map[string]string
	depth     int
	writes    []Write
	reads     []string
	// wary also records what a command may write; see Possible.
	wary bool
}

var (
	looseRedirect  = lazy.MustCompile(`(?:^|\s)>>?\s*["']?([^\s"'&;|<>()]+)`)
	quotedEscape   = lazy.MustCompile(`\\(["$\\])`)
	unquotedEscape = lazy.MustCompile(`\\([ ';])`)
)

func (s *scanner) script(text string) {
	if s.depth == maxNesting {
		s.suspect("")
		return
	}
	s.depth++
	defer func() { s.depth-- }()
	if strings.Count(text, "(")+strings.Count(text, "{") <= maxOpeners {
		if file, err := syntax.NewParser().Parse(strings.NewReader(text), ""); err == nil {
			syntax.Walk(file, s.visit)
			return
		}
	}
	// A command that no shell would run is still an attempt to write.
	s.suspect("")
	first, _, _ := strings.Cut(text, "\n")
	for _, match := range looseRedirect.FindAllStringSubmatch(first, -1) {
		s.add(File, match[1])
	}
}

func (s *scanner) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil && node.Value != nil && len(s.text(node.Value)) < 4096 {
			s.variables[node.Name.Value] = s.text(node.Value)
		}
	case *syntax.Subshell:
		s.subshell(node.Stmts)
		return false
	case *syntax.CmdSubst:
		s.subshell(node.Stmts)
		return false
	case *syntax.BinaryCmd:
		for _, statement := range slices.Backward(lastToFirst(node)) {
			syntax.Walk(statement, s.visit)
		}
		return false
	case *syntax.Stmt:
		stdin := s.redirects(node.Redirs)
		if call, ok := node.Cmd.(*syntax.CallExpr); ok {
			args := make([]string, len(call.Args))
			for i, arg := range call.Args {
				args[i] = s.text(arg)
			}
			s.run(args, stdin)
		}
	}
	return true
}

// subshell scans statements whose change of folder ends with them.
func (s *scanner) subshell(statements []*syntax.Stmt) {
	dir := s.dir
	for _, statement := range statements {
		syntax.Walk(statement, s.visit)
	}
	s.dir = dir
}

// lastToFirst flattens a chain such as a | b && c, which may be too long for Walk to recurse into.
func lastToFirst(chain *syntax.BinaryCmd) (statements []*syntax.Stmt) {
	for {
		statements = append(statements, chain.Y)
		inner, ok := chain.X.Cmd.(*syntax.BinaryCmd)
		if !ok || len(chain.X.Redirs) > 0 {
			return append(statements, chain.X)
		}
		chain = inner
	}
}

// redirects records the files that output goes to, and returns what is fed to standard input.
func (s *scanner) redirects(all []*syntax.Redirect) (stdin string) {
	for _, redirect := range all {
		target := s.text(redirect.Word)
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob, syntax.RdrInOut:
			if target != "" {
				s.add(File, target)
			}
		case syntax.DplOut:
			if strings.Trim(target, "0123456789-") != "" {
				s.add(File, target)
			}
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = s.text(redirect.Hdoc)
		case syntax.WordHdoc:
			stdin = target
		}
	}
	return stdin
}

// unknown stands for a part of a word that only running the command would tell.
const unknown = "$"

func (s *scanner) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return s.join(word.Parts, unquotedEscape())
}

func (s *scanner) join(parts []syntax.WordPart, escapes *regexp.Regexp) string {
	var out strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			out.WriteString(escapes.ReplaceAllString(part.Value, "$1"))
		case *syntax.SglQuoted:
			out.WriteString(part.Value)
		case *syntax.DblQuoted:
			out.WriteString(s.join(part.Parts, quotedEscape()))
		case *syntax.ParamExp:
			out.WriteString(s.variable(part))
		case *syntax.ProcSubst:
			out.WriteString("/dev/fd/0")
		default:
			out.WriteString(unknown)
		}
	}
	return out.String()
}

func (s *scanner) variable(param *syntax.ParamExp) string {
	if param.Param == nil {
		return unknown
	}
	if param.Param.Value == "PWD" && path.IsAbs(s.dir) {
		return s.dir
	}
	if value, set := s.variables[param.Param.Value]; set {
		return value
	}
	return unknown + param.Param.Value
}

func (s *scanner) resolve(name string) string {
	if !strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "~") {
		name = s.dir + "/" + name
	}
	if s.wary {
		return name // after a link, .. does not lead back
	}
	return path.Clean(name)
}

func (s *scanner) add(kind Kind, names ...string) {
	for _, name := range names {
		base := path.Base(name)
		switch {
		case strings.HasPrefix(path.Clean(name), "/dev/"), name == "-":
		case name == "", name == "{}", strings.Contains(base, unknown) && path.Ext(base) == "":
			s.writes = append(s.writes, Write{Kind: kind})
		default:
			s.writes = append(s.writes, Write{Kind: kind, Path: s.resolve(name)})
		}
	}
}
