package worker

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/project/projecttest"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

func newBrowserBench(t *testing.T) bench {
	t.Helper()
	b := newBench(t)
	b.settings.Browser = config.Browser{Server: testenv.Tool(t, "playwright-mcp"), Chromium: testenv.Tool(t, "chromium")}
	b.settings.Wait = 2 * time.Second
	return b
}

func TestBrowsersSideBySideShareNothing(t *testing.T) {
	b := newBrowserBench(t)
	var workers sync.WaitGroup
	workers.Go(func() {
		b.run(`
			Given a guest is on "/cart"
			When they fill in "Email" with "ann@example.com"
			And they select "FR" from "Country"
			And they check "Gift"
			And they press "Apply coupon"
			Then they see "Coupon applied"
			And they see "Total: 1500.00" within "#total"
			And they should not see "Transparent"
			And the "Country" field should be "FR"
			And the "Gift" checkbox should be checked
			And the "Pay later" button should be disabled
			And they see a "Remove" button
			And they see an "Email" field
			And they should not see a "Place order" button within "#last"
			And they should not see a "Place order" link
			When they click "Place order"
			Then they should be on "/thanks"
			And they see "Thank you, ann@example.com."
			And the orders table contains a row with email "ann@example.com" and total 1500`)
	})
	workers.Go(func() {
		b.run(`
			When I go to the home page
			Then I should be on the home page
			When I go to "/thanks"
			Then I see "Who are you?"
			When I go to "/cart"
			And I click "Remove" within "#last"
			And I accept the dialog
			Then the page title should be "Emptied"
			When I fill in the following:
			| email | bob@example.com |
			And I press the "Enter" key
			Then I see "Thank you, bob@example.com."`)
	})
	workers.Wait()
}

func TestABrokenPageFailsWithWhatWasSeen(t *testing.T) {
	b := newBrowserBench(t)
	b.settings.Wait = 0
	b.shop.Broken.Store(true)
	result := b.run(`
		When I go to "/mistyped"
		Then I should not see "Total"
		And the page status should be 404
		And I should not see "Total"
		When I go to "/crash"
		Then I should not see "Total"  => fail
		And I should not see a "Remove" button  => fail
		When I go to "/cart"
		And I fill in "Email" with "typed text"
		And I fill in "Code word" with "marker-password"
		Then I see "Total: 1500.00" within "#total"  => fail
		And I see "Transparent"  => fail
		And I see "Hidden"  => fail
		And the page should match "Folded|Tiny|Clear|Fallback|Unfound"  => fail
		And I see "Pinned 1,250 g, 8"
		And I see "Painted"
		And I see "250 g"  => fail
		And I see "Pinned 1"  => fail
		And I should be on the home page  => fail
		And I see "typed text"  => fail
		And I see "only-in-a-link"  => fail
		And I should not see "1499" within "#totl"  => fail
		And the "Gfit" checkbox should not be checked  => fail
		And I see a "Pay now" button  => fail
		And I should not see a "Remove" button  => fail
		And I should not see a "Remove" button within "#lats"  => fail
		When I press "Check stock"
		Then I should not see "Sold out"  => fail
		When I press "Pay now"  => fail
		Then I see "Paid"  => skipped`)
	body := result.Request("shop").Issue.Body
	b.requires(body, `Observed: "Total: 1499.00"`, `Expected: the element "#total" to contain "Total: 1500.00"`,
		"Evidence (playwright browser_snapshot):", `heading "Cart"`, `nothing visible is the element "Pay now"`)
	if data, _ := json.Marshal(result); strings.Contains(string(data)+body, "marker-password") {
		t.Error("a typed password is in the result")
	}
}

// workbench has controls that are hard to reach, and lists that are hard to count.
const workbench = `<!doctype html><title>Bench</title><h1 id="top">Bench</h1>
<style>.more { display: none } tr:hover .more, .menu:hover .more { display: inline }</style>
<script>const say = (text) => { out.textContent = text }</script><p id="out"></p>
<nav><ul><li><a href="#/a">A</a><li><a href="#top">Top</a></ul></nav>
<table><thead><tr><th>Name</thead>
<tr><td>Green tea<td><input type="checkbox" style="opacity:0"><button class="more" onclick="say('tea removed')">Remove</button>
<tr><td>Green salad<td><input type="checkbox"><button class="more" onclick="say('salad removed')">Remove</button></table>
<div id="cards"><div class="card"><h3>Milk</h3><p>2 litres</p></div></div>
<div class="menu">Account <a class="more" href="#" onclick="say('left'); return false">Sign out</a></div>
<div id="plain">Open card</div><script>plain.addEventListener('click', () => say('opened'))</script>
<input placeholder="Search" data-testid="q" onkeydown="event.key === 'Escape' && say('escaped')">
<label>Photo <input type="file" onchange="say('got ' + this.files[0].name)"></label>
<input id="picker" type="file" hidden onchange="say('picked ' + this.files[0].name)"><button onclick="picker.click()">Attach</button>
<button onclick="say('hi ' + prompt('Name?'))">Greet</button>
<button onclick="say('quoted')">a"); $&{x} >> \d</button>
<button onclick="setTimeout(() => say('Failed'), 2000)">Pay</button>
<iframe srcdoc="<button onclick=&quot;parent.out.textContent = 'framed'&quot;>Inner</button>"></iframe>
<div id="sealed"></div><script>sealed.attachShadow({mode: 'closed'}).innerHTML = '<button>Sealed</button>'</script>`

