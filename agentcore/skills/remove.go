package skills

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"hermes-acp/agentcore/config"
)

// Remove takes a skill out of use, and returns a sentence on where it went.
func Remove(ctx context.Context, cfg *config.Config, name string) (string, error) {
	skill, err := findOwn(cfg, name)
	if err != nil {
		return "", err
	}
	return skill.archive(ctx, cfg.Home())
}

// archive moves the skill to where neither program looks, so nothing is lost.
func (s Skill) archive(ctx context.Context, home config.Home) (string, error) {
	all, err := readUsage(home)
	if err != nil {
		return "", err
	}
	if all.pinned(s.Name) {
		return "", fmt.Errorf("The skill %s is pinned in %s. Unpin it first.", s.Name, usagePath(home))
	}
	if len(walkRoots([]string{s.Dir}, nil).Skills) > 1 {
		return "", fmt.Errorf("%s holds other skills. Remove those first.", s.Dir)
	}
	target := filepath.Join(homeDir(home), ".archive", filepath.Base(s.Dir))
	if _, err := os.Lstat(target); err == nil {
		target += time.Now().Format("-20060102150405.000")
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return "", err
	}
	if err := os.Rename(s.Dir, target); err != nil {
		return "", err
	}
	updateUsage(ctx, home, func(all usage) { delete(all, s.Name) })
	return fmt.Sprintf("Removed the skill %s. Its folder is kept as %s.", s.Name, target), nil
}
