package providers

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

const (
	accountID = "account"
	// renewalTakes is long enough for programs that start together to meet at the token endpoint.
	renewalTakes = time.Second
)

// The tokens of a login. Those of the nth renewal end in n, and all hold the word "planted".
func refreshToken(login int) string { return fmt.Sprintf("planted-refresh-%04d", login) }
func accessToken(login int) string  { return fmt.Sprintf("planted-access-%04d", login) }

// chatGPTToken is a JWT, with an access token for its signature.
func chatGPTToken(login int, expiry time.Time) string {
	encode := func(part object) string {
		data, _ := json.Marshal(part)
		return base64.RawURLEncoding.EncodeToString(data)
	}
	account := object{"chatgpt_plan_type": "plus", "chatgpt_account_id": accountID}
	claims := object{"exp": expiry.Unix(), "email": "someone@example.test", "https://api.openai.com/auth": account}
	return encode(object{"alg": "none"}) + "." + encode(claims) + "." + accessToken(login)
}

// State is that of a stored login.
type State string

// The states. The providers refuse the access token of the last two, but only an expired one says so itself.
const (
	Valid   State = "valid"
	Expired State = "expired"
	Revoked State = "revoked"
)

// LogIn stores a login for claude, codex or copilot in a home, as the program would.
func (p *Providers) LogIn(home, program string, state State) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	access, expiry := p.login, time.Now().Add(time.Hour)
	if state != Valid {
		p.login++
	}
	if state == Expired {
		expiry = time.Now().Add(-time.Hour)
	}
	var name string
	var login object
	switch program {
	case "claude":
		name = ".claude/.credentials.json"
		login = object{"claudeAiOauth": object{
			"accessToken": accessToken(access), "refreshToken": refreshToken(p.login), "expiresAt": expiry.UnixMilli(),
			"scopes": []string{"user:inference"}, "subscriptionType": "pro",
		}}
	case "codex":
		name = ".codex/auth.json"
		token := chatGPTToken(access, expiry)
		tokens := object{"id_token": token, "access_token": token, "refresh_token": refreshToken(p.login), "account_id": accountID}
		login = object{"auth_mode": "chatgpt", "tokens": tokens, "last_refresh": time.Now()}
	default:
		name = ".copilot/config.json"
		user := object{"host": "https://github.com", "login": "someone"}
		tokens := object{"https://github.com:someone": "gho_" + accessToken(access)}
		login = object{"loggedInUsers": []object{user}, "lastLoggedInUser": user, "copilotTokens": tokens}
	}
	data, _ := json.Marshal(login)
	return disk.Write(filepath.Join(home, name), string(data), 0o600)
}

// isStale reports whether a request has the access token of a login that has since ended.
func (p *Providers) isStale(r *http.Request) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	token := r.Header.Get("Authorization")
	return strings.Contains(token, "planted-access-") && !strings.HasSuffix(token, accessToken(p.login))
}

// renew accepts each refresh token once, and is slow to answer.
func (p *Providers) renew(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	login, ok := p.spend(string(body))
	if !ok {
		p.note("reused")
		reply(w, http.StatusUnauthorized, apiError("invalid_grant", "refresh_token_reused", "The refresh token has been used."))
		return
	}
	p.note("renewed")
	time.Sleep(renewalTakes)
	access := accessToken(login)
	if r.Host == "auth.openai.com" {
		access = chatGPTToken(login, time.Now().Add(time.Hour))
	}
	reply(w, http.StatusOK, object{
		"id_token": access, "access_token": access, "refresh_token": refreshToken(login), "expires_in": 3600, "scope": "user:inference",
	})
}

func (p *Providers) spend(request string) (login int, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !strings.Contains(request, refreshToken(p.login)) {
		return 0, false
	}
	p.login++
	return p.login, true
}
