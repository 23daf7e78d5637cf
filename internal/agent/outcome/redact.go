package outcome

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Redacted returns the outcome without secrets. The files of the start tree stay as they are.
func (o Outcome) Redacted(secrets redact.Redactor) Outcome {
	return o.RedactedExcept(secrets, o.Start)
}

// RedactedExcept is Redacted for an outcome whose start tree may itself be an
// agent's work. It leaves alone the files that are the same in fixture.
func (o Outcome) RedactedExcept(secrets redact.Redactor, fixture tree.Tree) Outcome {
	o.Start = redactTree(secrets, o.Start, fixture)
	o.End = redactTree(secrets, o.End, fixture)
	o.Reply = secrets.Text(o.Reply)
	o.Earlier = slices.Clone(o.Earlier)
	for i, turn := range o.Earlier {
		o.Earlier[i] = TurnEnd{End: redactTree(secrets, turn.End, fixture), Reply: secrets.Text(turn.Reply)}
	}
	o.Transcript = secrets.Text(o.Transcript)
	o.Model = secrets.Text(o.Model)
	o.Events = slices.Clone(o.Events)
	for i, event := range o.Events {
		o.Events[i] = event.Redacted(secrets)
	}
	o.Commands = slices.Clone(o.Commands)
	for i, command := range o.Commands {
		o.Commands[i].Output = secrets.Text(command.Output)
	}
	o.Failure = o.Failure.Redacted(secrets)
	return o
}

// HasRedactions reports whether something that checks can read was redacted.
func (o Outcome) HasRedactions() bool {
	var texts []string
	for _, turn := range append(slices.Clip(o.Earlier), TurnEnd{End: o.End, Reply: o.Reply}) {
		texts = append(texts, turn.Reply)
		for _, change := range tree.Diff(o.Start, turn.End) {
			texts = append(texts, change.Path, textfile.Decode(change.After.Data))
		}
	}
	for _, event := range o.Events {
		if event.Kind == Say || event.Kind == Call {
			texts = append(texts, event.Text, event.Tool, event.Target)
		}
	}
	for _, command := range o.Commands {
		texts = append(texts, command.Output)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, redact.Mark) })
}

// Redacted returns the event without secrets.
func (e Event) Redacted(secrets redact.Redactor) Event {
	e.ID = secrets.Text(e.ID)
	e.Text = secrets.Text(e.Text)
	e.Tool = secrets.Text(e.Tool)
	e.Target = secrets.Text(e.Target)
	return e
}

// Redacted returns a copy of the failure without secrets, or nil for nil.
func (f *Failure) Redacted(secrets redact.Redactor) *Failure {
	if f == nil {
		return nil
	}
	redacted := *f
	redacted.Detail = secrets.Text(f.Detail)
	return &redacted
}

func redactTree(secrets redact.Redactor, files, fixture tree.Tree) tree.Tree {
	all := files.Files()
	taken := map[string]bool{}
	for _, file := range all {
		taken[file.Path] = true
	}
	for i, file := range all {
		original, inFixture := fixture.Get(file.Path)
		if file != original {
			all[i].Data = secrets.Text(file.Data)
		}
		name := secrets.Text(file.Path)
		if inFixture || name == file.Path {
			continue
		}
		// Two names that differ only in their secrets must not become one.
		for taken[name] {
			name += "~"
		}
		all[i].Path = name
		taken[name] = true
	}
	return tree.New(all...)
}
