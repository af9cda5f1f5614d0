package prompt

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/config"
	"hermes-acp/internal/fspath"
	"hermes-acp/internal/textfile"
)

var contextFileMaxChars = config.Declare("context_file_max_chars", 0, "Longest project context file, in characters. Unset, it follows the model's window.")

// maxContextFileBytes is far above any real instructions file.
const maxContextFileBytes = 16 << 20

func contextLimit(cfg *config.Config, ws Workspace) int {
	if limit := contextFileMaxChars.Get(cfg); limit > 0 {
		return limit
	}
	return min(max(ws.Window*24/100, 20_000), 500_000)
}

// projectContext returns the instructions that each root gives to agents.
func projectContext(cfg *config.Config, ws Workspace, warn Warn) string {
	limit := contextLimit(cfg, ws)
	var text strings.Builder
	for _, root := range ws.Roots {
		for _, path := range contextFiles(root) {
			body, err := readContextFile(cfg.Home(), projectTop(root), path)
			if err != nil {
				warn("The model was not given %s: %v", path, err)
			} else if body != "" {
				fmt.Fprintf(&text, "# Project instructions from %s\n%s\n\n", fspath.Display(ws.Roots[0], path), shorten(body, limit))
			}
		}
	}
	return text.String()
}

// contextFiles returns the files of the first kind that dir has.
func contextFiles(dir string) []string {
	for at, top := dir, projectTop(dir); ; at = filepath.Dir(at) {
		if found := existing(at, ".hermes.md", "HERMES.md"); len(found) > 0 {
			return found[:1]
		}
		if at == top {
			break
		}
	}
	if found := existing(dir, "AGENTS.md", "agents.md", "CLAUDE.md", "claude.md"); len(found) > 0 {
		return found[:1]
	}
	names := []string{".cursorrules"}
	rules, _ := os.ReadDir(filepath.Join(dir, ".cursor", "rules"))
	for _, rule := range rules {
		if strings.HasSuffix(rule.Name(), ".mdc") {
			names = append(names, filepath.Join(".cursor", "rules", rule.Name()))
		}
	}
	return existing(dir, names...)
}

func existing(dir string, names ...string) (paths []string) {
	for _, name := range names {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	return paths
}

// projectTop returns the root of dir's repository, or dir if it is in none.
func projectTop(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return at
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}

func readContextFile(home config.Home, top, path string) (string, error) {
	// A cloned project must not be able to send any file of the user's to the model.
	target := fspath.Resolve(path)
	if !fspath.Within(fspath.Resolve(top), target) || approval.Unreadable(home, target) {
		return "", errors.New("it links to a secret or to a file outside the project. Copy the text in instead")
	}
	if info, err := os.Stat(target); err == nil && info.Size() > maxContextFileBytes {
		return "", fmt.Errorf("it is over %d MB", maxContextFileBytes>>20)
	}
	data, err := os.ReadFile(target)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(withoutFrontMatter(textfile.Text(data))), nil
}

func withoutFrontMatter(text string) string {
	if rest, ok := strings.CutPrefix(text, "---\n"); ok {
		if _, body, ok := strings.Cut(rest, "\n---\n"); ok {
			return body
		}
	}
	return text
}

// shorten keeps the start and the end, where instructions usually stand.
func shorten(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	head, tail := limit*7/10, limit*2/10
	return fmt.Sprintf("%s\n[%d characters left out; read the file for them]\n%s",
		string(runes[:head]), len(runes)-head-tail, string(runes[len(runes)-tail:]))
}
