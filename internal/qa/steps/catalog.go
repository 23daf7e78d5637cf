// Package steps knows what each step of a story means, and carries it out.
//
// A step is an action or a check. A check is a subject, which looks at
// something, and a predicate, which judges what was seen; any subject goes
// with any predicate.
package steps

import (
	"context"
	"strings"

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

// attachment says what may stand below a step.
type attachment int

const (
	// docString is taken in place of a quoted {value}.
	docString attachment = 1 << iota
	dataTable
)

type (
	actFunc  func(*World, context.Context, Call) (Evidence, error)
	lookFunc func(*World, context.Context, Call) (observation, error)
)

// definition is a built-in action, or a subject.
type definition struct {
	driver           Driver
	pattern, example string
	// slot is the value that a doc string may stand in for.
	slot string
	// takes is what must stand below the step, when there is no value in its place.
	takes attachment
	// validate, unless nil, refuses a step before anything runs.
	validate func(Call) error

	act actFunc
	// proves marks an action that fails unless it has its effect. A Then may use it, as in "I can click".
	proves bool

	look lookFunc
	// implies is the predicate of a subject whose pattern is a whole sentence.
	implies test
	// steady marks a sentence that asserts that nothing changed.
	steady bool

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
	return definition{pattern: pattern, example: example, look: look}
}

// claim defines a whole sentence, whose subject gives its own verdict.
func claim(pattern, example string, look lookFunc) definition {
	return definition{pattern: pattern, example: example, implies: holds, look: look}
}

func (d definition) takesPredicate() bool { return d.look != nil && d.implies == "" }

// add compiles the definitions of a driver.
func (c *Catalog) add(driver Driver, definitions []definition) {
	for _, d := range definitions {
		d.driver = driver
		pattern := d.pattern
		if d.takesPredicate() {
			pattern += " {predicate:rest}"
		}
		d.compiled = mustCompile(pattern)
		c.builtin = append(c.builtin, d)
	}
}

// Builtin returns the built-in steps alone.
func Builtin() *Catalog {
	c := &Catalog{predicates: predicates()}
	c.add(Setup, setupSteps())
	c.add(HTTP, httpSteps())
	c.add(Command, commandSteps())
	c.add(File, fileSteps())
	c.add(Log, logSteps())
	c.add(SQL, append(tableSteps(), sqlSteps()...))
	c.add(Tidewave, tidewaveSteps())
	c.add(Browser, append(browserSteps(), pageSteps()...))
	return c
}

func mustCompile(pattern string) phrase.Pattern {
	compiled, err := phrase.Compile(pattern)
	if err != nil {
		panic(pattern + ": " + err.Error())
	}
	return compiled
}

// Entry describes a step for a person, or for an interpreter.
type Entry struct {
	Driver  Driver `json:"driver"`
	Pattern string `json:"pattern"`
	Example string `json:"example"`
	Check   bool   `json:"check"`
}

// Entries lists the built-in steps, the predicates, and the project's own steps.
func (c *Catalog) Entries() []Entry {
	plain := strings.NewReplacer("~", "", ":word}", "}", ":rest}", "}", ":method}", "}")
	var entries []Entry
	for _, d := range c.builtin {
		if d.takesPredicate() {
			d.pattern += " PREDICATE"
		}
		entries = append(entries, Entry{Driver: d.driver, Pattern: plain.Replace(d.pattern), Example: d.example, Check: d.look != nil})
	}
	for _, p := range c.predicates {
		entries = append(entries, Entry{Predicate, "should [not] " + plain.Replace(p.pattern), p.example, true})
	}
	for _, own := range c.own {
		entries = append(entries, Entry{Driver: Project, Pattern: own.text, Example: own.text, Check: own.checks})
	}
	return entries
}

// Listing is Entries as text, with how to read the patterns.
func (c *Catalog) Listing() string {
	var out strings.Builder
	out.WriteString(`(a|b) is a choice, [a] may be left out, and {a} is a value: in quotes, unless it is a number, a /path or a URL.
"I" stands for any subject. "should" may be left out, and any check can be turned round with "not".
A doc string can stand in for a last {value}. ${NAME} is a saved value, or a secret from the environment.
`)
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
