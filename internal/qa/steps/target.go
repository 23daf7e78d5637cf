package steps

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/qa/browser"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

// targetGrammar is for the listing.
const targetGrammar = `A {target} on a page is any of these, and may be followed by where it is:
  "Save"   the "Save" button   the second todo   the last "Edit" link   the search field   the completed items
  the field labelled "Email"   the field with placeholder "Search"   the element with test id "total"
  the element with role "alert"   the element ".total"   the list   the footer   the dialog
  … in the row containing "Milk"   … next to "Milk"   … in the footer   … within "CSS"
`

// rowNouns are the words for an entry of a list or a table.
const rowNouns = "row|item|entry|todo|to-do|task|list item|todo item|to-do item|table row"

type kindName struct {
	kind  browser.Kind
	nouns string
}

// kindNames has the nouns of each kind, in the singular.
func kindNames() []kindName {
	return []kindName{
		{browser.Button, "button"},
		{browser.Link, "link"},
		{browser.Clickable, "filter|filter link|filter button|filter tab|tab|view|icon|option|menu item|control"},
		{browser.Field, "field|input|box|textbox|text box|text field|text input|input field|input box|" +
			"textarea|text area|dropdown|drop-down"},
		{browser.Checkbox, "checkbox|check box|toggle|toggle checkbox|switch|radio|radio button"},
		{browser.Heading, "heading|main heading|page heading"},
		{browser.Image, "image|picture"},
		{browser.Dialog, "dialog|modal|alert|confirmation|prompt|confirmation dialog"},
		{browser.Row, rowNouns},
		{browser.List, "list|table|list of todos|list of tasks|list of items"},
		{browser.Region, "footer|header|sidebar|counter|count|section|panel|form|menu|banner|badge"},
		{browser.Any, "element|text|label"},
		{browser.WholePage, "page|screen"},
	}
}

// naming has the words that come between a noun and its name.
func naming() map[string]browser.By {
	return map[string]browser.By{
		"called": browser.ByName, "named": browser.ByName, "titled": browser.ByName, "with name": browser.ByName,
		"with title": browser.ByName, "labelled": browser.ByName, "labeled": browser.ByName,
		"with label": browser.ByLabel, "with placeholder": browser.ByPlaceholder, "with text": browser.ByText,
		"containing": browser.ByPartOfText, "containing text": browser.ByPartOfText, "that contains": browser.ByPartOfText,
		"with test id": browser.ByTestID, "with testid": browser.ByTestID, "with test-id": browser.ByTestID,
		"with data-testid": browser.ByTestID, "with selector": browser.BySelector, "matching": browser.BySelector,
	}
}

// named is a target as a step words it.
type named struct {
	browser.Target
	isPlural bool
	// article is "the", "a" or nothing.
	article string
}

// mention is a run of a sentence's words that names a target.
type mention struct {
	named
	// rest is the sentence with a mark in the place of those words.
	rest phrase.Sentence
}

// mentions finds every run of words that can be read as a target, the longest first.
func mentions(sentence phrase.Sentence) (found []mention) {
	const longestStep = 40
	words := sentence.Words()
	if len(words) > longestStep {
		return nil
	}
	for length := len(words); length > 0; length-- {
		for from := 0; from+length <= len(words); from++ {
			if target, ok := readTarget(words[from : from+length]); ok {
				found = append(found, mention{target, sentence.Marked(from, from+length)})
			}
		}
	}
	return found
}

var preposition = lazy.MustCompile(`^(?:in|within|inside(?: of)?|from|on|of|for|next to|beside)$`)

// readTarget reads all of the words as a thing, and then where it is.
func readTarget(words []phrase.Value) (named, bool) {
	if thing, ok := readThing(words); ok {
		return thing, true
	}
	for at := 1; at < len(words)-1; at++ {
		for _, end := range []int{at + 1, at + 2} {
			word := spell(words[at:end])
			if !preposition.MatchString(word) {
				continue
			}
			thing, isThing := readThing(words[:at])
			if !isThing {
				continue
			}
			if strings.TrimPrefix(spell(words[:at]), "the ") == "box" {
				thing.Kind = browser.Checkbox // as in "the box next to", where a field is seldom meant
			}
			if scope, ok := readTarget(words[end:]); ok && !scope.isPlural {
				return thing.at(word, scope.Target)
			}
		}
	}
	return named{}, false
}

