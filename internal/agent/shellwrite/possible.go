package shellwrite

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// Possible is Scan for a caller that must not miss a write. It adds those that are only likely, and has no
// path for one that it is unsure of. The command starts in the absolute dir. Paths keep their .. parts.
// Fetching a project's declared dependencies is no write.
func Possible(command, dir string) []Write {
	s := scanner{dir: dir, variables: map[string]string{"HOME": "~"}, wary: true}
	s.script(command)
	for i, write := range s.writes {
		if obscure.MatchString(strings.TrimPrefix(write.Path, dir)) {
			s.writes[i].Path = ""
		}
	}
	return s.writes
}

var (
	// obscure matches a path that the shell would expand to one in another folder.
	obscure = lazy.MustCompile(`[$\\]|\{.*(\.\.|/).*\}|^~[^/]|[*?\[].*/\.\./`)
	// onlyFetches matches the commands that install what a project already asks for.
	onlyFetches = lazy.MustCompile(`^(?:(?:npm|pnpm|yarn|bun)(?: (?:install|i|ci))?|python[\d.]* venv \.?venv)$`)
	// rewriting matches the options with which a formatter or a linter changes the files that it is given.
	rewriting = lazy.MustCompile(`^--(?:write|fix|in-place)$`)
	linking   = lazy.MustCompile(`^(?:-[a-zA-Z]*[ls][a-zA-Z]*|--link|--symbolic-link)$`)
	unpacking = lazy.MustCompile(`^(?:-?[a-zA-Z]*x[a-zA-Z]*|--extract)$`)
)

// suspect records files that may be written.
func (s *scanner) suspect(names ...string) {
	if s.wary {
		s.add(File, names...)
	}
}

// suspectProgram covers the programs whose writes Scan does not count.
func (s *scanner) suspectProgram(program string, args, operands []string) {
	if !s.wary {
		return
	}
	is := func(names ...string) bool { return slices.Contains(names, program) }
	has := func(words ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(words, arg) })
	}
	after := func(at int) []string { return slices.DeleteFunc(slices.Clone(args[at+1:]), isFlag) }
	rewriteFlag := slices.IndexFunc(args, rewriting.MatchString)
	takesSource := slices.ContainsFunc(args, func(arg string) bool { return arg == "-s" || strings.HasPrefix(arg, "--source") })
	switch {
	case is("popd"), is("cd") && len(operands) == 0:
		s.dir = "/" + unknown
	case is("ln"), is("cp") && slices.ContainsFunc(args, linking.MatchString):
		s.suspect("") // a later write may go through the link
	case is("unzip") && !has("-l", "-p"), is("tar") && len(args) > 0 && unpacking.MatchString(args[0]):
		s.suspect("")
	case is("git cherry-pick", "git am", "git revert"), is("git stash") && has("pop", "apply"), is("git restore") && takesSource:
		s.suspect("")
	case is("git checkout") && len(operands) > 1 && len(args) > 1 && !isFlag(args[1]) && args[1] != "HEAD":
		s.suspect(operands[1:]...)
	case is("truncate", "chmod") && len(operands) > 0:
		s.suspect(operands[min(1, len(operands)-1):]...)
	case is("awk", "gawk") && has("inplace") && len(operands) > 2:
		s.suspect(operands[2:]...)
	case is("ed", "ex", "vi", "vim", "sponge"), is("gofmt", "goimports") && has("-w"):
		s.suspect(operands...)
	case rewriteFlag >= 0 && !is("sed") && len(after(rewriteFlag)) > 0:
		s.suspect(after(rewriteFlag)...)
	case rewriteFlag >= 0 && !is("sed"):
		s.suspect("")
	}
}
