// Package qatest has a story and an app for the tests of the QA loop.
package qatest

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	_ "modernc.org/sqlite" // the driver
)

// Story is the markdown of a story with the given scenarios.
func Story(scenarios string) string { return "```gherkin\nFeature: F\n" + scenarios + "\n```\n" }

// Shop is an app with a page, an API, a database and a log. When it is broken,
// a mug costs 1499 where it should cost 1500.
type Shop struct {
	*httptest.Server
	Broken atomic.Bool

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
	shop := &Shop{dir: dir, db: db}
	shop.Server = httptest.NewServer(shop.routes())
	tb.Cleanup(func() {
		shop.Close()
		_ = db.Close()
	})
	return shop
}

func (s *Shop) total() int {
	if s.Broken.Load() {
		return 1499
	}
	return 1500
}

func (s *Shop) order(email, password string) {
	_, _ = s.db.Exec(`insert into orders values (?, ?, 1, null, ?)`, email, s.total(), password)
	if log, err := os.OpenFile(filepath.Join(s.dir, "shop.log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644); err == nil {
		fmt.Fprintln(log, "order from", email, "with", password)
		log.Close()
	}
}

const cart = `<!doctype html><title>Cart</title><h1>Cart</h1>
<p id="total">Total: <b>%d</b>.00</p><p style="opacity:0">Transparent</p><p hidden>Hidden</p><a href="/only-in-a-link">Help</a>
<div style="height:0;overflow:hidden"><p>Folded</p><p style="position:fixed;right:0">Pinned</p></div>
<p style="font-size:0">Tiny <b style="font-size:9px">1,250 g, 8,00 EUR</b></p>
<p style="color:transparent">Clear</p><p style="color:transparent;background:red;background-clip:text">Painted</p>
<canvas>Fallback</canvas><div hidden="until-found">Unfound</div>
<form method="post" action="/checkout">
<label>Email <input name="email"></label> <label>Code word <input name="password" type="password"></label>
<label>Country <select name="country"><option>DE</option><option>FR</option></select></label>
<label><input type="checkbox"> Gift</label>
<button>Place order</button> <button disabled>Pay later</button></form>
<div id="first"><button>Remove</button></div>
<div id="last"><button onclick="if (confirm('Sure?')) document.title = 'Emptied'">Remove</button></div>
<button onclick="setTimeout(() => late.textContent = 'Coupon applied', 600)">Apply coupon</button><p id="late"></p>
<button onclick="fetch('/slow').then(r => r.text()).then(text => late.textContent = text)">Check stock</button>`

func (s *Shop) routes() http.Handler {
	mux := http.NewServeMux()
	text := func(pattern string, status int, body func(*http.Request) string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			answer := body(r)
			w.WriteHeader(status)
			fmt.Fprint(w, answer)
		})
	}
	text("GET /cart", 200, func(*http.Request) string { return fmt.Sprintf(cart, s.total()) })
	text("GET /slow", 200, func(*http.Request) string {
		time.Sleep(1500 * time.Millisecond)
		return "Sold out"
	})
	text("GET /empty", 200, func(*http.Request) string { return "" })
	text("GET /crash", 500, func(*http.Request) string { return "<!doctype html>Oops" })
	text("GET /mug", 200, func(*http.Request) string {
		return fmt.Sprintf(`{"name":"Caf\u00e9 mug","total":%d,"code":"7","gone":null,`+
			`"roles":["superadmin"],"items":[{"id":1,"tags":[]}],"big":9007199254740993}`, s.total())
	})
	text("/echo", 200, func(r *http.Request) string {
		body, _ := io.ReadAll(r.Body)
		return fmt.Sprintf("%s %s %s %s %s", r.Method, r.URL.RawQuery, r.Header.Get("Content-Type"), r.Header.Get("X-Api-Key"), body)
	})
	text("POST /orders", 201, func(r *http.Request) string {
		var order struct{ Email, Password string }
		_ = json.NewDecoder(r.Body).Decode(&order)
		s.order(order.Email, order.Password)
		return fmt.Sprintf(`{"total":%d}`, s.total())
	})
	text("GET /thanks", 200, func(r *http.Request) string {
		who, err := r.Cookie("who")
		if err != nil {
			return "<!doctype html>Who are you?"
		}
		return "<!doctype html>Thank you, " + html.EscapeString(who.Value) + "."
	})
	mux.HandleFunc("POST /checkout", func(w http.ResponseWriter, r *http.Request) {
		s.order(r.FormValue("email"), r.FormValue("password"))
		http.SetCookie(w, &http.Cookie{Name: "who", Value: r.FormValue("email")})
		http.Redirect(w, r, "/thanks?new=1", http.StatusSeeOther)
	})
	return mux
}