// at gives a thing its scope. After "in" a bare name is a selector, and after "for" or "next to" it names a row.
func (n named) at(preposition string, scope browser.Target) (named, bool) {
	isInside := strings.HasPrefix(preposition, "in") || preposition == "within"
	isBeside := preposition == "next to" || preposition == "beside"
	switch {
	case n.Kind == browser.WholePage, scope.Kind == browser.Clickable:
		return n, false
	case scope.Kind == browser.WholePage:
		return n, !isBeside
	case scope.IsBareName() && isInside:
		scope.By = browser.BySelector
	case scope.IsBareName():
		scope.Kind, scope.Beside = browser.Row, true
	case isBeside && scope.Kind != browser.Row:
		return n, false
	}
	n.In = &scope
	return n, n.Kind != browser.Row || scope.Kind != browser.Row
}

// spell joins plain words in lower case. A quoted value is never taken for a word.
func spell(words []phrase.Value) string {
	return strings.Join(each(words, func(word phrase.Value) string {
		if word.Quoted {
			return `"`
		}
		return strings.ToLower(word.Text)
	}), " ")
}

// ordinal reads "second" or "last" as a place in a list, or returns 0.
func ordinal(word string) int {
	if word == "last" {
		return browser.Last
	}
	spelt := strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth")
	figures := strings.Fields("1st 2nd 3rd 4th 5th 6th 7th 8th 9th 10th")
	return 1 + max(slices.Index(spelt, word), slices.Index(figures, word))
}

// readThing reads: [the] [first] ("NAME" [NOUN] | NOUN [named] "NAME" | [WORDS] NOUN).
func readThing(words []phrase.Value) (thing named, ok bool) {
	if len(words) > 1 && slices.Contains([]string{"the", "a", "an", "my"}, spell(words[:1])) {
		thing.article = strings.NewReplacer("an", "a", "my", "the").Replace(spell(words[:1]))
		words = words[1:]
	}
	if len(words) > 1 && ordinal(spell(words[:1])) != 0 {
		thing.Nth = ordinal(spell(words[:1]))
		words = words[1:]
	}
	at := slices.IndexFunc(words, phrase.Value.IsLiteral)
	switch {
	case len(words) == 0:
		return thing, false
	case at < 0:
		return thing.described(words)
	case len(words) == 1:
		thing.Kind, thing.Name = browser.Any, words[0].Text
		return thing, true
	}
	thing.Name = words[at].Text
	before, after := strings.Replace(spell(words[:at]), "with the ", "with ", 1), spell(words[at+1:])
	thing, ok = thing.withName(before, after, words[len(words)-1])
	isCount := !words[at].Quoted && number(thing.Name) != nil && (thing.Kind == browser.Row || thing.Kind == browser.List)
	return thing, ok && !isCount && thing.Kind != browser.WholePage
}

// withName reads the words on both sides of a name.
func (n named) withName(before, after string, last phrase.Value) (named, bool) {
	if before == "element with role" || before == "role" {
		n.Kind, n.Role, n.Name, n.By = browser.Any, n.Name, "", browser.Unnamed
		if slices.Contains([]string{`named "`, `and name "`, `called "`}, after) {
			n.Name, n.By, after = last.Text, browser.ByName, ""
		}
		return n, after == ""
	}
	if slices.Contains([]string{"button", "link"}, before) && slices.Contains([]string{"button", "link"}, after) {
		before = ""
	}
	if before != "" && after != "" {
		return n, false
	}
	for words, by := range naming() {
		if noun, ok := strings.CutSuffix(before, " "+words); ok && n.isKind(noun) {
			n.By = by
			return n, true
		}
	}
	noun := before + after
	ok := n.isKind(noun)
	if strings.HasPrefix(noun, "element") {
		n.By = browser.BySelector
	} else if n.Kind == browser.Any {
		n.By = browser.ByText
	}
	return n, ok
}

