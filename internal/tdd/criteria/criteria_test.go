package criteria_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/tdd/criteria"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string][]string{
		"one\ntwo\n\nthree": {"one", "two", "three"},
		"It must:\n\n- [ ] **wrap**\n  round\n  - nested\n- end":    {"wrap round nested", "end"},
		"| Id | Rule |\n|---|---|\n| AC1 | Adds |":                  {"AC1 | Adds"},
		"Given a\nWhen b\nThen c\nAnd d\nGiven e\nWhen f\nThen g":   {"Given a When b Then c And d", "Given e When f Then g"},
		"Scenario: x\nGiven a\nThen b\nScenario: y\nWhen c\nThen d": {"Scenario: x Given a Then b", "Scenario: y When c Then d"},
		"When empty, refuse\nWhen full, wait":                       {"When empty, refuse", "When full, wait"},
		"A plain line\n- and an item":                               {"A plain line", "and an item"},
	} {
		if got := criteria.Split(text); !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestUnmentioned(t *testing.T) {
	const login = "- Passwords are hashed before storing\n- Login returns 200 with valid credentials\n- Login returns 401 with an invalid password"
	const numbered = "- **US-001-AC1** Given a, when b, then c\n- **US-001-AC10** Given d, when e, then f\n- REQ-7: Exports work"
	for _, c := range []struct{ criteria, plan, missed string }{
		{login, "- should hash password before storing\n- POST /login should return 200 with valid credentials", "Login returns 401 with an invalid password"},
		{login, "TestHashesPasswordBeforeStoring\ntest_login_returns_401_invalid_password\nAC2", ""},
		{login, "AC1-AC2, and criterion 3", ""},
		{login, "AC1 and AC3\n\n<!-- AC2 -->", "Login returns 200 with valid credentials"},
		{numbered, "US-001-AC10, req-7", "US-001-AC1 Given a, when b, then c"},
		{numbered, "AC-1, AC10, REQ-70", "REQ-7: Exports work"},
		{"- 密码必须加密\n- 登录失败返回错误", "测试：密码加密", "登录失败返回错误"},
		{"It adds", "Tests are written", "It adds"},
	} {
		if got := strings.Join(criteria.Unmentioned(c.criteria, c.plan), "|"); got != c.missed {
			t.Errorf("the plan %q missed %q, want %q", c.plan, got, c.missed)
		}
	}
}
