// Package concrete finds what a machine could act on in a passage: the files
// and the commands that it names.
package concrete

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

var (
	pathLike = lazy.MustCompile(`(?:\w+://)?[\pL\pN\pM_.*/@+~$<>-]+(?:(?:\{[^\s{}]*\}|\[[\w.]+\]|\(\w+\)/)[\pL\pN\pM_.*/@+-]*)*`)
	// suffix is any extension; without a folder before it, it must be a common one.
	suffix       = lazy.MustCompile(`[^./]\.(?:[a-z][a-z0-9]{0,9}|\*|\{[a-z,]+\})$`)
	commonSuffix = lazy.MustCompile(`[^./]\.(?:go|mod|sum|work|rs|py|rb|exs?|heex|java|kts?|swift|c|h|cpp|cs|php|` +
		`[cm]?[jt]sx?|vue|svelte|astro|dart|html?|gohtml|tmpl|templ|s?css|sql|prisma|proto|graphql|` +
		`jsonl?|ya?ml|toml|ini|cfg|conf|xml|csv|lock|tf|sh|mdx?|txt|feature|example|gradle)$`)
	wellKnown = lazy.MustCompile(`^(?:(?:Make|Docker|Just|just|Gem|Rake|Proc|Caddy)file|` +
		`\.(?:env|gitignore|dockerignore|editorconfig|\w+rc))$`)
	product = lazy.MustCompile(`^(?i:node|next|nuxt|vue|react|express|nest|three|d3|chart|alpine|ember|angular|knex|solid)\.js$`)
	host    = lazy.MustCompile(`^(?:\w+://|[\w.-]+\.(?:com|org|net|io|dev|in|land)/)`)
)

// Files returns the paths and globs that the words name, whether or not they exist.
func Files(words markdown.Words) []string { return paths(words, isFile) }

// Folders returns the folders, below the top level, that the words name with a closing slash.
func Folders(words markdown.Words) []string {
	return paths(words, func(name string) bool { return strings.HasSuffix(name, "/") && strings.Count(name, "/") > 1 })
}

func paths(words markdown.Words, fits func(string) bool) []string {
	var found []string
	for _, name := range pathLike.FindAllString(words.WithTargets(), -1) {
		example := strings.Contains(name, "...") || strings.ContainsAny(name, "<>") || strings.HasPrefix(name, "path/to/")
		if example || host.MatchString(name) {
			continue
		}
		name = strings.TrimPrefix(strings.TrimRight(name, ".-"), "./")
		if fits(name) {
			found = append(found, name)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func isFile(name string) bool {
	base := path.Base(name)
	switch {
	case product.MatchString(base) && (base == name || base != strings.ToLower(base)), strings.Trim(name, "*/.") == "":
		return false
	case wellKnown.MatchString(base), commonSuffix.MatchString(base):
		return true
	}
	return strings.Contains(name, "/") && name[0] != '/' && (suffix.MatchString(base) || strings.Contains(base, "*"))
}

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
	inProse = lazy.MustCompile(`(?:^|[\s(;,:"])((?:(?:` + selfSufficient + `)\b|(?:` + programs + `) +(?:[-.'"$]|` +
		`(?:run|test|install|ci|exec|build|compose|check|clippy|fmt|up|sync|bead|doc|` +
		`playwright|prisma|vitest|jest|tsc|lint)\b|\S+[./:]\w)|` +
		guarded + `|\./[\w./-]+\.sh\b)[^\n;,|]*)`)
	known = lazy.MustCompile(prefixes + `(?:(?:` + selfSufficient + `|make)(?: |$)|(?:` + programs + `) +\S|` + guarded +
		`|\./[\w./-]+(?:\.sh$| +\S)|\./[\w-]+$|[\w./-]+\.sh(?: |$))`)
	// shaped is any lower-case program with an argument.
	shaped = lazy.MustCompile(prefixes + `[a-z][\w./-]* +[^\s=(:{]`)
	// bare is a line without backticks that can only be a command.
	bare    = lazy.MustCompile(`^(?:\$ \S|\./\w|(?:make|just) [a-z-]+\.?$|[a-z][\w./-]*(?: [\w:-]+)? (?:--?[a-z]|\./))`)
	english = lazy.MustCompile(`(?i)^(?:run|see|tbd|todo|none|no|not|to|as|same|manual|manually)(?: [a-z ]*)?$|` +
		`^[a-z ]* (?:the|relevant|appropriate|usual|your|here|needed|sure)\b[a-z ]*$|^\w+ (?:\.\.\.|…)$`)
	// idle is a command that only fills the place of one.
	idle    = lazy.MustCompile(`^(?:\$ +)?(?:echo|printf|true|exit|sleep)\b[^|>&;$]*$`)
	request = lazy.MustCompile(`\b(?:GET|POST|PUT|PATCH|DELETE) /\S*`)
)

// Commands returns the calls of well-known programs in the words, with or without backticks.
func Commands(words markdown.Words) []string { return commands(words, known()) }

// Invocations is Commands for a place where only commands are expected, so
// that code which is shaped like one counts too.
func Invocations(words markdown.Words) []string {
	found := commands(words, known(), shaped())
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
