package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/figure"
)

// A turn that the provider breaks off is resumed this often in a row, with a prompt that says nothing of the task.
const (
	maxResumes   = 4
	resumePrompt = "The connection to the model was lost. Carry on from where you were."
)

// conversation is the starts of a program that share one history.
type conversation struct {
	runtime *Runtime
	setup   Setup
	// id is the program's own, once it has given one.
	id     string
	starts int
	// log is that of the latest start.
	log    *Log
	result outcome.Outcome
}

func (r *Runtime) converse(ctx context.Context, s Setup) outcome.Outcome {
	c := &conversation{
		runtime: r, setup: s, log: &Log{session: child.NewSession(s.turn), skillsUsed: map[string]bool{}},
		result: outcome.Outcome{Setup: outcome.Setup{Confinement: s.confinement, Image: s.image.Record()}},
	}
	defer c.forget()
	for prompt := s.Prompt; prompt != ""; prompt = s.turn.Again(c.result) {
		c.result.Reply = ""
		c.result.Failure = c.explain(c.takeTurn(ctx, prompt))
		if c.result.Failure != nil || s.turn.Again == nil || c.id == "" {
			break
		}
	}
	return c.result
}

func (c *conversation) forget() {
	if c.setup.needs.Forget != nil && c.id != "" {
		c.setup.needs.Forget(c.id)
	}
}

// takeTurn has the program answer one prompt. Work that has been paid for is not given up
// for a failure that may clear: the program is started again on the same conversation.
func (c *conversation) takeTurn(ctx context.Context, prompt string) *outcome.Failure {
	c.log.messages = messages{}
	hasHistory := c.id != ""
	for resumes := 0; ; resumes++ {
		failure, login := c.start(ctx, prompt)
		if c.log.answered {
			hasHistory, prompt, resumes = true, resumePrompt, 0
		}
		cannotResume := hasHistory && c.id == ""
		if failure == nil || cannotResume || resumes == maxResumes {
			return failure
		}
		switch {
		case failure.Cause == outcome.Auth && c.setup.needs.Renewal.wasRenewed(ctx, login):
			c.log.Note("the login has been renewed meanwhile; starting again")
		case !failure.MayClear() || !hasHistory:
			return failure // with nothing to lose, the caller may try again from the start
		case !c.wait(ctx, failure, resumes):
			return agent.Stopped(ctx)
		}
		if !hasHistory {
			c.forget()
			c.id = ""
		}
	}
}

// wait reports whether the pause before resuming passed in the time allowed.
func (c *conversation) wait(ctx context.Context, failure *outcome.Failure, resumes int) bool {
	wait := failure.Backoff(resumes)
	if c.setup.Rehearsed() {
		wait /= 50
	}
	c.log.Note(fmt.Sprintf("resuming the turn in %s, after %s", figure.Duration(wait), failure))
	return sleep(ctx, wait)
}

// start runs the program once, and returns its failure with the stored login that it began with.
func (c *conversation) start(ctx context.Context, prompt string) (_ *outcome.Failure, login []byte) {
	s, earlier := c.setup, c.log
	s.Prompt = prompt
	c.starts++
	c.log = &Log{
		setup: s, session: earlier.session, calls: map[string][]outcome.Event{}, Tokens: earlier.Tokens, earlierUsage: c.result.Usage,
		messages: earlier.messages, denied: earlier.denied, skillsUsed: earlier.skillsUsed,
	}
	if c.starts > 1 {
		c.log.idPrefix = fmt.Sprintf("%d/", c.starts)
	}
	ctx, done := context.WithCancel(ctx)
	defer done()
	s.needs.Renewal.takeLead(ctx)
	login = s.needs.Renewal.read()
	failure := c.run(ctx, prompt)
	c.record()
	return failure, login
}

// run trusts neither the exit status nor the output alone: programs
// exit with 0 after failing, and print a result before they crash.
func (c *conversation) run(ctx context.Context, prompt string) *outcome.Failure {
	s, log, adapter := c.setup, c.log, c.runtime.adapter
	parser := adapter.Parser(s, log)
	program := child.Program{
		Args: append([]string{s.program}, adapter.Args(s, c.id)...), Env: s.env, Runner: s.runner,
		Stdin: prompt, Stderr: parser.Stderr,
		Stdout: func(line []byte) *outcome.Failure {
			failure := parser.Stdout(line)
			return cmp.Or(failure, log.overflow)
		},
	}
	began := time.Now()
	exit := log.session.Run(ctx, program)
	parser.Finish(exit.Stderr)
	log.Reply = cmp.Or(log.Reply, log.messages.reply())
	if len(log.Reply) > child.TextLimit {
		log.Reply = child.Excerpt(s.turn.Secrets, log.Reply)
		log.overflow = child.OverLimit("the reply", child.TextLimit)
	}

	failure := cmp.Or(log.Failure, exit.Failure, log.overflow)
	switch {
	case !exit.Exited && exit.Failure.Cause == outcome.Timeout:
		return log.explainTimeout(exit.Failure, began)
	case !exit.Exited:
		return exit.Failure
	case failure != nil:
		return failure
	case !log.Finished:
		return outcome.Fail(outcome.Crash, c.runtime.about.Program+" exited without finishing its turn. "+exit.Stderr)
	}
	return log.denial()
}

// record adds the latest start to the result.
func (c *conversation) record() {
	log, result := c.log, &c.result
	c.id = cmp.Or(log.Conversation, c.id)
	result.Reply = cmp.Or(log.Reply, result.Reply)
	result.Model = cmp.Or(child.Summary(c.setup.turn.Secrets, log.Model), result.Model)
	result.Usage = cmp.Or(log.Usage, result.Usage)
	result.ReportsTools = log.ReportsTools && (c.starts == 1 || result.ReportsTools)
	result.ReportsSkills = log.ReportsSkills
	if c.setup.Rehearsed() {
		// The program only assumes which model answered, and its price.
		result.Model = "scripted"
		if result.Usage != nil {
			result.Usage.CostUSD = nil
		}
	}
}

// explain words a failure for the user.
func (c *conversation) explain(failure *outcome.Failure) *outcome.Failure {
	if failure == nil {
		return nil
	}
	failure.Detail = child.Summary(c.setup.turn.Secrets, failure.Detail)
	if failure.Cause == outcome.Auth && !c.setup.Rehearsed() {
		failure.Detail = strings.TrimSuffix(failure.Detail, ".") + "; " + c.runtime.about.LogIn
	}
	return failure
}
