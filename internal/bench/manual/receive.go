package manual

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// headFile names the last commit of a staged repository.
const headFile = ".git/refs/heads/main"

// Received is a workspace that came back, and is known to be the assignment's.
type Received struct {
	// Files leaves out the skill, the stamp, and what the suite ignores.
	Files tree.Tree
	// Stamp is nil when it was lost on the way, or there never was one.
	Stamp *Stamp
	// Unread names the first path that is unreadable or past a limit, or is nil. Files lists each as tree.Unread.
	Unread error
	// peeked holds the files that tell where the workspace came from, even if they are ignored.
	peeked tree.Tree
	// skillText is the installed SKILL.md, if that came back too.
	skillText string
}

// Installed gives the digest of the SKILL.md that came back, if that is not the one in the stamp.
func (r Received) Installed(claimed Stamp) (other string, differs bool) {
	other = digest(r.skillText)
	return other, r.skillText != "" && claimed.Text != "" && other != claimed.Text
}

// Receive reads a folder or a zip, and refuses one that is not the
// assignment's workspace. The files named in omit, such as a reply that was saved in it, are left out.
func (a Assignment) Receive(ctx context.Context, from string, omit ...string) (Received, error) {
	start := a.Staged().Start.Tree
	entry := a.Runtime.layout(a.Suite.Skill).entry(a.Suite.Skill)
	ignore := slices.Clone(a.Suite.Ignore)
	for _, file := range omit {
		if inside, ok := Within(from, file); ok && !holds(start, inside) {
			ignore = append(ignore, globSpecial.ReplaceAllString(inside, `\$0`))
		}
	}
	r, err := readDelivery(from, tree.Filter{Ignore: ignore}, start, stampFile, headFile, entry)
	if err != nil {
		return Received{}, err
	}
	if r.Stamp, err = readStamp(r.peeked); err == nil {
		err = r.recognise(ctx, a.Suite, a.Staged())
	}
	if err != nil {
		return Received{}, fmt.Errorf("%s: %w", from, err)
	}
	installed, _ := r.peeked.Get(entry)
	r.Files, r.skillText = WithoutEquipment(r.Files, start, a.Suite.Skill), installed.Data
	return r, nil
}

var globSpecial = lazy.MustCompile(`[\\*?\[\]{}!]`)

// Within gives the path of a file below dir, as a tree has it.
func Within(dir, file string) (string, bool) {
	resolved := func(name string) string {
		name, _ = filepath.Abs(name)
		name, _ = filepath.EvalSymlinks(name)
		return name
	}
	inside, err := filepath.Rel(resolved(dir), resolved(filepath.Dir(file)))
	return path.Join(filepath.ToSlash(inside), filepath.Base(file)), file != "" && err == nil && filepath.IsLocal(inside)
}

func holds(files tree.Tree, name string) bool {
	_, found := files.Get(name)
	return found
}

func readStamp(peeked tree.Tree) (*Stamp, error) {
	file, _ := peeked.Get(stampFile)
	var stamp Stamp
	err := json.Unmarshal([]byte(textfile.Decode(file.Data)), &stamp)
	switch {
	case err == nil && stamp.Format > stampFormat:
		return nil, fmt.Errorf("%s has format %d, and this helix-bench reads up to format %d; upgrade helix-bench",
			stampFile, stamp.Format, stampFormat)
	case err != nil, stamp.Skill.Hash == "":
		// It may be lost, or an agent may have overwritten it; the workspace is then recognised by its files.
		return nil, nil
	}
	return &stamp, nil
}
