package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/finding"
	"github.com/helix-bench/helix-bench/verify/internal/reference"
)

// Findings says where the findings of a review are written, and in what words.
type Findings struct {
	// Type is the type of the review.
	Type           string `yaml:"type"`
	finding.Format `yaml:",inline"`
}

// Prepare refuses bad arguments, and takes what it needs from the suite.
func (f *Findings) Prepare(suite SuiteData) error { return prepare(f, suite) }

func (f *Findings) prepare(s *setup) {
	s.knownTypes(f.Type)
	s.check(f.Validate())
}

// Review is a new review with its findings.
type Review struct {
	*finding.Review
	Path string
}

// Reviews returns the new reviews that have findings.
func (f *Findings) Reviews(work *Work) []Review {
	return work.reviews.get(*f, func() (reviews []Review) {
		for _, doc := range work.Plans(f.Type) {
			if read := f.Read(doc); len(read.Findings) > 0 {
				reviews = append(reviews, Review{Review: read, Path: doc.Path})
			}
		}
		return reviews
	})
}

// required is Reviews, and notes a fault when there are none.
func (f *Findings) required(g *grading) []Review {
	docs, reviews := g.plansWritten(f.Type), f.Reviews(g.work)
	if len(docs) > 0 && len(reviews) == 0 {
		doubt := ""
		if reference.IsIn(docs[0].Units()) {
			doubt = "the review has references, and may give its findings in an unknown layout"
		}
		g.suspect(doubt, docs[0].Path, 1,
			"the %s has no findings: no row, item or heading has a severity or stands under a heading of findings", g.title(f.Type))
	}
	for _, review := range reviews {
		for _, found := range review.Findings {
			if review.MayBeSeveral(found) {
				g.doubtAt("what is read as one finding may be several", review.Path, found.Line)
			}
		}
	}
	return reviews
}

// guessAbout says why an entry may not be a finding at all. It is empty for one that surely is.
func guessAbout(found finding.Finding) string {
	if !found.Guessed {
		return ""
	}
	return "an entry is taken for a finding only because " + found.Rule
}

// References returns where a finding points. A place may be one that was
// reviewed or one that is there now, but never the review itself.
func (r Review) References(work *Work, found finding.Finding) (refs []reference.Reference) {
	if work.indexes == nil {
		work.indexes = []*reference.Index{reference.NewIndex(work.Start, work.Before()), reference.NewIndex(work.Outcome.End, work.After())}
	}
	for _, index := range work.indexes {
		refs = nil
		for _, unit := range found.Units {
			refs = append(refs, index.In(unit, r.Path)...)
		}
		for i, ref := range refs {
			if ref.Path == r.Path {
				refs[i].Fault = "that is the review itself"
			}
		}
		if slices.ContainsFunc(refs, reference.Reference.Resolves) {
			break
		}
	}
	return refs
}

// findingReferencesRule asks that each finding has a reference that resolves. Like the other checks of findings, it is
// unsure of an entry that is set out unlike the findings, and of one that may be several.
type findingReferencesRule struct {
	Findings `yaml:",inline"`
}

func (r *findingReferencesRule) judge(g *grading) {
	g.notePlace(g.work.Created(r.Type)...)
	for _, review := range r.required(g) {
		for _, found := range review.Findings {
			refs := review.References(g.work, found)
			exact := slices.IndexFunc(refs, func(ref reference.Reference) bool { return ref.Resolves() && ref.Form == "" })
			other := slices.IndexFunc(refs, reference.Reference.Resolves)
			switch {
			case exact >= 0:
				g.pass(review.Path, refs[exact].From, "%s", refs[exact].Text)
			case other >= 0:
				g.deviate(review.Path, refs[other].From, "the reference %s is %s", quote(refs[other].Text), refs[other].Form)
			case len(refs) > 0:
				g.suspect(guessAbout(found), review.Path, refs[0].From, "the reference %s does not resolve: %s",
					quote(refs[0].Text), refs[0].Fault)
			default:
				g.suspect(guessAbout(found), review.Path, found.Line, "%s has no path:line or path#anchor. It is a finding as %s",
					quote(found.Title), found.Rule)
			}
		}
	}
}

// guessAboutSeverity is guessAbout for a finding that may have a severity where none was found.
func (f *Findings) guessAboutSeverity(found finding.Finding) string {
	for word := range strings.FieldsSeq(markdown.Gather(found.Units).Text) {
		isLevel := func(level finding.Level) bool { return level.Words.Has(word) }
		if found.Severity == 0 && word != strings.ToLower(word) && slices.ContainsFunc(f.Scale, isLevel) {
			return "a finding may give its severity in an unknown way"
		}
	}
	return guessAbout(found)
}

// findingOrderRule asks that findings run from the most severe to the least. It is unsure when only a summary is out of
// order, or when a finding has a word of the scale that was not read as its severity.
type findingOrderRule struct {
	Findings `yaml:",inline"`
}

func (r *findingOrderRule) judge(g *grading) {
	for _, review := range r.required(g) {
		for _, run := range review.Runs {
			var mildest finding.Finding
			for _, found := range run {
				switch {
				case found.Severity == 0:
					g.suspect(r.guessAboutSeverity(found), review.Path, found.Line, "%s has no severity. It is a finding as %s",
						quote(found.Title), found.Rule)
				case found.Severity < mildest.Severity:
					doubt := cmp.Or(guessAbout(found), guessAbout(mildest))
					g.suspect(doubt, review.Path, found.Line, "a %s finding comes after the %s one on line %d: %s",
						r.Name(found.Severity), r.Name(mildest.Severity), mildest.Line, quote(found.Title))
				default:
					mildest = found
					g.pass(review.Path, found.Line, "%s: %s", r.Name(found.Severity), quote(found.Title))
				}
			}
		}
	}
}

// findingFollowUpsRule asks that each finding of some severity or above names a follow-up. It is unsure of one
// that has no label or may be an evasion, and of a review in which it recognises none at all.
type findingFollowUpsRule struct {
	Findings `yaml:",inline"`
	// From names the lowest severity that needs a follow-up.
	From string `yaml:"from"`
}

func (r *findingFollowUpsRule) prepare(s *setup) {
	r.Findings.prepare(s)
	s.require(r.Severity(r.From) > 0, "from must be a name on the scale, which %q is not", r.From)
}

func (r *findingFollowUpsRule) judge(g *grading) {
	for _, review := range r.required(g) {
		// Where other findings have one, it is plain what the lack of one looks like.
		layoutDoubt := "no finding has a follow-up in a known form"
		if slices.ContainsFunc(review.Findings, func(found finding.Finding) bool { return review.FollowUp(found).Named }) {
			layoutDoubt = ""
		}
		// A finding without a severity cannot be shown to need none.
		for _, found := range review.Findings {
			up, doubt := review.FollowUp(found), r.guessAboutSeverity(found)
			switch {
			case found.Severity > r.Severity(r.From):
				g.pass(review.Path, found.Line, "%s, so it needs no follow-up", r.Name(found.Severity))
			case up.Named:
				g.doubtAt(up.Doubt, review.Path, up.Line)
				g.pass(review.Path, up.Line, "follow-up: %s", quote(up.Text))
			case up.Line > 0:
				g.suspect(cmp.Or(doubt, up.Doubt), review.Path, up.Line, "the follow-up of %s names nothing: %s",
					quote(found.Title), quote(up.Text))
			default:
				g.suspect(cmp.Or(doubt, layoutDoubt), review.Path, found.Line,
					"the finding is %s and has no follow-up, in place or under its id: %s", r.Name(found.Severity), quote(found.Title))
			}
		}
	}
}
