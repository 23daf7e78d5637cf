package browser

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Kind is a family of elements.
type Kind string

// The kinds of element. Any is a control, or else whatever has the name as its text.
const (
	Any       Kind = "element"
	Clickable Kind = "clickable"
	Button    Kind = "button"
	Link      Kind = "link"
	Field     Kind = "field"
	Checkbox  Kind = "checkbox"
	Heading   Kind = "heading"
	Image     Kind = "image"
	Dialog    Kind = "dialog"
	Row       Kind = "row"
	List      Kind = "list"
	Region    Kind = "region"
	WholePage Kind = "page"
)

// By is how a target's name is read.
type By string

// The ways to name a target.
const (
	// ByName takes whatever a person or a screen reader would call it, or else its id.
	ByName        By = ""
	ByText        By = "text"
	ByPartOfText  By = "containing"
	ByLabel       By = "label"
	ByPlaceholder By = "placeholder"
	ByTestID      By = "test id"
	BySelector    By = "selector"
	// ByWords is for a name without quotes, which is also looked for among ids and classes.
	ByWords By = "words"
	ByFocus By = "focus"
	Unnamed By = "none"
)

// State is something that an element is, or is not. It is worded to follow "be".
type State string

// The states.
const (
	Checked   State = "checked"
	Disabled  State = "disabled"
	Focused   State = "focused"
	Selected  State = "selected"
	Struck    State = "struck through"
	Completed State = "completed"
	Editing   State = "being edited"
)

// Last is the Nth of the last element.
const Last = -1

// Target names elements of a page.
type Target struct {
	Kind Kind   `json:"kind"`
	By   By     `json:"by"`
	Name string `json:"name"`
	// Role, unless empty, is an ARIA role that takes the place of the kind.
	Role string `json:"role,omitempty"`
	// State, unless empty, keeps the elements that have it or, with Without, those that do not.
	State   State `json:"state,omitempty"`
	Without bool  `json:"without"`
	// Nth, unless 0, keeps one of the visible elements, counted from 1.
	Nth int `json:"nth,omitempty"`
	// In, unless nil, is where to look. Beside marks a row whose name may instead be the label of the inner target.
	In     *Target `json:"in,omitempty"`
	Beside bool    `json:"beside,omitempty"`
	// ControlsOnly keeps a name from being taken for plain text.
	ControlsOnly bool `json:"controlsOnly,omitempty"`
}

// IsBareName reports whether the target is a name, with no word of what it is.
func (t Target) IsBareName() bool { return t.Kind == Any && t.By == ByName && t.Role == "" }

// Within returns the target with an outermost scope.
func (t Target) Within(scope Target) Target {
	if t.In != nil {
		scope = t.In.Within(scope)
	}
	t.In = &scope
	return t
}

// MapNames returns the target with what f makes of its name, and of those of its scopes.
func (t Target) MapNames(f func(string) string) Target {
	t.Name = f(t.Name)
	if t.In != nil {
		t.In = new(t.In.MapNames(f))
	}
	return t
}

// String words the target for a message.
func (t Target) String() string {
	words := []string{"the"}
	switch {
	case t.Nth == Last:
		words = append(words, "last")
	case t.Nth > 0:
		words = append(words, fmt.Sprintf("no. %d", t.Nth))
	}
	if t.Without {
		words = append(words, "not")
	}
	if t.State != "" {
		words = append(words, string(t.State))
	}
	words = append(words, t.noun())
	if t.In != nil {
		words = append(words, "in", t.In.String())
	}
	return strings.Join(words, " ")
}

func (t Target) noun() string {
	noun := string(t.Kind)
	switch {
	case t.Role != "":
		noun = t.Role
	case t.Kind == Clickable:
		noun = "button or link"
	}
	switch t.By {
	case Unnamed:
		return noun
	case ByFocus:
		return "focused " + noun
	case ByWords:
		return strings.TrimSuffix(t.Name+" "+noun, " "+string(Region))
	case ByName, BySelector:
		return fmt.Sprintf("%s %q", noun, t.Name)
	case ByPartOfText:
		return fmt.Sprintf("%s containing %q", noun, t.Name)
	}
	return fmt.Sprintf("%s with the %s %q", noun, t.By, t.Name)
}

// MarshalJSON adds the wording, for the scripts' messages.
func (t Target) MarshalJSON() ([]byte, error) {
	type fields Target
	return json.Marshal(struct {
		fields
		Wording string `json:"wording"`
	}{fields(t), t.String()})
}
