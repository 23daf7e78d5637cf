//go:build !linux

package tui

import "os"

// isRaw cannot tell here: only Linux keeps a terminal's settings once its program has ended.
func isRaw(*os.File) bool { return false }
