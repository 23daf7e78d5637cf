package child

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// Mount is a file or folder of this machine that a container sees.
type Mount struct {
	Path string
	// At is its path in the container, if that is another. It then lies in a mounted folder.
	At string
}

// label marks our containers, so that a user can find one that a kill -9 has left.
const label = "helix-bench"

// Loopback is the host name under which a container reaches this machine's 127.0.0.1. The image may be nil, for no container.
func (i *Image) Loopback() string {
	if i != nil && i.engine.inVM {
		return "host.docker.internal"
	}
	return "127.0.0.1"
}

// Container runs each command in a new container, which is gone when the command returns. Of this
// machine it sees the mounts, and it may read the files that the command's variables name.
func (i *Image) Container(mounts ...Mount) Runner {
	return func(ctx context.Context, command proc.Command) error {
		name := label + "-" + strings.ToLower(rand.Text())
		variables := slices.DeleteFunc(lastValues(command.Env), describesMachine)
		command.Args = slices.Concat(
			[]string{i.engine.name, "run", "--name", name, "--workdir", command.Dir}, i.engine.runFlags(),
			mountFlags(mounts, variables), variableFlags(variables),
			[]string{"--entrypoint", command.Args[0], i.ID}, command.Args[1:],
		)
		command.Env = engineEnvironment(variables)
		err := proc.Run(ctx, command)
		// The engine's client does not take its container with it when it is killed.
		return cmp.Or(i.engine.remove(context.WithoutCancel(ctx), name), err)
	}
}

func (e engine) runFlags() []string {
	flags := []string{
		"--rm", "--interactive", "--pull=never", "--stop-timeout=0", "--log-driver=none", "--label=" + label,
		"--cap-drop=ALL", "--security-opt=no-new-privileges",
		"--security-opt=label=disable", // SELinux would otherwise need the user's login relabelled
	}
	if e.rootIsUser {
		flags = append(flags, "--user=0:0")
	} else {
		flags = append(flags, fmt.Sprintf("--user=%d:%d", os.Getuid(), os.Getgid()))
	}
	if !e.inVM {
		flags = append(flags, "--network=host") // for the scripted model, and for a gateway or proxy on loopback
	}
	return flags
}

// mountFlags leaves out what does not exist.
func mountFlags(mounts []Mount, variables []string) (flags []string) {
	var targets []string
	add := func(path, target string, options ...string) {
		source, err := filepath.EvalSymlinks(path)
		if err != nil || slices.Contains(targets, target) {
			return
		}
		targets = append(targets, target)
		var record strings.Builder
		fields := append([]string{"type=bind", "source=" + source, "target=" + target}, options...)
		_ = csv.NewWriter(&record).WriteAll([][]string{fields})
		flags = append(flags, "--mount", strings.TrimSuffix(record.String(), "\n"))
	}
	for _, mount := range mounts {
		add(mount.Path, cmp.Or(mount.At, mount.Path))
	}
	for _, variable := range variables {
		_, path, _ := strings.Cut(variable, "=")
		// What is in a mounted folder is there already, and may be a link that the last turn made.
		isMounted := slices.ContainsFunc(mounts, func(m Mount) bool { return strings.HasPrefix(path, m.Path+"/") })
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && filepath.IsAbs(path) && !isMounted {
			add(path, path, "readonly")
		}
	}
	return flags
}

// variableFlags gives only names, since any user can read a command line. The engine takes the values from its environment.
func variableFlags(variables []string) (flags []string) {
	for _, variable := range variables {
		if !steersEngine(variable) {
			variable = nameOf(variable)
		}
		flags = append(flags, "--env", variable)
	}
	return flags
}

// engineEnvironment is ours with the container's. It lacks our proxies, which Podman would pass on unasked.
func engineEnvironment(variables []string) []string {
	ours := slices.DeleteFunc(os.Environ(), func(variable string) bool { return Among(nameOf(variable), Network()) })
	return append(ours, slices.DeleteFunc(slices.Clone(variables), steersEngine)...)
}

// steersEngine reports whether the engine needs our own value of a variable. These name folders, and are no secrets.
func steersEngine(variable string) bool {
	return Among(nameOf(variable), []string{"HOME", "TMPDIR", "XDG_*"})
}

// describesMachine reports whether a variable would be untrue in a container, where the image's own value stands.
func describesMachine(variable string) bool {
	return Among(nameOf(variable), []string{
		"PATH", "SHELL", "LANG", "LANGUAGE", "LC_*", "SSL_CERT_DIR", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR",
		"VOLTA_HOME", "ASDF_DATA_DIR", "MISE_DATA_DIR",
	})
}

// lastValues keeps the last of the variables that have the same name.
func lastValues(variables []string) (last []string) {
	for _, variable := range variables {
		last = slices.DeleteFunc(last, func(earlier string) bool { return nameOf(earlier) == nameOf(variable) })
		last = append(last, variable)
	}
	return last
}

func nameOf(variable string) string {
	name, _, _ := strings.Cut(variable, "=")
	return name
}
