package steps

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

const (
	fieldNoun = "(field~|property~|key~|attribute~)"
	theJSON   = "the ([JSON] response [body|JSON]|JSON [body]|body|result)"
	inJSON    = " [(in|of) (" + theJSON + "|the [response] (list|array))]"
	// theObject is the JSON of the response, or an entry of it.
	theObject = "(" + theJSON + "|the (returned|created|updated|new) {noun:word}|the {nth:nth} [returned] {noun:word}" + inJSON + ")"
)

// fieldSteps say in prose what a JSON path would. They come after the page's steps, which some of them sound like.
func fieldSteps() []definition {
	const have = " (have~|contain~|include~|return~)"
	const field = "(" + fieldNoun + " {path:word}|{path:word} " + fieldNoun + "|{path})"
	const every = "(every|each|all [the|of the]) [returned] {noun:word}" + inJSON
	all := []definition{
		subject("the [response|response's|returned|JSON] "+field+" [(in|of) "+theObject+"]",
			`the "title" field of the response should be "Soup"`,
			lookAtJSON).accepting(namesField).validatedBy(validatePath),
		subject("the {path:word} (in|of) "+theObject, `the title of the first post should be "Soup"`, lookAtJSON).accepting(namesField),
		subject("the (response's|[{nth:nth}] {noun:word}) {path:word}", `the first post's title should be "Soup"`, lookAtJSON).
			accepting(ownsField),
		subject("the [response|returned|JSON] (list|array)", "the array should have 3 items", lookAtList),
		claim("("+theJSON+"|the [response] (list|array))"+have+" (a|an) {noun:word} (with|whose|where) {fields:rest}",
			`the response should contain a post with title "Soup"`, holds, lookForFields(false)).accepting(namesFields),
		claim(theJSON+have+" (a|an) {noun:word} titled {title}", `the response should contain a post titled "Soup"`, holds,
			lookForFields(false)).
			accepting(namesTitle),
		claim("(I (get~|receive~)"+amount+" {counted:word} [back]|"+amount+" {counted:word} be~ returned)", "I should get 2 posts", counts,
			lookAtList),
		claim(every+have+" {fields:rest}", `every post should have an "id" field`, holds, lookForFields(true)).
			with(neverDenied).accepting(namesFields),
		claim(theObject+have+" {fields:rest}", `the response should have title "Soup" and servings 4`, holds, lookForFields(false)).
			accepting(namesOneFieldIfDenied),
		saving("the [returned|response] "+field+" [(in|of|from) "+theObject+"]", `I save the "id" field of the response as ID`, lookAtJSON).
			accepting(namesField),
		saving("the [returned|response] {path:word} [(in|of|from) "+theObject+"]", "I save the id from the response as ID", lookAtJSON).
			accepting(namesField),
	}
	return each(all, func(d definition) definition { return d.with(needsScene) })
}

var fieldName = lazy.MustCompile(`^[\pL_][\w.\[\]-]*$`)

// isFieldName refuses a word without quotes that is about the response or the sentence, and not a name in the JSON.
func isFieldName(name phrase.Value) bool {
	const others = `status code header headers body text word string value length size count number token query parameter param json
		time type content array list object response field fields key keys property properties exactly`
	isOther := slices.Contains(strings.Fields(others), strings.ToLower(name.Text))
	return name.Quoted || !isOther && canNameField(name.Text)
}

func canNameField(word string) bool {
	return fieldName.MatchString(word) && !phrase.IsGrammar(word) && !isNoName(word)
}

// namesObject reads "the second post" as an index, in front of the path.
func namesObject(c *Call) bool {
	if c.has("noun") && (c.values["noun"].IsLiteral() || phrase.IsGrammar(c.text("noun"))) {
		return false
	}
	if !c.has("nth") {
		return true
	}
	index := ordinal(strings.ToLower(c.text("nth")))
	if index > 0 {
		index--
	}
	c.values["path"] = phrase.Value{Text: strings.TrimSuffix(fmt.Sprintf("[%d].%s", index, c.text("path")), "."), Quoted: true}
	return ordinal(strings.ToLower(c.text("nth"))) != 0
}

func namesField(c *Call) bool {
	saysField := regexp.MustCompile(` (field|property|key|attribute)\b`).MatchString(c.words) && canNameField(c.text("path"))
	return (saysField || isFieldName(c.values["path"])) && namesObject(c)
}

func ownsField(c *Call) bool {
	noun := c.text("noun")
	return (noun == "" || strings.HasSuffix(noun, "'s") || strings.HasSuffix(noun, "’s")) && namesField(c)
}

// field is a name in a JSON object, with the value that it should have, if the step gives one.
type field struct {
	name  string
	value *phrase.Value
}

var mayBeAdjective = lazy.MustCompile(`^ ((a|an|the) )?[\w-]+ "\w*"$`)

// isLikeName reports whether a value may as well be the name of a field.
func isLikeName(value phrase.Value, wording string) bool {
	isIndefinite := strings.HasPrefix(wording, " a ") || strings.HasPrefix(wording, " an ")
	isWord := regexp.MustCompile(`^[a-z_]\w*$`).MatchString(value.Text)
	return isWord && isIndefinite || slices.Contains([]string{"id", "title", "name"}, value.Text)
}

