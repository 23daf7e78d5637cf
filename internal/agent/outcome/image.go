package outcome

import (
	"cmp"
	"fmt"
)

// Image is the image of a container, as its engine knew it at the time.
type Image struct {
	// Engine is "podman" or "docker".
	Engine string `json:"engine"`
	// Name is as the settings give it. The same name may stand for another image later.
	Name string `json:"name"`
	// ID is the digest of the image's configuration, by which it is run.
	ID string `json:"id"`
	// Digest is that of its manifest, by which a registry knows it. Docker may have none for a local build.
	Digest string `json:"digest,omitempty"`
}

func (i Image) String() string { return fmt.Sprintf("%s (%s)", i.Name, cmp.Or(i.Digest, i.ID)) }
