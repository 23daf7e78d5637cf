package worker

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/project/projecttest"
	"github.com/helix-bench/helix-bench/internal/qa/qatest"
	"github.com/helix-bench/helix-bench/internal/qa/secret"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
)

type bench struct {
	*testing.T
	shop     *qatest.Shop
	catalog  *steps.Catalog
	settings steps.Settings
}

func newBench(t *testing.T) bench {
	t.Helper()
	root := projecttest.Folder(t, map[string]string{"shop.log": "order from an earlier run\n", "notes.txt": "Serves 40\r\n"})
	shop := newShop(t, root)
	return bench{t, shop, steps.Builtin(), steps.Settings{
		Root: root, BaseURL: shop.URL, Database: "shop.db", Log: "shop.log", Timeout: 2 * time.Minute, Secrets: secret.NewKeeper(),
	}}
}

// run takes a scenario's steps, and a mark at the end of each line for the status that it should get.
// A line without one should pass.
func (b bench) run(text string) Result {
	b.Helper()
	var want []Status
	var feature strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		step, mark, _ := strings.Cut(strings.TrimSpace(line), "  => ")
		feature.WriteString(step + "\n")
		if steps.WithoutKeyword(step) != step {
			want = append(want, Status(strings.Fields(mark + " pass")[0]))
		}
	}
	read, err := gherkin.Parse("s.md", qatest.Story("Scenario: S\n"+feature.String()))
	if err != nil {
		b.Fatal(err)
	}
	result := NewPlan(read.Scenarios[0], b.settings.Secrets, func(scene steps.Scene, step gherkin.Step) Meaning {
		calls, err := b.catalog.Resolve(scene, step)
		return Meaning{Calls: calls, Err: err}
	}).Run(b.Context(), b.settings, func(Result) {})
	for i, step := range result.Steps {
		if step.Status != want[i] {
			b.Errorf("%s: want %s, got %s: %s", step, want[i], step.Status, step.Fault())
		}
		if step.Kind == gherkin.Then && (step.Status == Pass || step.Status == Fail) && len(step.Evidence) == 0 {
			b.Errorf("%s has no evidence", step)
		}
	}
	return result
}

