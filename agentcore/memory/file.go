// Package memory keeps the two short files that the agent carries from one
// session to the next, in upstream's format and under upstream's locks.
package memory

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/durable"
	"hermes-acp/internal/sidelock"
	"hermes-acp/internal/textfile"
)

var (
	notesEnabled   = config.Declare("memory.memory_enabled", true, "Keep the agent's notes in `memories/MEMORY.md`.")
	profileEnabled = config.Declare("memory.user_profile_enabled", true, "Keep what the agent knows of you in `memories/USER.md`.")
	notesLimit     = config.Declare("memory.memory_char_limit", 2200, "Characters that `MEMORY.md` may hold.")
	profileLimit   = config.Declare("memory.user_char_limit", 1375, "Characters that `USER.md` may hold.")
)

const (
	mark         = "§"
	delimiter    = "\n" + mark + "\n"
	maxFileBytes = 256 << 10
)

// File is one of the two memory files.
type File struct {
	// Target is the model's name for it, and Title the user's.
	Target, Title string
	Path          string
	// Limit counts the code points of the whole text.
	Limit int
}

// Files returns the files that are turned on.
func Files(cfg *config.Config) (files []File) {
	dir := filepath.Join(cfg.Home().Dir, "memories")
	if notesEnabled.Get(cfg) {
		files = append(files, File{"memory", "Memory", filepath.Join(dir, "MEMORY.md"), notesLimit.Get(cfg)})
	}
	if profileEnabled.Get(cfg) {
		files = append(files, File{"user", "User profile", filepath.Join(dir, "USER.md"), profileLimit.Get(cfg)})
	}
	return files
}

// Entries reads the file. A missing one has none.
func (f File) Entries() ([]string, error) {
	text, err := f.text()
	return parse(text), err
}

// Usage says how much of the limit the entries take.
func (f File) Usage(entries []string) string {
	return fmt.Sprintf("%d/%d characters", size(entries), f.Limit)
}

func (f File) text() (string, error) {
	text, err := textfile.Read(f.Path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text, err
}

func parse(text string) []string {
	entries, seen := []string{}, map[string]bool{"": true}
	var entry strings.Builder
	for line := range strings.Lines(text + delimiter) {
		if strings.TrimSpace(line) != mark {
			entry.WriteString(line)
			continue
		}
		if trimmed := strings.TrimSpace(entry.String()); !seen[trimmed] {
			entries, seen[trimmed] = append(entries, trimmed), true
		}
		entry.Reset()
	}
	return entries
}

func join(entries []string) string { return strings.Join(entries, delimiter) }

func size(entries []string) int { return utf8.RuneCountInString(join(entries)) }

// update applies operations to the file as it is once the lock is held.
func (f File) update(ctx context.Context, operations []Operation) (edit edit, err error) {
	err = sidelock.With(ctx, f.Path, func() error {
		if edit, err = f.plan(operations); err != nil || !edit.changes() {
			return err
		}
		if strings.TrimSpace(edit.text) != join(edit.before) {
			if err := f.backUp(); err != nil {
				return err
			}
		}
		return durable.WriteThrough(f.Path, []byte(join(edit.after)), 0o600)
	})
	return edit, err
}

// backUp keeps a hand-made layout that the canonical form is about to replace.
func (f File) backUp() error {
	data, err := os.ReadFile(f.Path)
	if err != nil {
		return err
	}
	return durable.WriteFile(fmt.Sprintf("%s.bak.%d", f.Path, time.Now().Unix()), data, 0o600)
}
