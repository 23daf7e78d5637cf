package worker

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

func newBrowserBench(t *testing.T) bench {
	t.Helper()
	b := newBench(t)
	b.settings.Browser = config.Browser{Server: testenv.Tool(t, "playwright-mcp"), Chromium: testenv.Tool(t, "chromium")}
	b.settings.Wait = time.Minute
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
		"Evidence (playwright browser_snapshot):", `heading "Cart"`, `no button or link is named "Pay now"`)
	if data, _ := json.Marshal(result); strings.Contains(string(data)+body, "marker-password") {
		t.Error("a typed password is in the result")
	}
}

func TestWithoutTheServerABrowserStepSaysHowToGetIt(t *testing.T) {
	b := newBench(t)
	t.Setenv("PATH", t.TempDir())
	b.requires(b.run("When I go to \"/cart\"  => error\nThen I see \"Cart\"  => skipped").Message, "npm install")
}