func (b bench) requires(text string, parts ...string) {
	b.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestHTTPSteps(t *testing.T) {
	b := newBench(t)
	b.run(`
		When I GET /mug
		Then the response status should be 200
		And the response status should be less than 200  => fail
		And the response should be in JSON
		And the response should contain "Café"
		And the response should not contain "Café"  => fail
		And the header "content-type" should start with "text/"
		And the JSON node "total" should be 1500.0
		And the JSON node "total" should be "1500"
		And the JSON node "code" should be 7  => fail
		And the JSON node "gone" should be null
		And the JSON node "big" should be 9007199254740992  => fail
		And the JSON node "$.items[-1].id" should be 1
		And the JSON node "items" should have 1 item
		And the JSON node "name" should have 1 item  => fail
		And the JSON node "roles" should contain "admin"  => fail
		And the JSON node "items" should contain '{"id": 1}'
		And the JSON should contain '{"items": [{"id": 2}]}'  => fail
		And the JSON should be '{"total": 1500}'  => fail
		And the JSON should not contain "superadmin"  => fail
		And I save the JSON node "code" as CODE
		When I set the header "X-Api-Key" to "${CODE}"
		And I send a PUT request to "/echo" with body:
		"""
		{"code": "${CODE}"}
		"""
		Then the response should be 'PUT  application/json 7 {"code": "7"}'
		When I POST to /checkout with:
		| email | ann |
		Then the response status should be 303
		When I follow the redirect
		Then the response should contain "Thank you, ann."
		And the /crash endpoint returns 500`)
}

func TestAnAbsenceProvesNothingAfterAnUncheckedCrash(t *testing.T) {
	b := newBench(t)
	result := b.run(`
		When I GET /crash
		Then the orders table should be empty  => fail
		When I GET /crash
		And I GET /mug
		Then the response should not contain "Soup"  => fail
		And the response should contain "mug"`)
	b.requires(result.Steps[4].Observed, "GET /crash had the status 500")
	b.run(`
		When I GET /crash
		Then the orders table should be empty
		And the response status should be 500
		When I GET /mug
		Then the response should not contain "Soup"`)
}

func TestAWordIsNotFoundInItsOpposite(t *testing.T) {
	newBench(t).run(`
		When I run "echo Unread, inactive, non-zero, 2 items, login, unpaid and paid"
		Then the output should contain "read"  => fail
		And the output should contain "active"  => fail
		And the output should not contain "active"  => fail
		And the output should contain "zero"  => fail
		And the output should contain "item"
		And the output should contain ", unpaid"
		And the output should contain "paid"`)
}

func TestNothingHoldsVacuously(t *testing.T) {
	b := newBench(t)
	b.run(`
		When I GET /empty
		Then the response should not contain "error"  => fail
		And the response should be empty
		And the JSON node "error" should not exist  => fail
		And the header "X-Error" should not be "yes"  => fail
		And the header "X-Error" should not exist
		When I GET /mug
		Then the JSON node "totl" should not be 0  => fail
		And the JSON node "totl" should be empty  => fail
		And the JSON node "totl" should be null  => fail
		And the JSON node "name" should not be greater than 3  => fail
		And the JSON should contain "{}"  => fail
		When I GET /crash
		Then the response should not contain "secret"  => fail
		When I GET /mistyped
		Then the response should not contain "secret"  => fail
		When I run "exit 3"
		Then the output should not contain "error"  => fail
		And stderr should be empty  => fail
		And the file "none.txt" should not contain "x"  => fail
		And the file "none.txt" should be empty  => fail
		And the file "notes.txt" should contain "Serves 4"  => fail
		And the file "notes.txt" should not contain "Serves 4"  => fail
		And the log should contain "an earlier run"  => fail
		And the query "select total from orders" should not return 1  => fail
		And the orders table does not contain a row with totl 1  => error`)
	b.run(`
		When I GET /crash
		Then the response should not contain "secret"
		And the response status should be 500`)
	b.run("When I wait 0 seconds\nThen the response status should not be 500  => error")
	b.run("When I run `no-such-program`  => error\nThen the output should not contain \"x\"  => skipped")
	b.run("When I GET /mug\nThen the response should contain \"${QA_TEST_UNSET}\"  => error")
	b.run("When I GET /mug  => skipped\nThen I GET /mug  => undefined")
	b.run("When I GET /mug  => skipped\nThen the response status should be 200  => skipped\nAnd all is well  => undefined")
}

func TestCommandAndFileSteps(t *testing.T) {
	b := newBench(t)
	t.Setenv("HELIX_BENCH_API_KEY", "the-reviewers-key")
	b.run(`
		Given a file named "in/list.txt" with "$(touch injected)"
		And I set the environment variable "UNIT" to "g"
		When I successfully run "cat in/list.txt"
		And I save the output as LINE
		And I run "echo ${LINE} $UNIT $HELIX_BENCH_API_KEY; echo oops >&2; cat; exit 2" with input "fed"
		Then the exit code should be 2
		And the command should succeed  => fail
		And stdout should be:
		"""
		$(touch injected) g
		fed
		"""
		And stderr should match "^oops$"
		And the output should have 3 lines
		And the file "injected" should not exist
		And the file "notes.txt" should be "Serves 40"
		When I successfully run "false"  => fail
		Then the exit code should be 1  => skipped`)
	b.run(`
		When I run "sh -c 'kill -SEGV $$'; exit $?"
		Then the command should fail  => fail
		And the exit code should not be 0  => fail
		And the exit code should be 139
		When I run "kill -KILL $$"
		Then the command should not succeed  => fail
		When I run "exit 130"
		Then the command should fail`)
	b.run("Given a file named \"notes.txt\" with \"x\"  => error\nWhen I GET /mug  => skipped\nThen the status is 200  => skipped")
	b.run("Given a file named \"../out.txt\" with \"x\"  => error\nWhen I GET /mug  => skipped\nThen the status is 200  => skipped")
	b.run("When I wait 0 seconds\nThen the file \"in/list.txt\" should not exist")
}

func TestSlashesDelimitAPattern(t *testing.T) {
	newBench(t).run(`
		When I run "echo an Error in carts"
		Then the output should match /Er+or/
		And the output should match /error/i
		And the output should match "/^an Error/"
		And the output should match "/cart/"  => fail
		And the output should not match /Error/  => fail
		And the output should not match "/Error/"  => fail
		And the output should not match /Warning/`)
}

func TestAValueSavedInBracesIsUsedInBraces(t *testing.T) {
	newBench(t).run(`
		When I run "echo one"
		And save STDOUT as {ID}
		And I run "echo {ID} ${ID} {OTHER}"
		Then STDOUT should be "one one {OTHER}"
		And STDOUT should not contain "{ID}"  => fail
		When I run "echo two"
		And save STDOUT as {ID}
		Then STDOUT should be "{ID}"`)
}

func TestAThenNeverMakesWhatItLooksFor(t *testing.T) {
	newBench(t).run(`
		When I run "echo new >> shop.log"
		Then there is a file named "out.txt" containing "x"  => fail
		And a file "notes.txt" with "Serves 40"
		And the log file "shop.log" should contain "new"
		And the log file "shop.log" should contain "earlier"  => fail`)
}

func TestAResponseIsJudgedByASchema(t *testing.T) {
	b := newBench(t)
	projecttest.Write(t, b.settings.Root, map[string]string{"mug.json": `{"required": ["price"]}`})
	b.run(`
		When I request "/mug"
		Then the response should be successful
		And the JSON should be valid according to this schema:
		"""
		{"required": ["name"], "properties": {"total": {"type": "integer"}}}
		"""
		And the JSON should match the schema "mug.json"  => fail
		When a GET request is sent to "/crash"
		Then the response should be successful  => fail
		And the JSON should not match the schema "mug.json"  => fail`)
	for _, schema := range []string{`{}`, `{"requierd": ["a"]}`, `{"type": 3}`, `none.json`, `{"$schema": "other", "type": "array"}`} {
		b.run("When I GET /mug\nThen the JSON should not match the schema '" + schema + "'  => error")
	}
}

func TestANumberIsNotFoundInsideAnother(t *testing.T) {
	newBench(t).run(`
		When I run "echo 1500.75 and -5, 20.00 on 2026-03-09. ADR-7 has 8."
		Then the output should contain "1500"  => fail
		And the output should contain "75"  => fail
		And the output should contain "5,"  => fail
		And the output should start with "15"  => fail
		And the output should contain "-5, 20"
		And the output should contain "03-09"
		And the output should contain "7 has 8"`)
}

func TestOnlyTheLastPollDecides(t *testing.T) {
	b := newBench(t)
	b.settings.Wait = time.Minute
	go func() {
		time.Sleep(300 * time.Millisecond)
		projecttest.Write(t, b.settings.Root, map[string]string{"late.txt": "here"})
	}()
	if result := b.run("When I wait 0 seconds\nThen the file \"late.txt\" should be \"here\""); result.Status != Pass || result.Message != "" {
		t.Errorf("%+v", result)
	}
}

func TestAnAbsenceIsWatchedWhileLaterChecksGoOn(t *testing.T) {
	b := newBench(t)
	b.shop.Mux.HandleFunc("GET /late", func(http.ResponseWriter, *http.Request) { b.shop.Order("late", "") })
	b.run(`
		When I GET /mug
		Then the log should not contain "late"  => fail
		And the table "orders" should have 0 rows  => fail
		And the table "orders" should have at most 1 row
		And the /late endpoint returns 200
		When I GET /mug
		Then the status should be 200`)
}

func TestJSONInProse(t *testing.T) {
	b := newBench(t)
	b.shop.Mux.HandleFunc("GET /posts", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `[{"id": 1, "title": "A", "by": "ann"}, {"id": 2, "title": "B"}]`)
	})
	b.run(`
		When I fetch /posts
		Then the response should be a JSON array with 2 items
		And the response should be a JSON object  => fail
		And the response should be an empty list  => fail
		And the response should contain more than two posts  => fail
		And the response should contain a post with id 2 and title "B"
		And the response should contain a post with id 2 and title "A"  => fail
		And the response should not contain a post with title "C"
		And the response should not contain a post with titel "A"  => fail
		And the response should not contain {"title": "B", "id": 2}  => fail
		And every post should have an "id"
		And every post should have a "by" field  => fail
		And the first post should have title "B"  => fail
		And the third post should not have title "B"  => fail
		And a GET request to /nothing should return 404 Not Found
		When I GET /posts and save the id of the last post as postId
		And I POST to /echo with title 'say "{postId}"' and done true
		Then the response should end with '{"done":true,"title":"say \"2\""}'
		When I GET /mug
		Then the "total" field should be 1500
		And the array should have 6 items  => fail
		When I GET /posts
		Then the response should contain 2 comments  => error`)
}

