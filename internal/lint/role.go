package lint

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

const (
	endedWords  = `superseded|superceded|deprecated|retired|withdrawn|rejected|obsolete|archived|abandoned|cancelled|canceled`
	movedWords  = `replaced|moved|merged|folded`
	retiredWord = `(?:` + endedWords + `|(?:` + movedWords + `) (?:by|to|into))`
)

var (
	// guideName is the name of a file that describes its folder, or is there to be copied.
	guideName = lazy.MustCompile(`(?i)^(?:readme\b.*|_?(?:[a-z]+[-_])?(?:(?:0+|x+|n+)[-_])?(?:readme|index|template))$`)
	// noteName ends the name of a file that accompanies an artifact, such as FEAT-001-notes.
	noteName = lazy.MustCompile(`(?i)[-_. ](?:notes|template)$`)
	// serialName opens with an id such as SD-012. Four digits are a year.
	serialName = lazy.MustCompile(`^[A-Z]+-\d{2,3}(?:\D|$)`)
	// noteFolder holds what was said about artifacts, and asideFolder what is not in force.
	noteFolder  = lazy.MustCompile(`(?i)\b(?:notes|reviews)(?:/|$)`)
	asideFolder = lazy.MustCompile(`(?i)(?:^|/)[_.]?(?:archived?|superseded|deprecated|templates)(?:/|$)`)

	// These three match text in its Plain form.
	retiredStatus = lazy.MustCompile(`^` + retiredWord + `\b`)
	retiredBanner = lazy.MustCompile(`^(?:(?:note|warning|important|status) )*` +
		`(?:this (?:\pL+ ){0,3}(?:is|was|has been|has) (?:now )?` + retiredWord + `\b|` +
		retiredWord + `(?:$| (?:by|see|on|in favou?r|\d))|(?:` + movedWords + `) (?:by|to|into) )`)
	stillInForce = lazy.MustCompile(`^(?:\S+ ){0,8}?(?:in part|partly|partially|by (?:none|n a|nothing|tbd)|by$)\b`)
)

// isLiveArtifact reports whether a file is meant as an artifact, and is in force. Only such a file is
// held to an id, to sections and to finished text. Its name is relative to the root.
func isLiveArtifact(doc *artifact.Document, name string) bool {
	if guideName.MatchString(doc.Stem()) || asideFolder.MatchString(path.Dir(name)) {
		return false
	}
	front := doc.Frontmatter
	declared := front.Field("ddx").Present || front.Field("dun").Present || front.Fault != nil
	named := doc.Type != nil || serialName.MatchString(doc.Stem())
	isNote := noteName.MatchString(doc.Stem()) && serialName.MatchString(doc.Stem()) || noteFolder.MatchString(path.Dir(name))
	return (declared || named && !isNote) && !isRetired(doc)
}

// isRetired reports whether a document says, in its frontmatter, its status or a banner, that all of it is out of force.
func isRetired(doc *artifact.Document) bool {
	var statuses []string
	for _, prefix := range []string{"ddx.", "dun.", ""} {
		statuses = append(statuses, doc.Frontmatter.Field(prefix+"status").Value)
		for _, successor := range doc.Frontmatter.Values(prefix + "superseded_by") {
			statuses = append(statuses, "superseded by "+successor.Value)
		}
	}
	if slices.ContainsFunc(statuses, func(status string) bool { return says(retiredStatus(), status) }) {
		return true
	}
	return mentionsRetirement(doc) && (says(retiredStatus(), doc.Status().Value) || hasRetiredBanner(doc))
}

// mentionsRetirement is a quick test that avoids parsing the words at the top of most documents.
func mentionsRetirement(doc *artifact.Document) bool {
	const top = 1500
	_, body := doc.Split()
	opening := strings.ToLower(body[:min(len(body), top)])
	for word := range strings.SplitSeq(endedWords+"|"+movedWords, "|") {
		if strings.Contains(opening, word) {
			return true
		}
	}
	return false
}

// hasRetiredBanner reads the first paragraphs, above any section.
func hasRetiredBanner(doc *artifact.Document) bool {
	const top = 4
	units := doc.Units()
	for _, unit := range units[:min(len(units), top)] {
		if unit.Kind == markdown.Heading && !unit.IsTitle() {
			break
		}
		if unit.Kind == markdown.Paragraph && says(retiredBanner(), unit.Text()) {
			return true
		}
	}
	return false
}

// says reports whether a text opens with words of retirement that it does not go on to limit.
func says(retired *regexp.Regexp, text string) bool {
	const opening = 120
	text = artifact.Plain(text[:min(len(text), opening)])
	return retired.MatchString(text) && !stillInForce.MatchString(text)
}
