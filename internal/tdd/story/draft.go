package story

import (
	"crypto/rand"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// The limits of what is written on a story.
const (
	MaxTitle = 500
	MaxText  = disk.MiB
	maxSlug  = 40
)

// New makes a story that nobody has started.
func New(draft Draft, lane Lane, who string) (Story, error) {
	draft, err := draft.tidy()
	if err != nil {
		return Story{}, err
	}
	if lane == Done {
		return Story{}, Refuse(Invalid, "a new story cannot begin in Done; choose Icebox, Backlog or Current")
	}
	s := Story{ID: newID(), Draft: draft}
	s.enter(lane, None, Event{Action: Add, Who: who, Note: draft.Source.Path})
	return s, nil
}

// newID is six characters, of which the first is a letter, so that no client
// takes it for a number. Ids are random because they name branches, which
// outlive a board and meet those of other people's boards.
func newID() string {
	for {
		if id := strings.ToLower(rand.Text()[:6]); id[0] >= 'a' && !strings.ContainsAny(id, "ilo") {
			return id
		}
	}
}

// Rewrite replaces what a person wrote. Tests were approved against the old
// criteria, so new ones put the tests before the reviewer again.
func (s *Story) Rewrite(draft Draft, who string) error {
	draft, err := draft.tidy()
	if err != nil || draft == s.Draft {
		return err
	}
	revised := !textfile.SameWords(draft.Criteria, s.Criteria)
	if revised && s.Lane == Done {
		return Refuse(Conflict, "story %s is in Done; move it back before changing its criteria", s.ID)
	}
	note := strings.Join(draft.changedFrom(s.Draft), ", ")
	s.Draft = draft
	s.enter(s.Lane, s.Stage, Event{Action: Edit, Who: who, Note: note})
	if revised && s.Stage.Approved() {
		return s.Take(Revise, who, "the acceptance criteria changed, so the approval is withdrawn")
	}
	return nil
}

func (d Draft) changedFrom(old Draft) (names []string) {
	for _, field := range []struct{ name, now, before string }{
		{"title", d.Title, old.Title}, {"epic", d.Epic, old.Epic},
		{"context", d.Context, old.Context}, {"acceptance criteria", d.Criteria, old.Criteria},
	} {
		if field.now != field.before {
			names = append(names, field.name)
		}
	}
	return names
}

// Check says why a draft could not be stored.
func (d Draft) Check() error {
	_, err := d.tidy()
	return err
}

func (d Draft) tidy() (Draft, error) {
	d.Title, d.Epic = printable.Squeeze(Tidy(d.Title)), printable.Squeeze(Tidy(d.Epic))
	d.Context, d.Criteria = Tidy(d.Context), Tidy(d.Criteria)
	switch {
	case d.Title == "":
		return d, Refuse(Invalid, "a story needs a title")
	case d.Criteria == "":
		return d, Refuse(Invalid, "a story needs acceptance criteria, since its tests are judged against them")
	case max(utf8.RuneCountInString(d.Title), utf8.RuneCountInString(d.Epic)) > MaxTitle:
		return d, Refuse(Invalid, "a title or an epic is at most %d characters; put the rest in the context", MaxTitle)
	}
	return d, Fits("the context or the criteria", d.Context, d.Criteria)
}

// Tidy gives typed or pasted text one encoding and one kind of line end.
func Tidy(text string) string {
	return strings.TrimSpace(strings.ToValidUTF8(textfile.Decode(text), "\uFFFD"))
}

// Fits refuses a text that is past MaxText.
func Fits(what string, texts ...string) error {
	for _, text := range texts {
		if len(text) > MaxText {
			return Refuse(Invalid, "%s; shorten it", &disk.TooLargeError{Path: what, Limit: MaxText})
		}
	}
	return nil
}

// Prefixes returns what a branch's name may begin with, the default first.
func Prefixes() []string { return []string{"feat", "fix", "chore"} }

var notSlug = regexp.MustCompile(`[^a-z0-9]+`)

// BranchName is <prefix>/<id>-<slug>. The slug keeps to ASCII letters and
// digits, which are safe in git, in a shell and on any file system.
func (s *Story) BranchName(prefix string) string {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == '\'' || r == '’' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(s.Title))
	slug := strings.Trim(notSlug.ReplaceAllString(plain, "-"), "-")
	if len(slug) > maxSlug {
		end := strings.LastIndex(slug[:maxSlug+1], "-")
		if end < maxSlug/2 {
			end = maxSlug
		}
		slug = slug[:end]
	}
	if slug == "" {
		slug = "story"
	}
	return prefix + "/" + s.ID + "-" + slug
}
