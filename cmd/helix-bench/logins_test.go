package main

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/testenv/providers"
)

// TestPaidRuns runs the transcripts in testdata/logins, in which the real agent CLIs talk to stand-ins for their providers.
// Beside the commands of TestScripts they have:
//
//	play SCRIPT...           have the model play these, a conversation each and the last for all the rest
//	login PROGRAM STATE      store a login that is valid, expired or revoked
//	refuse KIND FIRST LAST   fail those requests to the model, counted from the last play
//	requests                 print the requests since the last play
//	nowhere DIR TEXT...      require that no file in a folder holds any of the texts
func TestPaidRuns(t *testing.T) {
	params := scriptParams(t)
	params.Dir = "testdata/logins"
	cache := t.TempDir() // into which Copilot unpacks itself once
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		started, err := providers.Start(env.WorkDir)
		if err != nil {
			return err
		}
		env.Defer(started.Close)
		env.Values[providersKey{}] = started
		env.Vars = append(env.Vars, started.Env...)
		env.Setenv("XDG_CACHE_HOME", cache)
		return setup(env)
	}
	params.Cmds["play"] = play
	params.Cmds["login"] = login
	params.Cmds["refuse"] = refuse
	params.Cmds["requests"] = requests
	params.Cmds["nowhere"] = nowhere
	testscript.Run(t, params)
}

type providersKey struct{}

func providersOf(ts *testscript.TestScript) *providers.Providers {
	return ts.Value(providersKey{}).(*providers.Providers)
}

func play(ts *testscript.TestScript, _ bool, files []string) {
	var scripts []scripted.Script
	for _, file := range files {
		script, err := scripted.Load(ts.MkAbs(file))
		ts.Check(err)
		scripts = append(scripts, script)
	}
	providersOf(ts).Play(scripts...)
}

func login(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(providersOf(ts).LogIn(ts.Getenv("HOME"), args[0], providers.State(args[1])))
}

func refuse(ts *testscript.TestScript, _ bool, args []string) {
	first, err := strconv.Atoi(args[1])
	ts.Check(err)
	last, err := strconv.Atoi(args[2])
	ts.Check(err)
	providersOf(ts).Refuse(providers.Refusal{Kind: providers.Kind(args[0]), First: first, Last: last})
}

func requests(ts *testscript.TestScript, _ bool, _ []string) {
	fmt.Fprintln(ts.Stdout(), strings.Join(providersOf(ts).Requests(), "\n"))
}

func nowhere(ts *testscript.TestScript, negated bool, args []string) {
	files, err := tree.Snapshot(ts.MkAbs(args[0]), tree.Filter{})
	ts.Check(err)
	for _, text := range args[1:] {
		found := false
		for _, file := range files.Files() {
			if strings.Contains(file.Data, text) {
				ts.Logf("%s holds %q", file.Path, text)
				found = true
			}
		}
		if found != negated {
			ts.Fatalf("found %q: %v", text, found)
		}
	}
}
