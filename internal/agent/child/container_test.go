//go:build unix

package child

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The Docker cases are stand-ins, written from its documentation.
func TestWhatAnEngineSaysOfItselfDecidesTheUserAndTheNetwork(t *testing.T) {
	for _, test := range []struct {
		name, system, info string
		rootIsUser, inVM   bool
	}{
		{"Podman", "linux", `{"host": {"security": {"rootless": false}}}`, false, false},
		{"rootless Podman", "linux", `{"host": {"security": {"rootless": true}}}`, true, false},
		{"podman machine", "darwin", `{"host": {"security": {"rootless": true}}}`, true, true},
		{"Docker", "linux", `{"OperatingSystem": "Ubuntu 24.04", "SecurityOptions": ["name=apparmor"]}`, false, false},
		{"rootless Docker", "linux", `{"SecurityOptions": ["name=seccomp,profile=builtin", "name=rootless"]}`, true, false},
		{"Docker Desktop", "linux", `{"OperatingSystem": "Docker Desktop"}`, true, true},
	} {
		var image Image
		if err := image.engine.readInfo([]byte(test.info), test.system); err != nil {
			t.Fatal(err)
		}
		flags := image.engine.runFlags()
		sharesLoopback := slices.Contains(flags, "--network=host") && image.Loopback() == "127.0.0.1"
		if image.engine.rootIsUser != test.rootIsUser || sharesLoopback == test.inVM {
			t.Errorf("%s: got %+v, with the flags %q", test.name, image.engine, flags)
		}
	}
	err := new(engine).readInfo([]byte(`{"ServerErrors": ["Cannot connect to the Docker daemon"]}`), "linux")
	if err == nil || !strings.Contains(err.Error(), "Cannot connect") {
		t.Errorf("a daemon that is down gave %v", err)
	}
}

func TestOnlyNamedFilesAreMounted(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	work, certificate := filepath.Join(dir, "a,b"), filepath.Join(dir, "ca.pem")
	link := filepath.Join(work, "link")
	for _, err := range []error{os.Mkdir(work, 0o700), os.WriteFile(certificate, nil, 0o600), os.Symlink(certificate, link)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	mounts := []Mount{{Path: work}, {Path: filepath.Join(dir, "no-login")}}
	got := mountFlags(mounts, []string{"CA=" + certificate, "AGAIN=" + certificate, "FOLDER=" + dir, "LINK=" + link})
	want := []string{
		"--mount", `type=bind,"source=` + work + `","target=` + work + `"`,
		"--mount", "type=bind,source=" + certificate + ",target=" + certificate + ",readonly",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
