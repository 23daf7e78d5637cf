package turn

import (
	"testing"

	"github.com/helix-bench/helix-bench/internal/project/testrun"
)

func TestJSONIsFoundInAnyReply(t *testing.T) {
	const object = `{"path": "tests/a.sh", "test_name": "a {b}", "runner_command": "sh a.sh"}`
	for _, reply := range []string{
		object, "I used {braces}.\n```json\n" + object + "\n```\nDone {}", `{"path":"old","test_name":"x","runner_command":"y"} ` + object,
	} {
		if got, ok := LastJSON(reply, testrun.Test.Complete); !ok || got.TestName != "a {b}" {
			t.Errorf("%s: %+v", reply, got)
		}
	}
}
