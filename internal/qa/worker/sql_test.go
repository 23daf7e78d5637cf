package worker

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/helix-bench/helix-bench/internal/project/projecttest"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

// rows are the same checks on each database, which holds one order.
const rows = `
	Then the orders table contains a row with email "o'hara" and total 1500
	And the orders table contains a row with gift true, note null
	And the orders table contains a row with email "o'hara" and total 150  => fail
	And the orders table should not contain a row with total 1499
	And the table "orders" should contain these rows:
	| email  | total |
	| o'hara | 1500  |
	And the table "orders" should contain these rows:  => fail
	| total |
	| 1500  |
	| 1     |
	And the table "orders" should not contain these rows:  => fail
	| total |
	| 1     |
	| 1500  |
	And the table "orders" should be:
	| email  | total |
	| o'hara | 1500  |
	And the table "orders" should be:  => fail
	| total |
	| 1500  |
	| 1500  |
	And the table "orders" should remain unchanged  => fail
	And the table "orders" should have 1 row
	And the table "orders" should be empty  => fail
	And the query "select sum(total) from orders; -- all" returns 1500
	And the query "select email, note from orders" returns "o'hara | NULL"
	And the query "select 1 from orders where total < 0" returns no rows
`

func TestSQLite(t *testing.T) {
	b := newBench(t)
	result := b.run(`When I POST /orders with body "{"email":"o'hara"}"` + rows +
		`And the query "with x as (select 1) delete from orders returning total" returns 1500  => error`)
	b.requires(result.Request("shop").Issue.Body, "Observed: email=o'hara, total=1500", "total 150\n", "Evidence (sql):")
	b.run("When I wait 0 seconds\nThen the orders table has 1 row\nAnd the log should not contain \"o'hara\"")
	b.run("Given the database is \"none.db\"\nWhen I wait 0 seconds\nThen the orders table is empty  => error")
	if _, err := os.Stat(filepath.Join(b.settings.Root, "none.db")); err == nil {
		t.Error("a database was created")
	}
}

func TestATableIsComparedWhole(t *testing.T) {
	newBench(t).run(`
		Given the SQLite database "shop.db"
		And I POST /orders with body '{"email": "ann"}'
		When I GET /mug
		Then the table "orders" should remain unchanged
		When I POST /orders with body '{"email": "bob"}'
		And I GET /mug
		Then the table "orders" should remain unchanged  => fail
		And the table "orders" should be:  => fail
		| email |
		| ann   |
		And the table "orders" should be:  => fail
		| email |
		| ann   |
		| ann   |
		And the table "orders" should contain:
		| email |
		| ann   |
		When I GET /mug
		Then the orders table is unchanged
		And the table "orders" should be:
		| email |
		| bob   |
		| ann   |`)
}

// postgres starts a server of the test's own on a socket in its folder. It will not run as root.
func postgres(t *testing.T) (url, psql string) {
	t.Helper()
	bin := filepath.Dir(testenv.Tool(t, "initdb"))
	dir, err := os.MkdirTemp("", "pg") //nolint:usetesting // a socket needs a short path that another user can reach
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	as := ""
	if os.Geteuid() == 0 {
		projecttest.Sh(t, dir, "chown nobody .")
		as = "setpriv --reuid nobody --clear-groups --regid $(id -g nobody) "
	}
	projecttest.Sh(t, dir, fmt.Sprintf(`%[1]s%[2]s/initdb --no-sync -A trust -U shop data && %[1]s%[2]s/pg_ctl -w -D data -l log -o "-F -h '' -k %[3]s" start`, as, bin, dir))
	t.Cleanup(func() { projecttest.Sh(t, dir, as+bin+"/pg_ctl -D data -m immediate stop") })
	return "postgres://shop:marker-password@/postgres?host=" + dir, fmt.Sprintf("%s/psql -X -h %s -U shop postgres -c", bin, dir)
}

