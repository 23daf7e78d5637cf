package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

func (r *Runtime) converse(ctx context.Context, s Setup) outcome.Outcome {
	result := outcome.Outcome{Setup: outcome.Setup{Confinement: s.confinement, Image: s.image.Record()}}
	log := &Log{setup: s, session: child.NewSession(s.turn)}
	prompt := s.Prompt
	var conversation string
	for next := 2; ; next++ {
		result.Failure = r.takeTurn(ctx, s, log, conversation, prompt)
		conversation = cmp.Or(log.Conversation, conversation)
		result.Reply = cmp.Or(log.Reply, result.Reply)
		result.Model = cmp.Or(child.Summary(s.turn.Secrets, log.Model), result.Model)
		result.Usage = cmp.Or(log.Usage, result.Usage)
		result.ReportsTools = log.ReportsTools
		if s.Rehearsed() {
			// The program only assumes which model answered, and its price.
			result.Model = "scripted"
			if result.Usage != nil {
				result.Usage.CostUSD = nil
			}
		}
		if result.Failure != nil || !s.Resumable || conversation == "" {
			return result
		}
		prompt = s.turn.Again(result)
		if prompt == "" {
			return result
		}
		log = &Log{setup: s, session: log.session, Tokens: log.Tokens, denied: log.denied, idPrefix: fmt.Sprintf("%d/", next)}
	}
}

// takeTurn runs the program once. It trusts neither the exit status nor the output
// alone: programs exit with 0 after failing, and print a result before they crash.
func (r *Runtime) takeTurn(ctx context.Context, s Setup, log *Log, conversation, prompt string) *outcome.Failure {
	log.calls = map[string][]outcome.Event{}
	parser := r.adapter.Parser(s, log)
	program := child.Program{
		Args: append([]string{s.program}, r.adapter.Args(s, conversation)...), Env: s.env, Runner: s.runner,
		Stdin: prompt, Stderr: parser.Stderr,
		Stdout: func(line []byte) *outcome.Failure {
			failure := parser.Stdout(line)
			return cmp.Or(failure, log.overflow)
		},
	}
	exit := log.session.Run(ctx, program)
	parser.Finish(exit.Stderr)
	if len(log.Reply) > child.TextLimit {
		log.Reply = child.Excerpt(s.turn.Secrets, log.Reply)
		log.overflow = child.OverLimit("the reply", child.TextLimit)
	}

	failure := cmp.Or(log.Failure, exit.Failure, log.overflow)
	switch {
	case !exit.Exited:
		failure = exit.Failure
	case failure == nil && !log.Finished:
		failure = outcome.Fail(outcome.Crash, r.about.Program+" exited without finishing its turn. "+exit.Stderr)
	case failure == nil:
		failure = log.denial()
	}
	if failure != nil {
		failure.Detail = child.Summary(s.turn.Secrets, failure.Detail)
		if failure.Cause == outcome.Auth && !s.Rehearsed() {
			failure.Detail = strings.TrimSuffix(failure.Detail, ".") + "; " + r.about.LogIn
		}
	}
	return failure
}
