package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// A body past bodyLimit is refused, since a check on part of one could pass wrongly.
const bodyLimit = 16 * disk.MiB

type request struct {
	method, url, body string
	headers           http.Header
	headOnly          bool
}

type response struct {
	method  string
	url     *url.URL
	status  int
	headers http.Header
	// body is decoded, and garbled is true if some of it could not be.
	body    string
	garbled bool
	// checked is set once a step has judged the status, and stale once something else has acted.
	checked, stale bool
}

// fetch sends a request, and follows no redirect. The cookies may be nil.
func fetch(ctx context.Context, cookies http.CookieJar, out request) (*response, error) {
	sent, err := http.NewRequestWithContext(ctx, out.method, strings.ReplaceAll(out.url, " ", "%20"), strings.NewReader(out.body))
	if err != nil {
		return nil, err
	}
	maps.Copy(sent.Header, out.headers)
	// No connection is kept, since the app may be restarted before the next request.
	sent.Close = true
	sent.Host = cmp.Or(out.headers.Get("Host"), sent.Host)
	client := http.Client{Jar: cookies, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := client.Do(sent)
	if inner, ok := errors.AsType[*url.Error](err); ok {
		return nil, inner.Err
	} else if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	got := &response{method: out.method, url: sent.URL, status: answer.StatusCode, headers: answer.Header}
	if out.headOnly {
		return got, nil
	}
	body := proc.Buffer{Limit: bodyLimit}
	if _, err := io.Copy(&body, answer.Body); err != nil {
		return nil, err
	}
	got.body, got.garbled = decode(body.String())
	return got, nil
}

func (r *response) evidence() Evidence {
	var out strings.Builder
	fmt.Fprintf(&out, "%s %s\nHTTP %d %s\n", r.method, r.url.Redacted(), r.status, http.StatusText(r.status))
	for _, name := range slices.Sorted(maps.Keys(r.headers)) {
		if name != "Date" {
			fmt.Fprintf(&out, "%s: %s\n", name, strings.Join(r.headers[name], ", "))
		}
	}
	return Evidence{Tool: "http", Text: out.String() + "\n" + r.body}
}
