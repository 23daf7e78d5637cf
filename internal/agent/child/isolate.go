package child

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// Bubblewrap is the name of the confinement that Jailed gives.
const Bubblewrap = "bubblewrap"

// AppArmorRemedy is for the usual reason that an installed bubblewrap does not work.
const AppArmorRemedy = "on Ubuntu 24.04 and later, AppArmor blocks bubblewrap until you run `sudo apt install apparmor-profiles && " +
	"sudo apparmor_parser -r /usr/share/apparmor/extra-profiles/bwrap-userns-restrict`"

// Jail remembers whether bubblewrap works here. The zero value is ready for use.
type Jail struct {
	mu    sync.Mutex
	known bool
	err   error
}

// Check says why bubblewrap cannot be used. Unless proc.IsNotInstalled accepts
// the error, it may clear, and is no reason to run a program unconfined.
func (j *Jail) Check() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.known {
		j.err = tryBubblewrap()
		j.known = j.err == nil || proc.IsNotInstalled(j.err)
	}
	return j.err
}

// Require is Check for a runtime whose settings ask for confinement.
func (j *Jail) Require() error {
	if err := j.Check(); err != nil {
		return fmt.Errorf("confine is set, but %w", err)
	}
	return nil
}

// tryBubblewrap runs it, since it is often installed where the system forbids it.
func tryBubblewrap() error {
	if _, err := proc.Find("bwrap"); err != nil {
		return proc.NotInstalled(errors.New("bwrap is not on the PATH; install bubblewrap, which needs Linux"))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	program := Program{Args: []string{"/bin/sh", "-c", ":"}, Env: Environment(), Runner: Jailed()}
	exit := NewSession(agent.Turn{Dir: "/"}).Run(ctx, program)
	if exit.Failure == nil {
		return nil
	}
	err := errors.New("bubblewrap does not work here: " + exit.Failure.Detail)
	if exit.Unusable() {
		return proc.NotInstalled(fmt.Errorf("%w; %s", err, AppArmorRemedy))
	}
	return err
}

// Jailed runs commands that can write only to the given paths. Those that do not exist are left out. Jail.Check must have passed.
func Jailed(writable ...string) Runner {
	wrapper := []string{
		"bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
		"--unshare-pid", "--die-with-parent", "--cap-drop", "CAP_SYS_ADMIN",
	}
	for _, path := range writable {
		wrapper = append(wrapper, "--bind-try", path, path)
	}
	return func(ctx context.Context, command proc.Command) error {
		command.Args = slices.Concat(wrapper, []string{"--"}, command.Args)
		return proc.Run(ctx, command)
	}
}

// Environment returns those of our variables that any program needs, and the
// named ones.
func Environment(names ...string) []string {
	return Variables(append([]string{
		"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "TMPDIR", "TZ", "LANG", "LANGUAGE", "LC_*",
		"SystemRoot", "ComSpec", "PATHEXT", "Path", "TEMP", "TMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
	}, names...)...)
}

// Variables returns our variables that have these names.
func Variables(names ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name := nameOf(variable)
		return !Among(name, names) || name == reviewerKey
	})
}

// Among reports whether a variable is listed. A name that ends in * matches by prefix.
func Among(variable string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		prefix, isPrefix := strings.CutSuffix(name, "*")
		return variable == name || isPrefix && strings.HasPrefix(variable, prefix)
	})
}

// reviewerKey approves an agent's work, so no setting passes it to an agent.
const reviewerKey = "HELIX_BENCH_API_KEY"

// Network names the variables for proxies and certificates.
func Network() []string {
	return []string{
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO",
	}
}
