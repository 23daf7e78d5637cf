package shellwrite

import (
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

var (
	// generator matches the commands that set up a project or fetch its dependencies.
	generator = lazy.MustCompile(`^(?:(?:npm|pnpm|yarn|bun) (?:init|create|install|i|add|ci)|yarn$|` +
		`(?:npx|bunx|pnpm dlx|yarn dlx) (?:create-\S+|\S+ (?:init|new|create))|create-\S+|go (?:mod init|mod tidy|get)|` +
		`(?:cargo|poetry|uv|deno|dotnet|flutter|rails|mix|ng|nest|gradle|composer|bundle|expo|swift package) ` +
		`(?:init|new|add|create|create-project|generate)|` +
		`django-admin start(?:project|app)|python[\d.]* venv|virtualenv|git clone)(?: |@|$)`)
	patchedFile = lazy.MustCompile(`(?m)^(?:[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): |\+\+\+ (?:b/)?)([^\t\n]+)`)
	// scriptWrite matches the usual ways of writing a file in Python, JavaScript, Ruby and PHP.
	scriptWrite = lazy.MustCompile(`\bopen\(\s*(?:["']([^"']+)["']|[^,()]+),\s*(?:mode\s*=\s*)?["'][wax][bt+]*["']|` +
		`(?:["']([^"']+)["']\s*\))?\.write_(?:text|bytes)\(|` +
		`(?:\b(?:write|append)File(?:Sync)?|\bFile\.write|\bfile_put_contents)\(\s*(?:["']([^"']+)["'])?`)
	harmlessFlag = lazy.MustCompile(`^(?:-[hg]|--(?:help|version|dry-run|global))$`)
	inPlace      = lazy.MustCompile(`^(?:-[Enprlas]*i|--in-place)`)
	scriptFlag   = lazy.MustCompile(`^(?:-[Enprlasi]*e|-f|--expression|--file)$`)
)

// run records the writes of one program, given its arguments and standard input.
func (s *scanner) run(args []string, stdin string) {
	args = unwrap(args)
	if len(args) == 0 {
		return
	}
	program, args := path.Base(args[0]), args[1:]
	for program == "git" && len(args) > 2 && (args[0] == "-C" || args[0] == "-c") {
		if args[0] == "-C" {
			defer func(dir string) { s.dir = dir }(s.dir)
			s.dir = s.resolve(args[1])
		}
		args = args[2:]
	}
	operands := slices.DeleteFunc(slices.Clone(args), isFlag)
	if program == "git" && len(operands) > 0 {
		program, operands = "git "+operands[0], operands[1:]
	}
	switch strings.TrimRight(program, "0123456789.") {
	case "cd", "pushd":
		if len(operands) > 0 {
			s.dir = s.resolve(operands[0])
		}
	case "sh", "bash", "zsh", "dash", "eval":
		s.shell(program, args, stdin)
	case "touch", "tee":
		s.add(File, operands...)
	case "mkdir":
		s.add(Folder, operands...)
	case "rm", "rmdir", "unlink", "git rm":
		s.add(Removal, operands...)
	case "cp", "mv", "ln", "install", "rsync", "git mv":
		s.copy(program, targetLast(args, operands))
	case "sed", "perl":
		if slices.ContainsFunc(args, inPlace.MatchString) {
			s.add(File, editedFiles(args)...)
		}
	case "apply_patch", "applypatch", "patch":
		s.patch(strings.Join(args, "\n") + "\n" + stdin)
	case "python", "node", "ruby", "php":
		for _, match := range scriptWrite.FindAllStringSubmatch(strings.Join(args, " ")+"\n"+stdin, -1) {
			s.add(File, match[1]+match[2]+match[3])
		}
	case "git apply":
		s.patch(stdin)
	default:
		s.byOption(program, args)
	}
	s.noteReads(program, operands)
	s.suspectProgram(program, args, operands)
	command := strings.Join(append([]string{program}, operands...), " ")
	harmless := slices.ContainsFunc(args, harmlessFlag.MatchString) || s.wary && onlyFetches.MatchString(command)
	if !harmless && generator.MatchString(command) {
		s.add(Project, "")
	}
}

func isFlag(arg string) bool { return strings.HasPrefix(arg, "-") }

// unwrap drops the programs that only start another, with their own options.
func unwrap(args []string) []string {
	wrappers := []string{"sudo", "env", "command", "exec", "nohup", "nice", "timeout", "xargs"}
	for len(args) > 0 && slices.Contains(wrappers, path.Base(args[0])) {
		if slices.Contains(args[:min(2, len(args))], "-v") {
			return nil
		}
		args = args[1:]
		for len(args) > 0 && isWrapperArgument(args[0]) {
			args = args[1:]
		}
	}
	return args
}

// isWrapperArgument accepts a flag, an assignment, a duration and the {} of xargs.
func isWrapperArgument(arg string) bool {
	return isFlag(arg) || strings.Contains(arg, "=") || strings.Trim(arg, "0123456789sm{}") == ""
}

func (s *scanner) shell(program string, args []string, stdin string) {
	at := slices.IndexFunc(args, func(arg string) bool { return isFlag(arg) && strings.HasSuffix(arg, "c") })
	switch {
	case program == "eval":
		s.script(strings.Join(args, " "))
	case at >= 0 && at+1 < len(args):
		dir := s.dir
		s.script(args[at+1])
		s.dir = dir
	default:
		s.script(stdin)
	}
}

// editedFiles returns the operands of sed or perl that are not its script.
func editedFiles(args []string) (files []string) {
	hasScript := false
	for i := 0; i < len(args); i++ {
		switch {
		case scriptFlag.MatchString(args[i]):
			hasScript = true
			i++
		case strings.HasPrefix(args[i], "--expression="):
			hasScript = true
		case !isFlag(args[i]) && args[i] != "":
			files = append(files, args[i])
		}
	}
	if !hasScript && len(files) > 0 {
		return files[1:]
	}
	return files
}

// targetLast moves the folder that -t names to the end of the operands.
func targetLast(args, operands []string) []string {
	at := slices.Index(args, "-t")
	if at < 0 || at+1 == len(args) {
		return operands
	}
	folder := args[at+1]
	return append(slices.DeleteFunc(slices.Clone(operands), func(operand string) bool { return operand == folder }), folder+"/")
}

func (s *scanner) copy(program string, operands []string) {
	if len(operands) < 2 {
		return
	}
	sources, target := operands[:len(operands)-1], operands[len(operands)-1]
	if program == "mv" || program == "git mv" {
		s.add(Removal, sources...)
	}
	for _, source := range sources {
		// Only the names tell a folder from a file.
		losesExtension := path.Ext(target) == "" && path.Ext(source) != ""
		if strings.HasSuffix(target, "/") || target == "." || losesExtension {
			s.add(File, path.Join(target, path.Base(source)))
		} else {
			s.add(File, target)
		}
	}
}

func (s *scanner) patch(text string) {
	matches := patchedFile.FindAllStringSubmatch(text, -1)
	for _, match := range matches {
		s.add(File, strings.TrimSpace(match[1]))
	}
	if len(matches) == 0 && !strings.Contains(text, "--help") {
		s.add(File, "")
	}
}

// byOption covers the programs that write only when an option says so.
func (s *scanner) byOption(program string, args []string) {
	for i, arg := range args {
		rest := args[i+1:]
		switch {
		case program == "dd" && strings.HasPrefix(arg, "of="):
			s.add(File, strings.TrimPrefix(arg, "of="))
		case program == "find" && arg == "-delete":
			s.add(Removal, "")
		case program == "find" && (arg == "-exec" || arg == "-execdir"):
			end := slices.IndexFunc(rest, func(arg string) bool { return arg == ";" || arg == "+" })
			s.run(rest[:max(end, 0)], "")
		case len(rest) == 0:
		case (program == "curl" || program == "sort") && (arg == "-o" || arg == "--output"), program == "wget" && arg == "-O":
			s.add(File, rest[0])
		}
	}
}
