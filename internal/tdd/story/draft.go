package story

import (
	"cmp"
	"crypto/rand"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// The limits of what is written on a story.
const (
	maxTitle = 500
	maxText  = disk.MiB
	maxSlug  = 40
)

// New makes a story that nobody has started.
func New(draft Draft, lane Lane, who string) (Story, error) {
	draft, err := draft.Clean()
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
// must not collide with those of other boards.
func newID() string {
	for {
		if id := strings.ToLower(rand.Text()[:6]); id[0] >= 'a' && !strings.ContainsAny(id, "ilo") {
			return id
		}
	}
}

var trailingSpace = lazy.MustCompile(`(?m)[ \t]+$`)

// Rewrite edits what a person wrote. Tests were approved against the old
// criteria, so new ones withdraw the approval.
func (s *Story) Rewrite(edit func(*Draft), who string) error {
	draft := s.Draft
	edit(&draft)
	draft, err := draft.Clean()
	if err != nil || draft == s.Draft {
		return err
	}
	revised := trailingSpace.ReplaceAllString(draft.Criteria, "") != trailingSpace.ReplaceAllString(s.Criteria, "")
	if revised && s.Lane == Done {
		return Refuse(Conflict, "story %s is in Done; move it back before changing its criteria", s.ID)
	}
	var changed []string
	for i, field := range draft.Fields() {
		if *field != *s.Fields()[i] {
			changed = append(changed, fieldNames()[i])
		}
	}
	s.Draft = draft
	s.enter(s.Lane, s.Stage, Event{Action: Edit, Who: who, Note: strings.Join(changed, ", ")})
	if revised && s.Stage.Approved() {
		return s.Apply(Revise, who, "the acceptance criteria changed, so the approval is withdrawn")
	}
	return nil
}

// Fields returns the texts that a person can edit.
func (d *Draft) Fields() []*string { return []*string{&d.Title, &d.Epic, &d.Context, &d.Criteria} }

func fieldNames() []string { return []string{"title", "epic", "context", "acceptance criteria"} }

// Clean returns the draft as it is stored, or says why it cannot be.
func (d Draft) Clean() (Draft, error) {
	for i, field := range d.Fields() {
		if err := CheckText("the "+fieldNames()[i], *field); err != nil {
			return d, err
		}
		*field = Normalize(*field)
	}
	d.Title, d.Epic = printable.Squeeze(d.Title), printable.Squeeze(d.Epic)
	switch {
	case d.Title == "":
		return d, Refuse(Invalid, "a story needs a title")
	case d.Criteria == "":
		return d, Refuse(Invalid, "a story needs acceptance criteria, since its tests are judged against them")
	case max(utf8.RuneCountInString(d.Title), utf8.RuneCountInString(d.Epic)) > maxTitle:
		return d, Refuse(Invalid, "a title or an epic is at most %d characters; put the rest in the context", maxTitle)
	}
	return d, CheckText("the file's name", d.Source.Path)
}

// Normalize gives typed or pasted text one kind of line end and accent, and trims it.
func Normalize(text string) string { return strings.TrimSpace(textfile.Decode(text)) }

// CheckText refuses a text that is too long, or that Normalize would garble.
func CheckText(what, text string) error {
	switch {
	case len(text) > maxText:
		return Refuse(Invalid, "%s; shorten it", &disk.TooLargeError{Path: what, Limit: maxText})
	case !utf8.ValidString(text):
		return Refuse(Invalid, "%s: the text is not UTF-8, so some of it cannot be read; give it as UTF-8", what)
	}
	return nil
}

// Prefixes returns what a branch's name may begin with, the default first.
func Prefixes() []string { return []string{"feat", "fix", "chore"} }

var notSlug = lazy.MustCompile(`[^a-z0-9]+`)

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
	return prefix + "/" + s.ID + "-" + cmp.Or(slug, "story")
}
