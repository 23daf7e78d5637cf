package recordings

import (
	"fmt"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// skillFile names the stored files of a run's skill.
type skillFile struct {
	Files objectID `json:"files"`
}

func skillPath(runDir string) string { return filepath.Join(runDir, "skill.json") }

// KeepSkill stores the files of the run's skill, so that it can be compared with another version. The caller holds the recording.
func (r *Recording) KeepSkill(files tree.Tree) error {
	id, err := r.store.putTree(files, map[string]objectID{})
	if err == nil && !exists(skillPath(r.dir)) {
		err = writeJSON(skillPath(r.dir), skillFile{id})
	}
	return r.writeError(err)
}

// SkillFiles reads what KeepSkill stored.
func (r *Recording) SkillFiles() (tree.Tree, error) {
	if !exists(skillPath(r.dir)) {
		return tree.Tree{}, fmt.Errorf("run %s did not keep the text of a skill", r.ID)
	}
	file, err := readJSON[skillFile](skillPath(r.dir))
	if err != nil {
		return tree.Tree{}, err
	}
	return r.store.getTree(file.Files)
}

// skillObjects lists the objects that hold a run's skill.
func (s *Store) skillObjects(id string) ([]objectID, error) {
	if !exists(skillPath(s.runDir(id))) {
		return nil, nil
	}
	file, err := readJSON[skillFile](skillPath(s.runDir(id)))
	if err != nil {
		return nil, err
	}
	entries, err := getJSON[[]treeEntry](s, file.Files)
	ids := []objectID{file.Files}
	for _, entry := range entries {
		ids = append(ids, entry.Object)
	}
	return ids, err
}
