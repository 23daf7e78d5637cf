// Package figure formats counts, times and costs.
package figure

import (
	"fmt"
	"strconv"
	"time"
)

// Count is "1 cell" or "2 cells", for a noun whose plural takes an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Tokens is "950 tokens", "281k tokens" or "1.2M tokens".
func Tokens(n int64) string {
	switch {
	case n < 10_000:
		return Count(int(n), "token")
	case n < 999_500:
		return fmt.Sprintf("%.0fk tokens", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1fM tokens", float64(n)/1e6)
}

// USD is "$1.12", with more places for less than a cent.
func USD(dollars float64) string {
	if dollars > 0 && dollars < 0.01 {
		return fmt.Sprintf("$%.4f", dollars)
	}
	return fmt.Sprintf("$%.2f", dollars)
}

// Duration is "12ms", "3.4s" or "2m14s".
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < time.Minute:
		return d.Round(100 * time.Millisecond).String()
	}
	return d.Round(time.Second).String()
}

// Bytes is "512 B", "3.4 KB" or "12.0 MB".
func Bytes(n int64) string {
	switch {
	case n < 1e3:
		return fmt.Sprintf("%d B", n)
	case n < 1e6:
		return fmt.Sprintf("%.1f KB", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/1e6)
}
