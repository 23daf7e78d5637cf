package bees

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/helix-bench/helix-bench/internal/project/projecttest"
)

func request(name string) Request {
	return Request{Issue: Issue{Title: "qa: " + name, Body: "a \"b\"\nc\\", Priority: 2, Labels: []string{"qa", "edge"}, ExternalRef: "shop/docs/user-stories/a.md#" + name}}
}

func closing(name string) Request { return Request{Issue: request(name).Issue, Reason: "green"} }

func apply(t *testing.T, root string, requests ...Request) string {
	t.Helper()
	result, err := Apply(t.Context(), root, requests)
	if err != nil {
		t.Error(err)
	}
	var states []string
	for _, issue := range result.Issues {
		states = append(states, fmt.Sprint(issue.ID, " ", issue.State))
	}
	return strings.Join(states, ", ")
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// shop is a project on a PATH without the developer's own bees.
func shop(t *testing.T, files map[string]string) string {
	t.Helper()
	files[".bees/config.json"] = `{"issue_prefix": "shop"}`
	root := projecttest.Folder(t, files)
	t.Setenv("PATH", root+"/bin:/usr/bin:/bin")
	return root
}

func TestTheBlockHasTheManagersGrammar(t *testing.T) {
	done := closing("B")
	done.Issue.ID = "shop-2"
	expect(t, Block("/r", []Request{request("A"), done}), `BEES REQUESTS (cwd: /r):
- new title="qa: A" body="a \"b\"
c\\" priority=P2 external-ref="shop/docs/user-stories/a.md#A" labels="qa,edge"
- close shop-2 reason="green"
`)
	expect(t, Block("/r", nil), "BEES REQUESTS (cwd: /r): none\n")
}

func TestWithoutBeesTheExportIsWrittenAndNothingInItIsLost(t *testing.T) {
	const theirs = "\ufeff" + `{"id":"shop-7","status":"open","description":[97,255],"x":1,"external_ref":"clone/docs/user-stories/a.md#A"}` + "\r\n" + `{"id":"shop-9","title":"torn`
	root := shop(t, map[string]string{".bees/issues.jsonl": theirs})
	expect(t, apply(t, root, request("A"), request("B"), request("B")), "shop-7 already-open, shop-10 filed, shop-10 already-open")
	if got := projecttest.Sh(t, root, "cat .bees/issues.jsonl"); !strings.HasPrefix(got, theirs+"\n{") {
		t.Error(got)
	}
	expect(t, apply(t, root, closing("A"), closing("A"), closing("C")), "shop-7 closed")
	expect(t, apply(t, root, request("A")), "shop-11 filed")
	expect(t, projecttest.Sh(t, root, `grep -c '"x":1' .bees/issues.jsonl; grep -c 'before, as shop-7' .bees/issues.jsonl`), "1\n1\n")
}

func TestRacingWritersFileEachIssueOnce(t *testing.T) {
	root := shop(t, map[string]string{})
	var writers sync.WaitGroup
	for i := range 16 {
		writers.Go(func() { apply(t, root, request(fmt.Sprint(i%8)), request("shared")) })
	}
	writers.Wait()
	expect(t, projecttest.Sh(t, root, `grep -c . .bees/issues.jsonl; cut -d, -f1 .bees/issues.jsonl | sort -u | grep -c .`), "9\n9\n")
}

func TestOnlyThisRepositorysFolderIsWritten(t *testing.T) {
	parent := shop(t, map[string]string{"inner/a": "", "linked/a": ""})
	expect(t, apply(t, filepath.Join(parent, "inner"), closing("A")), "")
	expect(t, projecttest.Sh(t, parent, "ls -A inner"), "a\n")
	expect(t, apply(t, filepath.Join(parent, "inner"), request("A")), "inner-1 filed")
	projecttest.Sh(t, parent, "ln -s ../.bees linked/.bees")
	if _, err := Apply(t.Context(), filepath.Join(parent, "linked"), []Request{request("A")}); err == nil {
		t.Error("a link was followed")
	}
	expect(t, projecttest.Sh(t, parent, "ls -A .bees"), "config.json\n")
}

// standIn answers as bees 0.1.0 does, and logs its calls. Its first create meets a race.
const standIn = `#!/bin/sh
echo "$1" >> calls
case $1 in
list) cat listed 2>/dev/null || echo '[]' ;;
create) [ -e raced ] || { : > raced; echo 'Error: SQLITE_CONSTRAINT' >&2; exit 1; }
  echo '[{"id":"shop-1","status":"open","external_ref":"shop/docs/user-stories/a.md#A"}]' > listed; echo '{"id":"shop-1"}' ;;
close) echo '{"id":"shop-1","status":"closed"}' ;;
init) : > .bees/bees.db ;;
esac
`

func TestBeesIsInitialisedOnlyWhereNothingWouldBeLost(t *testing.T) {
	root := shop(t, map[string]string{"bin/bees": standIn})
	expect(t, apply(t, root, request("A")), "shop-1 filed")
	expect(t, apply(t, root, request("A"), closing("A")), "shop-1 already-open, shop-1 closed")
	expect(t, projecttest.Sh(t, root, "echo $(cat calls)"), "init list create create label label list close\n")

	root = shop(t, map[string]string{"bin/bees": standIn, ".bees/bees.db": "", ".bees/issues.jsonl": `{"id":"shop-5"}`})
	apply(t, root, closing("A"))
	expect(t, projecttest.Sh(t, root, "echo $(cat calls)"), "list init list\n")
}

func TestAnExitOfZeroIsNoProofOfFiling(t *testing.T) {
	root := shop(t, map[string]string{"bin/bees": "#!/bin/sh\n[ $1 = list ] && echo '[]' || echo 'Usage: bees'\n"})
	if result, err := Apply(t.Context(), root, []Request{request("A")}); err == nil || len(result.Issues) > 0 {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestWithADatabaseAndNoBeesRequestsWait(t *testing.T) {
	root := shop(t, map[string]string{".bees/bees.db": "theirs", "later/bees": standIn})
	expect(t, apply(t, root, request("A"), request("B")), " queued,  queued")
	expect(t, apply(t, root, request("A"), closing("B")), " queued")
	if _, err := os.Stat(filepath.Join(root, Folder, exportFile)); err == nil {
		t.Error("the export was written, and bees would erase it")
	}
	projecttest.Sh(t, root, "mv later bin")
	apply(t, root)
	apply(t, root)
	expect(t, projecttest.Sh(t, root, "echo $(cat calls)"), "list create create label label\n")
}
