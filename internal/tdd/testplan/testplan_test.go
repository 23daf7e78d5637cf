package testplan_test

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/tdd/testplan"
)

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
		if got := strings.Join(testplan.Unmentioned(c.criteria, c.plan), "|"); got != c.missed {
			t.Errorf("the plan %q missed %q, want %q", c.plan, got, c.missed)
		}
	}
}