// isKind sets the kind that a noun stands for, if it stands for one.
func (n *named) isKind(noun string) bool {
	for _, entry := range kindNames() {
		for singular := range strings.SplitSeq(entry.nouns, "|") {
			isPlural := noun == singular+"s" || noun == singular+"es" || noun == strings.TrimSuffix(singular, "y")+"ies"
			if noun == singular || isPlural {
				n.Kind, n.isPlural = entry.kind, isPlural
				return true
			}
		}
	}
	return false
}

var nameWord = lazy.MustCompile(`^([\pL][\pL\d-]*|[×✕✖])$`)

// described reads a noun and the words before it, which are a state if it is a row, and otherwise its name.
func (n named) described(words []phrase.Value) (named, bool) {
	const longestName = 3
	at := 0
	for at < len(words) && !n.isKind(spell(words[at:])) {
		at++
	}
	isUnfit := func(word phrase.Value) bool {
		return !nameWord.MatchString(word.Text) || phrase.IsGrammar(word.Text) || isNoName(strings.ToLower(word.Text))
	}
	if at == len(words) || at > longestName || slices.ContainsFunc(words[:at], isUnfit) {
		return n, false
	}
	n.Name, n.By = spell(words[:at]), browser.ByWords
	switch {
	case n.Kind == browser.Region:
		n.Name = strings.TrimSuffix(strings.TrimPrefix(spell(words), "page "), " section")
		return n, n.article == "the" && !n.isPlural
	case n.Kind == browser.Any:
		return n, false
	case n.Name == "":
		n.By = browser.Unnamed
		return n, true
	case n.Kind == browser.Row || n.Kind == browser.Checkbox &&
		(strings.HasSuffix(n.Name, "checked") || strings.HasSuffix(n.Name, "ticked")):
		state, without, ok := stateOf(n.Name, n.Kind)
		n.State, n.Without, n.Name, n.By = state, without, "", browser.Unnamed
		return n, ok
	}
	return n, n.Kind != browser.WholePage && n.Kind != browser.Dialog
}

// isNoName reports whether a word counts, orders or judges a thing, and does not name it.
func isNoName(word string) bool {
	const judgements = "empty blank correct right wrong disabled enabled hidden visible focused"
	return ordinal(word) != 0 || inFigures(word) != word || slices.Contains(strings.Fields(judgements), word)
}

// stateOf reads the words for a state, or for its opposite. "Active" is said of a row that is not completed.
func stateOf(words string, of browser.Kind) (state browser.State, without, ok bool) {
	isRow := of == browser.Row || of == browser.Any
	for _, entry := range []struct {
		state     browser.State
		is, isNot string
	}{
		{browser.Checked, "checked|ticked", "unchecked|unticked"},
		{browser.Disabled, "disabled", "enabled"},
		{browser.Focused, "focused|focussed|in focus", "unfocused"},
		{browser.Selected, "selected|highlighted|current", "unselected|deselected"},
		{browser.Struck, "struck through|struck out|crossed out|crossed off|crossed through", ""},
		{browser.Completed, "completed|complete|done|checked off|ticked off",
			"incomplete|uncompleted|not completed|not done|undone|pending"},
		{browser.Editing, "being edited|in edit mode|in editing mode", ""},
	} {
		if slices.Contains(strings.Split(entry.is+"|"+entry.isNot, "|"), words) && words != "" {
			return entry.state, slices.Contains(strings.Split(entry.isNot, "|"), words), true
		}
	}
	switch {
	case words != "active":
		return "", false, false
	case isRow:
		return browser.Completed, true, true
	}
	return browser.Selected, false, of == browser.Clickable || of == browser.Link
}
