// Package qatest has a story and an app for the tests of the QA loop.
package qatest

import (
	"database/sql"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	_ "modernc.org/sqlite" // the driver
)

// Story is the markdown of a story with the given scenarios.
func Story(scenarios string) string { return "```gherkin\nFeature: F\n" + scenarios + "\n```\n" }

// Shop is an app with a page, an API, a database and a log. When it is broken,
// a mug costs 1499 where it should cost 1500.
type Shop struct {
	*httptest.Server
	Broken atomic.Bool
	// Mux takes a test's own routes, and Extras is its own HTML for the cart page.
	Mux    *http.ServeMux
	Extras string

	dir string
	db  *sql.DB
}

// NewShop starts a shop that keeps shop.db and shop.log in dir.
func NewShop(tb testing.TB, dir string) *Shop {
	tb.Helper()
	db, err := sql.Open("sqlite", "file:"+filepath.Join(dir, "shop.db")+"?_pragma=busy_timeout(30000)&_pragma=synchronous(0)")
	if err == nil {
		_, err = db.Exec(`create table orders (email text, total integer, gift boolean, note text, password text)`)
	}
	if err != nil {
		tb.Fatal(err)
	}
	shop := &Shop{Mux: http.NewServeMux(), dir: dir, db: db}
	shop.addRoutes()
	shop.Server = httptest.NewServer(shop.Mux)
	tb.Cleanup(func() {
		shop.Close()
		_ = db.Close()
	})
	return shop
}

// Total is the price of a mug.
func (s *Shop) Total() int {
	if s.Broken.Load() {
		return 1499
	}
	return 1500
}

// Order adds an order to the database and the log.
func (s *Shop) Order(email, password string) {
	_, _ = s.db.Exec(`insert into orders values (?, ?, 1, null, ?)`, email, s.Total(), password)
	if log, err := os.OpenFile(filepath.Join(s.dir, "shop.log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644); err == nil {
		fmt.Fprintln(log, "order from", email, "with", password)
		log.Close()
	}
}

const cart = `<!doctype html><title>Cart</title><h1>Cart</h1>
<p id="total">Total: <b>%d</b>.00</p>
<form method="post" action="/checkout">
<label>Email <input name="email"></label> <label>Code word <input name="password" type="password"></label>
<label>Country <select name="country"><option>DE</option><option>FR</option></select></label>
<label><input type="checkbox"> Gift</label>
<button>Place order</button> <button disabled>Pay later</button></form>`

func (s *Shop) addRoutes() {
	s.Mux.HandleFunc("GET /cart", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, cart+"%s", s.Total(), s.Extras) })
	s.Mux.HandleFunc("GET /mug", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"name":"Caf\u00e9 mug","total":%d,"code":"7","gone":null,`+
			`"roles":["superadmin"],"items":[{"id":1,"tags":[]}],"big":9007199254740993}`, s.Total())
	})
	s.Mux.HandleFunc("GET /thanks", func(w http.ResponseWriter, r *http.Request) {
		greeting := "Who are you?"
		if who, err := r.Cookie("who"); err == nil {
			greeting = "Thank you, " + html.EscapeString(who.Value) + "."
		}
		fmt.Fprint(w, "<!doctype html>"+greeting)
	})
	s.Mux.HandleFunc("POST /checkout", func(w http.ResponseWriter, r *http.Request) {
		s.Order(r.FormValue("email"), r.FormValue("password"))
		http.SetCookie(w, &http.Cookie{Name: "who", Value: r.FormValue("email")})
		http.Redirect(w, r, "/thanks?new=1", http.StatusSeeOther)
	})
}