const ownCode = `
- step: I store {text}
  browser: await page.evaluate((text) => localStorage.setItem('k', text), args.text)
- step: the store holds {text}
  check: return await page.evaluate(() => localStorage.getItem('k')) === args.text
- step: the code forgets to return
  check: await page.title()
`

func newWorkbench(t *testing.T) bench {
	t.Helper()
	b := newBrowserBench(t)
	b.shop.Mux.HandleFunc("GET /bench", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, workbench) })
	projecttest.Write(t, b.settings.Root, map[string]string{steps.OwnFile: ownCode})
	var err error
	if b.catalog, err = steps.Load(b.settings.Root); err != nil {
		t.Fatal(err)
	}
	return b
}

func TestEachActionReachesItsTarget(t *testing.T) {
	b := newWorkbench(t)
	b.settings.Wait = 0
	b.run(`
		Given I go to "/bench"
		When I click "Remove" in the row containing "salad"
		Then I see "salad removed"
		When I click "Sign out"
		Then I see "left"
		When I click "Open card"
		Then I see "opened"
		When I click "Inner"
		Then I see "framed"
		When I click 'a"); $&{x} >> \d'
		Then I see "quoted"
		When I tick "Green tea"
		Then the checkbox in the first row should be checked
		And the checkbox next to "Green salad" should be checked  => fail
		And I should see 1 checked checkbox
		When I type "soup" into the element with test id "q" and press "Escape"
		Then I see "escaped"
		And the field with placeholder "Search" should have focus
		And the "Search" field should be "soup"
		When I clear the search field
		Then the search field should be empty
		When I upload "notes.txt" to "Photo"
		Then I see "got notes.txt"
		When I upload "notes.txt" using the "Attach" button
		Then I see "picked notes.txt"
		When I click the element with role "button" named "Greet"
		Then the dialog should say "Name?"
		When I answer the prompt with "Ann"
		Then I see "hi Ann"
		And the table should have 2 rows
		And the element "tr:has(td)" should have 2 items
		And the element "#cards" should have 1 item
		And the element ".card" should have 2 items  => fail
		And I should see at least 3 rows  => fail
		And I should see only "Green tea"  => fail
		And I should see "Green salad" and "Green tea" in that order  => fail
		When I store "'); throw 1 //"
		Then the store holds "'); throw 1 //"
		And the store holds "other"  => fail
		And the code forgets to return  => error`)
}

func TestAFragmentCountsAndIsLoaded(t *testing.T) {
	b := newWorkbench(t)
	b.settings.Wait = 0
	b.run(`
		Given I go to "/bench"
		When I follow "Top"
		Then I should be on "/bench"
		When I follow "A"
		Then I should be on "/bench#/a"
		And the URL should be "#/a"
		And I should be on "/bench"  => fail
		When I go back
		Then I should be on "/bench#top"
		When I click "Open card" and reload the page
		Then I see "opened"  => fail
		When I click "Open card" and go to "/bench#/a"
		Then I see "opened"  => fail
		When I send a GET request to "/echo#/a" with:
		| q | 1 |
		Then the response should contain "q=1"`)
}

func TestWhatAppearsLateFailsAnAbsence(t *testing.T) {
	b := newWorkbench(t)
	b.settings.Wait = 15 * time.Second
	b.run("Given I go to \"/bench\"\nWhen I click \"Pay\"\nThen I should not see \"Failed\"  => fail")
}

func TestWhatWeCannotReachOrTellApartIsOurError(t *testing.T) {
	b := newWorkbench(t)
	b.settings.Wait = 0
	for step, want := range map[string]string{
		`I click "Sealed"`: "cannot be reached",
		`I click the checkbox in the row containing "Green"`: "2 elements are",
		`I click the purchase button`:                        "cannot tell which",
	} {
		b.requires(b.run("Given I go to \"/bench\"\nWhen "+step+"  => error\nThen I see \"Bench\"  => skipped").Message, want)
	}
}

func TestWithoutTheServerABrowserStepSaysHowToGetIt(t *testing.T) {
	b := newBench(t)
	t.Setenv("PATH", t.TempDir())
	b.requires(b.run("When I go to \"/cart\"  => error\nThen I see \"Cart\"  => skipped").Message, "npm install")
}
