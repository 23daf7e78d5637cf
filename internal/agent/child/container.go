package child

// Mount is a file or folder of this machine that a container sees.
type Mount struct {
	Path string
	// At is its path in the container, if that is another.
	At string
}
