package concrete

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

const (
	// selfSufficient programs are a command by their name alone.
	selfSufficient = `pytest|jest|vitest|rspec|tox|phpunit|tsc|eslint|mypy|staticcheck`
	// programs need an argument.
	programs = `npm|npx|pnpm|yarn|bunx?|deno|cargo|python3?|pip3?|uv|poetry|ruff|mvn|gradle|dotnet|docker|docker-compose|podman|kubectl|` +
		`curl|wget|psql|pg_\w+|sqlite3|grep|rg|jq|bash|sh|gofmt|golangci-lint|sqlc|goose|alembic|k6|ddx|mise|mkdir|terraform`
	// English words that are also programs need an argument that is not English.
	guarded = `go (?:test|build|run|vet|get|mod|generate|install|fmt|tool|list)\b|` +
		`git (?:status|diff|log|grep|add|commit|ls-files|show|tag)\b|` +
		`(?:make|just|task|mix|rake|rails|bundle|flutter|swift) ` +
		`(?:test|build|lint|check|ci|migrate|run|exec|all|verify|e2e|\w+[:_-]\w+)\b|` +
		`(?:node|test|ls|cat|find|diff) (?:-\w|--\w|\S+[./]\w)`
	prefixes = `^(?:[$>] +|\w+=\S* +|cd \S+ *(?:&&|;) *|sudo +|time +|! +)*`
)

var (
	inProse = regexp.MustCompile(`(?:^|[\s(;,:"])((?:(?:` + selfSufficient + `)\b|(?:` + programs + `) +(?:[-.'"$]|` +
		`(?:run|test|install|ci|exec|build|compose|check|clippy|fmt|up|sync|bead|doc|` +
		`playwright|prisma|vitest|jest|tsc|lint)\b|\S+[./:]\w)|` +
		guarded + `|\./[\w./-]+\.sh\b)[^\n;,|]*)`)
	known = regexp.MustCompile(prefixes + `(?:(?:` + selfSufficient + `|make)(?: |$)|(?:` + programs + `) +\S|` + guarded +
		`|\./[\w./-]+(?:\.sh$| +\S)|\./[\w-]+$|[\w./-]+\.sh(?: |$))`)
	// shaped is any lower-case program with an argument.
	shaped = regexp.MustCompile(prefixes + `[a-z][\w./-]* +[^\s=(:{]`)
	// bare is a line without backticks that can only be a command.
	bare    = regexp.MustCompile(`^(?:\$ \S|\./\w|(?:make|just) [a-z-]+\.?$|[a-z][\w./-]*(?: [\w:-]+)? (?:--?[a-z]|\./))`)
	english = regexp.MustCompile(`(?i)^(?:run|see|tbd|todo|none|no|not|to|as|same|manual|manually)(?: [a-z ]*)?$|` +
		`^[a-z ]* (?:the|relevant|appropriate|usual|your|here|needed|sure)\b[a-z ]*$|^\w+ (?:\.\.\.|…)$`)
	// idle is a command that only fills the place of one.
	idle    = regexp.MustCompile(`^(?:\$ +)?(?:echo|printf|true|exit|sleep)\b[^|>&;$]*$`)
	request = regexp.MustCompile(`\b(?:GET|POST|PUT|PATCH|DELETE) /\S*`)
)

// Commands returns the calls of well-known programs in the words, with or without backticks.
func Commands(words markdown.Words) []string { return commands(words, known) }

// Invocations is Commands for a place where only commands are expected, so
// that code which is shaped like one counts too.
func Invocations(words markdown.Words) []string {
	found := commands(words, known, shaped)
	if len(found) == 0 && len(words.Literals()) == 0 {
		for line := range strings.Lines(words.Text) {
			line = strings.TrimSpace(line)
			if bare.MatchString(line) && isRealCommand(line) {
				found = append(found, line)
			}
		}
	}
	return found
}

func isRealCommand(line string) bool { return !english.MatchString(line) && !idle.MatchString(line) }

// Requests returns the HTTP requests in the words, such as "GET /".
func Requests(words markdown.Words) []string { return request.FindAllString(words.Text, -1) }

func commands(words markdown.Words, shapes ...*regexp.Regexp) []string {
	var found []string
	for _, literal := range words.Literals() {
		for line := range strings.Lines(literal) {
			line = strings.TrimSpace(line)
			shaped := slices.ContainsFunc(shapes, func(shape *regexp.Regexp) bool { return shape.MatchString(line) })
			if shaped && isRealCommand(line) {
				found = append(found, strings.TrimPrefix(line, "$ "))
			}
		}
	}
	for _, match := range inProse.FindAllStringSubmatch(words.Masked('|', markdown.Literal), -1) {
		found = append(found, strings.TrimSpace(match[1]))
	}
	return found
}
