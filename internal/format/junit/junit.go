// Package junit writes test results in the XML form that CI services read.
package junit

import (
	"encoding/xml"
	"fmt"
	"io"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// Suite is a named group of cases.
type Suite struct {
	Name string `xml:"name,attr"`
	totals
	Cases []Case `xml:"testcase"`
}

// Case is one test. It passed unless it has a Problem.
type Case struct {
	Class    string   `xml:"classname,attr"`
	Name     string   `xml:"name,attr"`
	Time     Seconds  `xml:"time,attr"`
	Failure  *Problem `xml:"failure"`
	Error    *Problem `xml:"error"`
	Skipped  *Problem `xml:"skipped"`
	Warnings string   `xml:"system-err,omitempty"`
}

// Problem says why a case did not pass.
type Problem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// Seconds is a duration, written in seconds.
type Seconds time.Duration

// MarshalText gives three decimal places.
func (s Seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

type totals struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     Seconds `xml:"time,attr"`
}

func (t *totals) add(c Case) {
	t.Tests++
	t.Time += c.Time
	switch {
	case c.Failure != nil:
		t.Failures++
	case c.Error != nil:
		t.Errors++
	case c.Skipped != nil:
		t.Skipped++
	}
}

type document struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	totals
	Suites []Suite `xml:"testsuite"`
}

// Write writes a whole document. Control characters are replaced.
func Write(w io.Writer, name string, suites []Suite) error {
	doc := document{Name: name}
	for _, suite := range suites {
		for _, c := range suite.Cases {
			suite.add(c)
			doc.add(c)
		}
		doc.Suites = append(doc.Suites, suite)
	}
	data, err := xml.MarshalIndent(doc, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, printable.Markup(string(data)))
	return err
}
