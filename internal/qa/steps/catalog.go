// Package steps knows what each step of a story means, and carries it out.
//
// A step is an action or a check. A check is a subject, which looks at
// something, and a predicate, which judges what was seen; any subject goes
// with any predicate.
package steps

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

// Driver is the means by which a step reaches the app.
type Driver string

// The drivers.
const (
	Setup    Driver = "setup"
	HTTP     Driver = "http"
	Command  Driver = "command"
	File     Driver = "file"
	Log      Driver = "log"
	SQL      Driver = "sql"
	Browser  Driver = "browser"
	Tidewave Driver = "tidewave"
	// Predicate and Project are only headings of the listing.
	Predicate Driver = "predicate"
	Project   Driver = "project"
)

// polls reports whether the driver's subjects may still change after the last action.
func (d Driver) polls() bool { return d == File || d == Log || d == SQL || d == Browser }

// trait is a set of facts about a definition.
type trait int

const (
	// takesTable marks a step that needs a table below it, when there is no value in its place.
	takesTable trait = 1 << iota
	// standalone marks a step that needs no earlier request, command or page.
	standalone
	// proves marks an action that fails unless it has its effect. A Then may use it, as in "I can click".
	proves
	// steady marks a check that nothing changed.
	steady
	// judgesStatus marks a check of an HTTP status or an exit code.
	judgesStatus
	// onlySets marks a standalone action that opens nothing for later steps.
	onlySets
	// byPerson marks an action whose subject has to be a person.
	byPerson
	// setsUp marks an action that sounds like a check, and so cannot be a Then.
	setsUp
	// repeats marks a step that, given a list of values, holds for each.
	repeats
	// denies marks a check that says the opposite of its test, as "be hidden" does.
	denies
	// neverDenied marks a check of a whole list. With a "not" it could mean two things.
	neverDenied
	// needsScene marks a wording so general that, without its request or page, it is likely to mean something else.
	needsScene
)

type (
	actFunc  func(context.Context, *World, Call) error
	lookFunc func(context.Context, *World, Call) (observation, error)
)

// definition is a built-in action, or a subject.
type definition struct {
	pattern, example string
	act              actFunc
	look             lookFunc
	// implies is the predicate of a subject whose pattern is a whole sentence.
	implies test
	traits  trait
	// accept, unless nil, completes a call whose words match, or says that they mean something else.
	accept func(*Call) bool
	// validate, unless nil, refuses a step before anything runs.
	validate func(Call) error

	driver   Driver
	compiled phrase.Pattern
}

// Catalog is the steps that a project can use.
type Catalog struct {
	builtin    []definition
	predicates []predicate
	own        []ownStep
}

func action(pattern, example string, act actFunc) definition {
	return definition{pattern: pattern, example: example, act: act}
}

func subject(pattern, example string, look lookFunc) definition {
	return claim(pattern, example, "", look)
}

// claim defines a check whose pattern is a whole sentence.
func claim(pattern, example string, implies test, look lookFunc) definition {
	return definition{pattern: pattern, example: example, implies: implies, look: look}
}

func (d definition) with(traits trait) definition {
	d.traits |= traits
	return d
}

func (d definition) accepting(accept func(*Call) bool) definition {
	d.accept = accept
	return d
}

func (d definition) validatedBy(validate func(Call) error) definition {
	d.validate = validate
	return d
}

func (d definition) takesPredicate() bool { return d.look != nil && d.implies == "" }

// Builtin returns the built-in steps alone.
func Builtin() *Catalog {
	c := &Catalog{predicates: predicates()}
	add := func(driver Driver, definitions []definition) {
		for _, d := range definitions {
			pattern := d.pattern
			if d.takesPredicate() {
				pattern += " {predicate:rest}"
			}
			d.driver, d.compiled = driver, phrase.MustCompile(pattern)
			c.builtin = append(c.builtin, d)
		}
	}
	add(Setup, setupSteps())
	add(HTTP, append(requestSteps(), responseSteps()...))
	add(Command, commandSteps())
	add(File, fileSteps())
	add(Log, logSteps())
	add(SQL, sqlSteps())
	add(Tidewave, tidewaveSteps())
	add(Browser, slices.Concat(navigationSteps(), browserSteps(), rowSteps(), pageSteps(), elementSteps()))
	add(HTTP, fieldSteps())
	return c
}

// Offers are a few common steps of a kind, for someone who is writing a story.
func Offers(kind gherkin.Kind) []string {
	return map[gherkin.Kind][]string{
		gherkin.Given: {`I go to "/"`, `I set the header "Accept" to "application/json"`},
		gherkin.When:  {`I click "Save"`, `I type "Soup" into "Title" and press Enter`, "I GET /recipes", "I run `make report`"},
		gherkin.Then: {`I should see "Soup"`, "the list should have 2 items", "the response status should be 200",
			`the output should contain "done"`},
	}[kind]
}

// Entry describes a step for a person, or for an interpreter.
type Entry struct {
	Driver  Driver `json:"driver"`
	Pattern string `json:"pattern"`
	Example string `json:"example"`
	Check   bool   `json:"check"`
}

// Entries lists the built-in steps, the predicates, and the project's own steps.
func (c *Catalog) Entries() (entries []Entry) {
	syntax := regexp.MustCompile(`~|:\w+(\})`)
	plain := func(pattern string) string { return strings.TrimSpace(syntax.ReplaceAllString(pattern, "$1")) }
	// The catalog is in order of precedence, and the list keeps each driver's steps together.
	first := func(d definition) int {
		return slices.IndexFunc(c.builtin, func(other definition) bool { return other.driver == d.driver })
	}
	for _, d := range slices.SortedStableFunc(slices.Values(c.builtin), func(a, b definition) int { return first(a) - first(b) }) {
		if d.takesPredicate() {
			d.pattern += " PREDICATE"
		}
		entries = append(entries, Entry{d.driver, plain(d.pattern), d.example, d.look != nil})
	}
	for _, p := range c.predicates {
		entries = append(entries, Entry{Predicate, "should [not] " + plain(p.pattern), p.example, true})
	}
	for _, own := range c.own {
		entries = append(entries, Entry{Project, own.text, own.text, own.checks})
	}
	return entries
}

// Listing is Entries as text, with how to read the patterns.
func (c *Catalog) Listing() string {
	var out strings.Builder
	out.WriteString(`(a|b) is a choice, [a] may be left out, and {a} is a value: in quotes, unless it is a number, a /path or a URL.
"I" stands for any subject. "should" may be left out, and any check can be turned round with "not".
A doc string can stand in for a last {value}. ${NAME} is a saved value, or a secret from the environment.
Two steps may be joined with "and".

` + targetGrammar)
	var group Driver
	for _, entry := range c.Entries() {
		if entry.Driver != group {
			group = entry.Driver
			out.WriteString("\n" + string(group) + "\n")
		}
		out.WriteString("  " + entry.Example + "\n")
		if entry.Pattern != entry.Example {
			out.WriteString("      " + entry.Pattern + "\n")
		}
	}
	return out.String()
}
