package shell

import "os/exec"

func detach(*exec.Cmd) {}
