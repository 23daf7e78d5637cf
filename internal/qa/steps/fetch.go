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

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// bodyLimit refuses a body, since a check on part of one could pass wrongly.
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
	body    string
	// checked is set once a step has judged the status, and overtaken once something else has acted.
	checked, overtaken bool
}

func fetch(ctx context.Context, client *http.Client, out request) (*response, error) {
	sent, err := http.NewRequestWithContext(ctx, out.method, strings.ReplaceAll(out.url, " ", "%20"), strings.NewReader(out.body))
	if err != nil {
		return nil, err
	}
	maps.Copy(sent.Header, out.headers)
	// No connection is kept, since the app may be restarted before the next request.
	sent.Host, sent.Close = cmp.Or(out.headers.Get("Host"), sent.Host), true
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
	body, err := io.ReadAll(io.LimitReader(answer.Body, bodyLimit+1))
	if err == nil && len(body) > bodyLimit {
		err = fmt.Errorf("the body is past the limit of %d MiB", bodyLimit/disk.MiB)
	}
	if err != nil {
		return nil, err
	}
	got.body = textfile.Decode(string(body))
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
