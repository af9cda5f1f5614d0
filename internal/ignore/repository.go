package ignore

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

func repositoryRoot(dir string) (root string, found bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// repositoryRules are those that rank below every .gitignore under root.
func repositoryRules(root string) *Rules {
	gitDir := commonDir(root)
	var none *Rules
	return none.with(root, excludesFile(root, gitDir)).with(root, filepath.Join(gitDir, "info", "exclude"))
}

// commonDir follows the pointers that submodules and worktrees have for .git.
func commonDir(root string) string {
	dir := filepath.Join(root, ".git")
	if target, ok := strings.CutPrefix(readText(dir), "gitdir:"); ok {
		dir = absolute(root, strings.TrimSpace(target))
	}
	return absolute(dir, strings.TrimSpace(readText(filepath.Join(dir, "commondir"))))
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// excludesFile is core.excludesFile, or git's default for it. Config files
// that these include are not followed.
func excludesFile(root, gitDir string) string {
	home, _ := os.UserHomeDir()
	userDir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	for _, config := range []string{filepath.Join(gitDir, "config"), filepath.Join(home, ".gitconfig"), filepath.Join(userDir, "config")} {
		path := excludesSetting(readText(config))
		if inHome, ok := strings.CutPrefix(path, "~/"); ok {
			return filepath.Join(home, inHome)
		}
		if path != "" {
			return absolute(root, path)
		}
	}
	return filepath.Join(userDir, "ignore")
}

// excludesSetting returns the last core.excludesFile of a git config file.
func excludesSetting(config string) (path string) {
	inCore := false
	for line := range strings.Lines(config) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			inCore = strings.EqualFold(header, "core")
		}
		if key, value, _ := strings.Cut(line, "="); inCore && strings.EqualFold(strings.TrimSpace(key), "excludesfile") {
			path = configValue(value)
		}
	}
	return path
}

// configValue removes quotes, escapes and a trailing comment.
func configValue(raw string) string {
	var value strings.Builder
	quoted := false
	for i := 0; i < len(raw) && (quoted || raw[i] != '#' && raw[i] != ';'); i++ {
		switch {
		case raw[i] == '"':
			quoted = !quoted
		case raw[i] == '\\' && i+1 < len(raw):
			i++
			fallthrough
		default:
			value.WriteByte(raw[i])
		}
	}
	return strings.TrimSpace(value.String())
}
