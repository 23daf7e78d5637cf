//go:build unix

//nolint:thelper // what eachProgram is given is the test itself
package cli_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
)

func TestATurnWithoutToolsIsOfferedNone(t *testing.T) {
	eachProgram(t, func(t *testing.T, p program) {
		logIn(t, p, plantHome(t))
		c := newCell(t)
		c.NoTools, c.Skill = true, nil
		server := provider(t, &p, c)
		wantCause(t, c, c.run(t.Context(), cli.New(p.Adapter, p.settings)), "")
		want := map[string][]string{"codex": {"apply_patch"}}[p.name]
		if got := server.Requests()[0].Tools; !slices.Equal(got, want) {
			t.Errorf("the model was offered %q", got)
		}
	})
}

func TestACommandCanReadTheSkill(t *testing.T) {
	t.Parallel()
	eachProgram(t, func(t *testing.T, p program) {
		c := newCell(t)
		got := c.run(t.Context(), p.rehearse(t, scripted.Step{Shell: "head $SKILL/workflows/note/template.md"}))
		wantCause(t, c, got, "")
		if !strings.Contains(c.eventLog(), "narwhal") {
			t.Errorf("it read nothing%s", c.eventLog())
		}
	})
}