func TestAnAppThatIsDownIsNoFailure(t *testing.T) {
	b := newBench(t)
	if got := b.run("Given I successfully run \"false\"  => error\nWhen I GET /mug  => skipped\nThen the status is 200  => skipped"); got.Status != Error {
		t.Error("a set-up that failed is", got.Status)
	}
	b.shop.Close()
	if got := b.run("When I GET /mug  => error\nThen the status is 200  => skipped"); got.Status != Error || !strings.Contains(got.Message, "the app is not running") {
		t.Errorf("%+v", got)
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer proxy.Close()
	b.settings.BaseURL = proxy.URL
	if got := b.run("When I GET /mug\nThen the status is 200  => fail"); got.Status != Error {
		t.Error("behind a proxy it is", got.Status)
	}
}

func TestPasswordsReachNoResultOrIssue(t *testing.T) {
	b := newBench(t)
	t.Setenv("QA_TEST_WORD", "marker & env")
	result := b.run(`
		Given I set the header "X-Api-Key" to "marker-header"
		And I authenticate as "ann" with password "marker-basic"
		When I POST /orders with body '{"email": "${QA_TEST_WORD}", "password": "marker-json"}'
		And I POST to "/echo?token=marker-query" with:
		| password | marker-form      |
		| word     | ${QA_TEST_WORD} |
		Then the response should be "x"  => fail
		And the log should be "x"  => fail
		And the query "select * from orders" returns "x"  => fail
		When I run "echo --password marker-flag postgres://u:marker-url@db.invalid/x; printf '%3990s' ${QA_TEST_WORD}"
		Then the output should be "x"  => fail`)
	data, _ := json.Marshal(result)
	if text := fmt.Sprint(string(data), result.Request("shop")); strings.Contains(text, "marker-") || strings.Contains(text, "marker+") || strings.Contains(text, "marker &") {
		t.Error(text)
	}
}

func TestAStatusVouchesOnlyForItsOwnResponse(t *testing.T) {
	newBench(t).run(`
		When I GET /mug
		Then the response status should be 200
		And the /crash endpoint should not contain "secret"  => fail
		When I GET /crash
		Then the response should not contain "secret"  => fail
		And the /mug endpoint returns 200
		When I GET /crash
		Then the response should not contain "secret"
		And the /crash endpoint returns 500
		And the response should not contain "secret"
		When I run "exit 3"
		Then the output should not contain "secret"  => fail
		When I run "exit 4"
		Then the output should not contain "secret"
		And the exit code should be 4
		And the output should not contain "secret"
		When I run "exit 5"
		Then the output should not contain "secret"  => fail`)
}

func TestAnEndpointIsAskedAgainAfterAnotherAction(t *testing.T) {
	b := newBench(t)
	app := httptest.NewServer(http.FileServer(http.Dir(b.settings.Root)))
	defer app.Close()
	b.settings.BaseURL = app.URL
	b.run(`
		Given I GET /notes.txt
		When I run "rm notes.txt"
		Then the /notes.txt endpoint returns 200  => fail`)
}

func TestANullIsNoValue(t *testing.T) {
	b := newBench(t)
	b.run(`
		When I POST /orders with body '{"email": "ann"}'
		And I GET /mug
		Then the JSON node "gone" should not be empty  => fail
		And the JSON node "gone" should match "^[a-z]+$"  => fail
		And the JSON node "gone" should not be NULL  => fail
		And the query "select note from orders" should match "[A-Z]+"  => fail
		And the query "select note from orders" should not be Null  => fail
		And the query "select gift from orders" should not be true  => fail
		And the query "select gift from orders" should not be false
		When I save the JSON node "gone" as ID  => fail`)
}

func TestAPathFindsWhatItNames(t *testing.T) {
	b := newBench(t)
	app := httptest.NewServer(http.FileServer(http.Dir(b.settings.Root)))
	defer app.Close()
	b.settings.BaseURL = app.URL
	projecttest.Write(t, b.settings.Root, map[string]string{"a.json": `{"id": 1, "$id": 2, "a": {}, "a.b": 3, "users": [{"pin": 4}]}`})
	b.run(`
		When I GET /a.json
		Then the JSON node "$id" should be 2
		And the JSON node "$.id" should be 1
		And the JSON node "a.b" should be 3
		And the JSON node "$['a.b']" should be 3
		And the JSON node 'users[0]["pin"]' should be 4
		And the JSON node "users.pin" should not exist  => fail
		And the JSON node "users.name" should not exist
		And the JSON node "users[1]" should not exist`)
	b.run("When I GET /a.json  => skipped\nThen the JSON node \"/id\" should not exist  => undefined")
}

func TestTheItemsOfJSONAreNotItsLines(t *testing.T) {
	newBench(t).run(`
		When I run "echo []"
		Then the output should have 1 item  => fail
		And the output should have 1 line
		When I run "echo [1,2,3]"
		Then the output should have 3 items
		When I run "echo {}"
		Then the output should have 1 entry
		When I GET /mug
		Then the response should have 1 item  => fail`)
}

func TestALogThatIsWrittenAnewIsReadFromItsStart(t *testing.T) {
	b := newBench(t)
	const writes = `When I run "echo ERROR, in a longer line than the old one > shop.log"`
	b.run(writes + `
		Then the log should not contain "ERROR"  => fail
		And the log file "shop.log" should contain "ERROR"`)
	projecttest.Sh(t, b.settings.Root, "touch -t 200101010000 shop.log")
	b.run(writes + "\nThen the log should not contain \"ERROR\"  => fail")
	b.run("When I run \"touch shop.log\"\nThen the log should contain \"ERROR\"  => fail")
}

func TestAStepCanUseWhatItsCommandsAreGiven(t *testing.T) {
	newBench(t).run(`
		Given I set the environment variable "QA_TEST_UNIT" to "g"
		When I run "echo ${QA_APP_URL} ${QA_TEST_UNIT}"
		Then the output should start with "http://127.0.0.1:"
		And the output should end with " ${QA_TEST_UNIT}"`)
}
