package child

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// Image is an image that an engine on this machine holds.
type Image struct {
	outcome.Image
	engine engine
}

// FindImage looks up an image by name or id, and never pulls it. Without an engine's name, it takes the first that is installed.
func FindImage(ctx context.Context, engineName, name string) (*Image, error) {
	engine, err := findEngine(ctx, engineName)
	if err != nil {
		return nil, err
	}
	output, err := engine.ask(ctx, proc.Run, "image", "inspect", "--", name)
	if proc.IsNotInstalled(err) {
		const format = "%[1]s has no image %[2]s (%[3]w); build it or run `%[1]s pull %[2]s`, or set engine if another holds it"
		return nil, fmt.Errorf(format, engine.name, name, err)
	}
	if err != nil {
		return nil, err
	}
	var found []struct {
		ID, Digest  string
		RepoDigests []string
	}
	if err := json.Unmarshal(output, &found); err != nil || len(found) == 0 {
		return nil, fmt.Errorf("cannot read what %s says of the image %s", engine.name, name)
	}
	const algorithm = "sha256:" // which Podman leaves out of an id
	id := algorithm + strings.TrimPrefix(found[0].ID, algorithm)
	image := outcome.Image{Engine: engine.name, Name: name, ID: id, Digest: found[0].Digest}
	if image.Digest == "" && len(found[0].RepoDigests) > 0 {
		_, image.Digest, _ = strings.Cut(found[0].RepoDigests[0], "@")
	}
	return &Image{Image: image, engine: engine}, nil
}

// Record is the image as a cell stores it, or nil for no image.
func (i *Image) Record() *outcome.Image {
	if i == nil {
		return nil
	}
	return &i.Image
}

// locate returns the path of a program in the image.
func (i *Image) locate(ctx context.Context, program string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, engineTimeout)
	defer cancel()
	search := Program{Args: []string{"sh", "-c", `command -v "$0" || :`, program}, Runner: i.Container()}
	path, exit := NewSession(agent.Turn{Dir: "/"}).Output(ctx, search)
	path = strings.TrimSpace(path)
	switch {
	case exit.Unusable():
		return "", proc.NotInstalled(fmt.Errorf("%s cannot start sh in the image %s: %s", i.Engine, i.Name, exit.Failure.Detail))
	case exit.Failure != nil:
		return "", exit.Failure
	case path == "":
		return "", proc.NotInstalled(fmt.Errorf("the image %s has no %s, and this machine's programs are not mounted; "+
			"add it to the image", i.Name, program))
	}
	return path, nil
}

// Packaged remembers a runtime's image and its program there, so that a run keeps
// to one image even if the name is given to another. The zero value is ready for use.
type Packaged struct {
	mu    sync.Mutex
	image *Image
	path  string
}

// Find returns the image that the settings name, and the program's path in it.
func (p *Packaged) Find(ctx context.Context, settings agent.Settings, program string) (image *Image, path string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.image != nil {
		return p.image, p.path, nil
	}
	if image, err = FindImage(ctx, settings.Engine, settings.Container); err != nil {
		return nil, "", err
	}
	if path, err = image.locate(ctx, program); err != nil {
		return nil, "", err
	}
	p.image, p.path = image, path
	return image, path, nil
}
