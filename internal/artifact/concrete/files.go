// Package concrete finds what a machine could act on in a passage: the files
// and the commands that it names.
package concrete

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

var (
	pathLike = regexp.MustCompile(`(?:\w+://)?[\pL\pN\pM_.*/@+~$<>-]+(?:(?:\{[^\s{}]*\}|\[[\w.]+\]|\(\w+\)/)[\pL\pN\pM_.*/@+-]*)*`)
	// suffix is any extension; without a folder before it, it must be a common one.
	suffix       = regexp.MustCompile(`[^./]\.(?:[a-z][a-z0-9]{0,9}|\*|\{[a-z,]+\})$`)
	commonSuffix = regexp.MustCompile(`[^./]\.(?:go|mod|sum|work|rs|py|rb|exs?|heex|java|kts?|swift|c|h|cpp|cs|php|` +
		`[cm]?[jt]sx?|vue|svelte|astro|dart|html?|gohtml|tmpl|templ|s?css|sql|prisma|proto|graphql|` +
		`jsonl?|ya?ml|toml|ini|cfg|conf|xml|csv|lock|tf|sh|mdx?|txt|feature|example|gradle)$`)
	wellKnown = regexp.MustCompile(`^(?:(?:Make|Docker|Just|just|Gem|Rake|Proc|Caddy)file|` +
		`\.(?:env|gitignore|dockerignore|editorconfig|\w+rc))$`)
	product = regexp.MustCompile(`^(?i:node|next|nuxt|vue|react|express|nest|three|d3|chart|alpine|ember|angular|knex|solid)\.js$`)
	host    = regexp.MustCompile(`^(?:\w+://|[\w.-]+\.(?:com|org|net|io|dev|in|land)/)`)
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
