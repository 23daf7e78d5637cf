package worker

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/qa/qatest"
)

// trickyParts are text that a person cannot see, and controls that answer late.
const trickyParts = `
<p style="opacity:0">Transparent</p><p hidden>Hidden</p><a href="/only-in-a-link">Help</a>
<div style="height:0;overflow:hidden"><p>Folded</p><p style="position:fixed;right:0">Pinned</p></div>
<p style="font-size:0">Tiny <b style="font-size:9px">1,250 g, 8,00 EUR</b></p>
<p style="color:transparent">Clear</p><p style="color:transparent;background:red;background-clip:text">Painted</p>
<canvas>Fallback</canvas><div hidden="until-found">Unfound</div>
<div id="first"><button>Remove</button></div>
<div id="last"><button onclick="if (confirm('Sure?')) document.title = 'Emptied'">Remove</button></div>
<button onclick="setTimeout(() => late.textContent = 'Coupon applied', 600)">Apply coupon</button><p id="late"></p>
<button onclick="fetch('/slow').then(r => r.text()).then(text => late.textContent = text)">Check stock</button>`

// newShop is the shop with the pages and routes that are hard to judge.
func newShop(t *testing.T, root string) *qatest.Shop {
	t.Helper()
	shop := qatest.NewShop(t, root)
	shop.Extras = trickyParts
	shop.Mux.HandleFunc("GET /slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(1500 * time.Millisecond)
		fmt.Fprint(w, "Sold out")
	})
	shop.Mux.HandleFunc("GET /empty", func(http.ResponseWriter, *http.Request) {})
	shop.Mux.HandleFunc("GET /crash", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusInternalServerError)
		fmt.Fprint(w, "<!doctype html>Oops")
	})
	shop.Mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s %s %s", r.Method, r.URL.RawQuery, r.Header.Get("Content-Type"), r.Header.Get("X-Api-Key"), body)
	})
	shop.Mux.HandleFunc("POST /orders", func(w http.ResponseWriter, r *http.Request) {
		var order struct{ Email, Password string }
		_ = json.NewDecoder(r.Body).Decode(&order)
		shop.Order(order.Email, order.Password)
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"total":%d}`, shop.Total())
	})
	return shop
}
