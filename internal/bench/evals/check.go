package evals

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/verify"
)

type check struct {
	ID    string    `yaml:"id"`
	Title string    `yaml:"title"`
	Rule  string    `yaml:"rule,omitempty"`
	Kind  string    `yaml:"kind"`
	With  arguments `yaml:"with,omitempty"`
}

// arguments has those of every kind of check that an import writes.
type arguments struct {
	Path       string `yaml:"path,omitempty"`
	Reply      bool   `yaml:"reply,omitempty"`
	NewPaths   bool   `yaml:"new_paths,omitempty"`
	Is         string `yaml:"is,omitempty"`
	Matches    string `yaml:"matches,omitempty"`
	Avoids     string `yaml:"avoids,omitempty"`
	Times      int    `yaml:"times,omitempty"`
	IgnoreCase bool   `yaml:"ignore_case,omitempty"`
	Exact      bool   `yaml:"exact,omitempty"`

	Call    call `yaml:",inline"`
	Never   bool `yaml:"never,omitempty"`
	Min     *int `yaml:"min,omitempty"`
	Max     *int `yaml:"max,omitempty"`
	ByShell bool `yaml:"by_shell,omitempty"`
	First   call `yaml:"first,omitempty"`
	Then    call `yaml:"then,omitempty"`

	// Expected is true, false or a table's column.
	Expected  *yaml.Node `yaml:"expected,omitempty"`
	Statement string     `yaml:"statement,omitempty"`
}

func (c check) isRubric() bool { return c.Kind == verify.RubricKind }

func rubric(statement string) check {
	return check{Kind: verify.RubricKind, With: arguments{Statement: strings.TrimSpace(statement)}}
}

func skillUsed(expected string) check {
	return check{Kind: "skill-used", With: arguments{Expected: &yaml.Node{Kind: yaml.ScalarNode, Value: expected}}}
}

// validate gives the error with which the suite would refuse the check.
func (c check) validate() error {
	spec := verify.Spec{ID: c.ID, Title: c.Title, Kind: c.Kind}
	if err := spec.With.Encode(c.With); err != nil {
		return err
	}
	_, err := verify.Compile(yamlfile.File{}, spec, verify.SuiteData{Ignore: ignored()})
	if placed, ok := errors.AsType[*yamlfile.Error](err); ok {
		return placed.Err
	}
	return err
}

func triggerCheck(expected string) check {
	c := skillUsed(expected)
	c.ID, c.Title = "trigger", "The skill is used if, and only if, it should be"
	return c
}
