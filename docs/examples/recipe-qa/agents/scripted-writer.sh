# A scripted stand-in for the test writer. It ignores the issue on its stdin,
# and writes the test that an agent would write for this app's bug.
cat > scale_test.go <<'GO'
package main

import "testing"

func TestScalingByAHalf(t *testing.T) {
	pancakes, _ := Find("pancakes")
	if got := pancakes.Scale(6).Ingredients[0].Amount; got != 300 {
		t.Errorf("flour for 6 is %d g, want 300", got)
	}
}
GO
echo '{"path": "scale_test.go", "test_name": "TestScalingByAHalf", "runner_command": "go test -run TestScalingByAHalf ."}'
