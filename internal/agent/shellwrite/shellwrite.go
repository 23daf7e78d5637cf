// Package shellwrite tells what a shell command would write, without running it.
package shellwrite

import (
	"path"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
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
	s := scanner{dir: ".", variables: map[string]string{}}
	s.script(command)
	return s.writes
}

type scanner struct {
	dir       string
	variables map[string]string
	depth     int
	writes    []Write
}

var looseRedirect = regexp.MustCompile(`(?:^|\s)>>?\s*["']?([^\s"'&;|<>()]+)`)

func (s *scanner) script(text string) {
	if s.depth++; s.depth > maxNesting {
		s.depth--
		return
	}
	defer func() { s.depth-- }()
	if file := parse(text); file != nil {
		syntax.Walk(file, s.visit)
		return
	}
	// A command that no shell would run was an attempt all the same.
	first, _, _ := strings.Cut(text, "\n")
	for _, match := range looseRedirect.FindAllStringSubmatch(first, -1) {
		s.add(File, match[1])
	}
}

func parse(text string) *syntax.File {
	if strings.Count(text, "(")+strings.Count(text, "{") > maxOpeners {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil
	}
	return file
}

func (s *scanner) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil && node.Value != nil && len(s.text(node.Value)) < 4096 {
			s.variables[node.Name.Value] = s.text(node.Value)
		}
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

// redirects notes the files that output goes to, and returns what is fed to standard input.
func (s *scanner) redirects(all []*syntax.Redirect) (stdin string) {
	for _, redirect := range all {
		switch target := s.text(redirect.Word); redirect.Op {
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
	return s.join(word.Parts, false)
}

func (s *scanner) join(parts []syntax.WordPart, quoted bool) string {
	var out strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if quoted {
				out.WriteString(strings.NewReplacer(`\"`, `"`, `\$`, `$`, `\\`, `\`).Replace(part.Value))
			} else {
				out.WriteString(strings.NewReplacer(`\ `, ` `, `\'`, `'`, `\;`, `;`).Replace(part.Value))
			}
		case *syntax.SglQuoted:
			out.WriteString(part.Value)
		case *syntax.DblQuoted:
			out.WriteString(s.join(part.Parts, true))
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
	if value, set := s.variables[param.Param.Value]; set {
		return value
	}
	if param.Param.Value == "HOME" {
		return "~"
	}
	return unknown + param.Param.Value
}

func (s *scanner) resolve(name string) string {
	if strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") {
		return path.Clean(name)
	}
	return path.Join(s.dir, name)
}

func (s *scanner) add(kind Kind, names ...string) {
	for _, name := range names {
		base := path.Base(name)
		switch {
		case strings.HasPrefix(name, "/dev/"), name == "-":
		case name == "", name == "{}", strings.Contains(base, unknown) && path.Ext(base) == "":
			s.writes = append(s.writes, Write{Kind: kind})
		default:
			s.writes = append(s.writes, Write{Kind: kind, Path: s.resolve(name)})
		}
	}
}
