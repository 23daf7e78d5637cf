package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
)

func TestSaveSkillWritesThroughALinkAndKeepsTheMode(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "mine.yaml"), filepath.Join(dir, config.FileName)
	if err := os.WriteFile(target, []byte("# Mine\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	settings, err := config.Load(link)
	if err != nil {
		t.Fatal(err)
	}
	far := filepath.Join(dir, "..", "..", "far")
	for skill, written := range map[string]string{filepath.Join(dir, "..", "helix"): "../helix", far: far} {
		err := settings.SaveSkill(skill)
		data, _ := os.ReadFile(target)
		info, _ := os.Stat(target)
		if err != nil || string(data) != "# Mine\nskill: "+written+"\n" || info.Mode() != 0o600 {
			t.Errorf("%s gave %q with mode %v, %v", skill, data, info.Mode(), err)
		}
	}
	if err := os.Chmod(target, 0o400); err != nil || settings.SaveSkill(dir) == nil {
		t.Errorf("a read-only file was replaced: %v", err)
	}
}