// readFields reads: title "Soup" and servings 4, or: the fields "id" and "title".
func readFields(words phrase.Value) (fields []field, ok bool) {
	const equal = " [of|is|equal to|equals|[set] to|as|=|with [the|a] value [of]]"
	valued := phrase.MustCompile("[a|an|the] (" + fieldNoun + " [named|called] {named:word}|{named:word} " + fieldNoun + "|{name:word})" +
		equal + " {value}")
	bare := phrase.MustCompile("([a|an|the] (" + fieldNoun + " [named|called] {named:word}|{named:word} " + fieldNoun +
		")|(a|an) {name:word})")
	listed := phrase.MustCompile("{name} [" + fieldNoun + "]")
	isList := false
	for _, part := range phrase.Rest(words).Split() {
		values, ok := bare.Match(part)
		// "An error" need not be a field of that name.
		if ok && !values["name"].Quoted && !slices.Contains([]string{"", "id"}, values["name"].Text) {
			return nil, false
		}
		if !ok && isList {
			values, ok = listed.Match(part)
		}
		isList = ok
		if !ok {
			values, ok = valued.Match(part)
		}
		// In `a numeric "id"`, the name is the part in quotes.
		if mayBeAdjective.MatchString(part.Wording()) && isLikeName(values["value"], part.Wording()) {
			return nil, false
		}
		name, saysField := values["named"]
		if !saysField {
			name = values["name"]
		}
		isName := isFieldName(name) || saysField && canNameField(name.Text)
		if !ok || !isName {
			return nil, false
		}
		fields = append(fields, field{name: name.Text})
		if value, has := values["value"]; has {
			fields[len(fields)-1].value = &value
		}
	}
	return fields, true
}

func namesFields(c *Call) (ok bool) {
	c.fields, ok = readFields(c.values["fields"])
	return ok && namesObject(c)
}

func namesTitle(c *Call) bool {
	c.fields = []field{{"title", new(c.values["title"])}}
	return namesObject(c)
}

// namesOneFieldIfDenied refuses "not have A and B", which may mean neither or not both.
func namesOneFieldIfDenied(c *Call) bool { return namesFields(c) && (!c.negated || len(c.fields) == 1) }

// sendsFields reads the fields that a request gives in prose.
func sendsFields(c *Call) bool {
	hasBody := slices.Contains([]string{"POST", "PUT", "PATCH"}, strings.ToUpper(c.text("method")))
	return hasBody && namesFields(c) && !slices.ContainsFunc(c.fields, func(f field) bool { return f.value == nil })
}

// fieldsAsJSON makes a string of each value in quotes, and of any other that is no JSON.
func fieldsAsJSON(fields []field) string {
	object := map[string]json.RawMessage{}
	for _, f := range fields {
		object[f.name] = json.RawMessage(f.value.Text)
		if f.value.Quoted || !json.Valid(object[f.name]) {
			object[f.name] = json.RawMessage(node{f.value.Text}.encoded())
		}
	}
	data, _ := json.Marshal(object) // each value is valid
	return string(data)
}

func lookAtList(ctx context.Context, w *World, c Call) (observation, error) {
	seen, err := lookAtJSON(ctx, w, c)
	if seen.json != nil && !seen.json.isList() {
		seen.unreadable = "JSON that is not a list: " + w.clip(phrase.Value{Text: seen.text})
	}
	return seen, err
}

// lookForFields looks in an object, or in the entries of a list: in every one, of which there has to be one, or else in any.
func lookForFields(inEvery bool) lookFunc {
	return func(ctx context.Context, w *World, c Call) (observation, error) {
		seen, err := lookAtJSON(ctx, w, c)
		found := seen.json
		seen.what, seen.json = seen.what+" to have "+w.describeFields(c.fields), nil
		switch {
		case found == nil:
			seen.unreadable = cmp.Or(seen.unreadable, "that it does not exist")
			return seen, err
		case !found.isList():
			found = &node{[]any{found.value}}
		}
		entries := found.children()
		fitting := slices.DeleteFunc(slices.Clone(entries), func(entry node) bool { return !entry.hasFields(c.fields) })
		seen.holds = len(fitting) > 0 && (!inEvery || len(fitting) == len(entries))
		for _, f := range c.fields {
			hasName := func(entry node) bool { return entry.hasFields([]field{{name: f.name}}) }
			if f.value != nil && len(entries) > 0 && !slices.ContainsFunc(entries, hasName) {
				seen.doubt = "nothing has the field " + strconv.Quote(f.name)
			}
		}
		return seen, err
	}
}

func (w *World) describeFields(fields []field) string {
	return strings.Join(each(fields, func(f field) string {
		if f.value == nil {
			return strconv.Quote(f.name)
		}
		return strconv.Quote(f.name) + " equal to " + w.clip(*f.value)
	}), " and ")
}

func (n node) hasFields(fields []field) bool {
	return !slices.ContainsFunc(fields, func(f field) bool {
		found, _ := n.at(keysOf(f.name))
		return found == nil || f.value != nil && !found.equals(*f.value)
	})
}

// vouchForNoun refuses "3 comments" where neither the request nor the path speaks of comments.
func (w *World) vouchForNoun(c Call) error {
	noun := strings.ToLower(c.text("counted"))
	if c.Driver() != HTTP || noun == "" || slices.Contains(strings.Fields("item entry element row result record object"), singular(noun)) {
		return nil
	}
	stem := strings.TrimSuffix(singular(noun), "y")
	if !strings.Contains(strings.ToLower(path.Base(w.response.Request.URL.Path)+" "+c.text("path")), stem) {
		return fmt.Errorf("cannot tell which part of the response is its %s; write: the JSON node \"PATH\" should have N items", noun)
	}
	return nil
}

func singular(noun string) string {
	if stem, ok := strings.CutSuffix(noun, "ies"); ok {
		return stem + "y"
	}
	return strings.TrimSuffix(noun, "s")
}
