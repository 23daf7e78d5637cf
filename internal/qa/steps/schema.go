package steps

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

var knownDraft = regexp.MustCompile(`^$|^https?://json-schema\.org/draft-07/schema#$|^https://json-schema\.org/draft/2020-12/schema$`)

// lookAtSchema holds if the last response is valid by a JSON Schema.
func (w *World) lookAtSchema(ctx context.Context, c Call) (observation, error) {
	schema, err := w.schema(c.text("schema"))
	if err != nil {
		return observation{}, fmt.Errorf("the schema cannot be used: %w", err)
	}
	seen, err := w.lookAtJSON(ctx, c)
	seen.what, seen.json = "the JSON to be valid by the schema", nil
	if err != nil || seen.unreadable != "" {
		return seen, err
	}
	var document any
	if err := json.Unmarshal([]byte(w.response.body), &document); err != nil {
		return seen, err
	}
	if fault := schema.Validate(document); fault != nil {
		seen.holds, seen.text = false, fault.Error()
	}
	return seen, nil
}

// schema reads a schema that is spelt out, or else the file with that path. It fetches no $ref.
func (w *World) schema(text string) (*jsonschema.Resolved, error) {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		data, err := disk.Read(w.path(text), disk.MiB)
		if err != nil {
			return nil, err
		}
		if line := textfile.Undecodable(data); line > 0 {
			return nil, fmt.Errorf("%s:%d: %s", text, line, textfile.OtherEncoding)
		}
		text = textfile.Decode(data)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(text), &schema); err != nil {
		return nil, err
	}
	switch {
	case !knownDraft.MatchString(schema.Schema):
		return nil, fmt.Errorf("%s is neither draft 7 nor draft 2020-12", schema.Schema)
	case reflect.DeepEqual(schema, jsonschema.Schema{Schema: schema.Schema, Extra: schema.Extra, PropertyOrder: schema.PropertyOrder}):
		return nil, errors.New("it has no known keyword, so it checks nothing")
	}
	return schema.Resolve(nil)
}
