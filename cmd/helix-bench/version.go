package main

import "runtime/debug"

// released is set by the linker for a packaged build.
var released string //nolint:gochecknoglobals // only the linker writes it

func version() string {
	if released != "" {
		return released
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "0.0.0-dev"
}
