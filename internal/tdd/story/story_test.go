package story_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

func TestBranchNames(t *testing.T) {
	for title, slug := range map[string]string{
		"My feature":                   "my-feature",
		`Say "hi" to O'Brien`:          "say-hi-to-obrien",
		"../../a/b\\c.lock":            "a-b-c-lock",
		"--force @{1} ~^:?*[":          "force-1",
		"🎉 Café $(rm -rf x); `id`":     "cafe-rm-rf-x-id",
		"🎉":                            "story",
		"日本語":                          "story",
		strings.Repeat("word ", 30):    strings.Repeat("word-", 7) + "word",
		"a " + strings.Repeat("b", 99): "a-" + strings.Repeat("b", 38),
	} {
		s := story.Story{ID: "abc234", Draft: story.Draft{Title: title}}
		if got := s.BranchName("fix"); got != "fix/abc234-"+slug {
			t.Errorf("%q gave %s, want the slug %s", title, got, slug)
		}
	}
}

func TestAnyTitleGivesAPlainBranchName(t *testing.T) {
	plain := regexp.MustCompile(`^feat/[a-z][a-z0-9]{5}(-[a-z0-9]+)+$`)
	rapid.Check(t, func(t *rapid.T) {
		s, err := story.New(story.Draft{Title: rapid.StringN(0, 100, -1).Draw(t, "title") + "!", Criteria: "Any"}, story.Backlog, "ada")
		if name := s.BranchName("feat"); err != nil || !plain.MatchString(name) || len(name) > 52 {
			t.Fatalf("%q, %v", name, err)
		}
	})
}

func TestNothingIsNullOrEmptyInJSON(t *testing.T) {
	s, _ := story.New(story.Draft{Title: "T", Criteria: "C"}, story.Backlog, "ada")
	data, _ := json.Marshal(s)
	for _, want := range []string{
		`"lane":"Backlog"`, `"workflow_stage":null`, `"state":"unstarted"`, `"branch_name":null`,
		`"test_plan":null`, `"test_file_paths":[]`, `"commit_hashes":[]`,
	} {
		if !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %s", data, want)
		}
	}
}