func TestPostgreSQL(t *testing.T) {
	url, psql := postgres(t)
	b := newBench(t)
	t.Setenv("QA_TEST_DATABASE", url)
	b.settings.Database = "${QA_TEST_DATABASE}"
	projecttest.Sh(t, b.settings.Root, psql+` "create table orders (id serial, email text, total numeric(8,2), gift boolean, note text)"`)
	result := b.run("When I successfully run `" + psql + ` "insert into orders (email, total, gift) values ('o''hara', 1500, true)"` + "`" + rows +
		`And the query "select gift from orders" returns true
		And the query "with x as (delete from orders returning 1) select * from x" returns 1  => error`)
	b.requires(result.Request("shop").Issue.Body, "Observed: email=o'hara, total=1500.00")
	b.requires(result.Steps[len(result.Steps)-1].Message, "read-only transaction")
	b.run("When I wait 0 seconds\nThen the orders table has 1 row\nAnd the query \"select nextval('orders_id_seq')\" returns 2  => error")
}

// tidewave is a stand-in that answers as Tidewave 0.9.0 was seen to.
func tidewave(t *testing.T) *httptest.Server {
	t.Helper()
	var webhooks atomic.Int32
	answers := map[string]string{
		"Shop.total()": "1500", "Shop.name()": `"Mug"`, `IO.puts("hi"); %{a: 1}`: "IO:\n\nhi\n\n\nResult:\n\n%{a: 1}",
		"Shop.boom()": `"** (RuntimeError) boom\n    lib/eval.ex:124: (file)\n"`, "Shop.many()": "[1, 2, 3, ...]",
		"SELECT * FROM (select * from orders) AS q": "%Postgrex.Result{\n  command: :select,\n  columns: [\"email\", \"total\", \"note\", \"at\"],\n" +
			"  rows: [[\"a, \\\"b]\", Decimal.new(\"14.99\"), nil, ~N[2026-01-01 10:00:00]]],\n  num_rows: 1\n}",
		"SELECT * FROM (select count(*) from orders) AS q": "%Postgrex.Result{columns: [\"count\"], rows: [~c\"\\n\"], num_rows: 1}",
		`SELECT * FROM (SELECT * FROM "many") AS q`:        "Query returned 60 rows. Only the first 50 rows are included in the result.\n\n%Demo.Result{columns: [\"n\"], rows: [[1]], num_rows: 60}",
		"SELECT * FROM (select n from many) AS q":          "%Demo.Result{columns: [\"n\"], rows: [[1]], num_rows: 60}",
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			Params struct {
				Name      string
				Arguments struct{ Code, Query string }
			}
		}
		if r.URL.Path == "/webhook" {
			webhooks.Add(1)
		}
		if r.URL.Path != "/tidewave/mcp" || r.Header.Get("Origin") != "" || json.NewDecoder(r.Body).Decode(&call) != nil {
			return
		}
		text, known := answers[call.Params.Arguments.Code+call.Params.Arguments.Query]
		if n := int(webhooks.Load()); call.Params.Name == "get_logs" {
			text, known = "\n08:55:54.000 [error] an old error\n"+strings.Repeat("\n\n08:55:54.864 [info] Stripe webhook accepted\n", n), true
		} else if !known {
			text = `Failed to execute query: %RuntimeError{message: "syntax error"}`
		}
		quoted, _ := json.Marshal(text)
		fmt.Fprintf(w, `{"id":1,"result":{"content":[{"type":"text","text":%s}],"isError":%t},"jsonrpc":"2.0"}`, quoted, !known)
	}))
	t.Cleanup(server.Close)
	return server
}

func TestTidewave(t *testing.T) {
	b := newBench(t)
	b.settings.Database, b.settings.Log, b.settings.Tidewave = "", "", true
	b.requires(b.run("When I wait 0 seconds\nThen the orders table is empty  => error").Message, "no Tidewave answers")
	b.settings.BaseURL = tidewave(t).URL
	b.run(`
		When I POST /webhook
		Then the logs show "webhook accepted"
		And the logs should not show "error"
		And the expression "Shop.total()" returns 1500
		And the expression "Shop.name()" should be "Mug"
		And the expression 'IO.puts("hi"); %{a: 1}' returns "%{a: 1}"
		And the expression "Shop.boom()" should not be "nil"  => fail
		And the expression "Shop.many()" should not contain "60"  => fail
		And the query "select * from orders" returns 'a, "b] | 14.99 | NULL | 2026-01-01 10:00:00'
		And the query "select count(*) from orders" returns 10
		And the many table has 60 rows
		And the query "select n from many" should not contain "55"  => error`)
	b.run("When I GET /\nThen the logs show \"webhook accepted\"  => fail\nAnd the query \"select bad\" returns 1  => error")
}
