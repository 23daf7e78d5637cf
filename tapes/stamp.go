package tapes

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// stamp identifies what a tape does. Its comments and its layout do not count.
func stamp(text string) string {
	commands, _ := parse(text) // it has been parsed before
	hash := sha256.New()
	for _, command := range commands {
		fmt.Fprintf(hash, "%q %q %q\n", command.Type, command.Options, command.Args)
	}
	return fmt.Sprintf("filmed from tape %.16x", hash.Sum(nil))
}

// stamped puts a comment before a GIF's last byte, so that the reel tells which tape it was filmed from.
// It leaves other formats as they are.
func stamped(video, comment string) string {
	const commentBlock, trailer = "\x21\xfe", ";"
	body, ended := strings.CutSuffix(video, trailer)
	if !ended || !strings.HasPrefix(video, "GIF89a") {
		return video
	}
	return body + commentBlock + string([]byte{byte(len(comment))}) + comment + "\x00" + trailer
}
