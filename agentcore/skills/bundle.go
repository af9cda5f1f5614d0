package skills

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/durable"
	"hermes-acp/internal/textfile"
)

const (
	maxBundleFiles = 2000
	maxBundleBytes = 64 << 20
)

// Bundle is a whole skill in memory, so that what is installed is what was shown.
type Bundle struct {
	Skill
	files []bundledFile
	// leftOut names links and devices, which are never copied.
	leftOut []string
}

type bundledFile struct {
	name string
	data []byte
	mode fs.FileMode
}

// Fetch reads one skill from a source, as [Browse] takes it. The name may be
// empty if there is only one.
func Fetch(ctx context.Context, dir, source, name string) (bundle *Bundle, err error) {
	err = Browse(ctx, dir, source, func(found Catalog) error {
		if name == "" && len(found.Skills) > 1 {
			return fmt.Errorf("There are %d skills there. Add the name of one:%s", len(found.Skills), named(found.Skills))
		}
		bundle, err = found.Bundle(cmp.Or(name, found.Skills[0].Name))
		return err
	})
	return bundle, err
}

// Bundle reads all the files of the named skill.
func (c Catalog) Bundle(name string) (*Bundle, error) {
	s, err := c.Find(name)
	if err != nil {
		return nil, err
	}
	b, total, tree := &Bundle{Skill: s}, int64(0), os.DirFS(s.Dir)
	return b, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && skipped(entry.Name()):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		case !entry.Type().IsRegular():
			b.leftOut = append(b.leftOut, name)
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if total += info.Size(); total > maxBundleBytes || len(b.files) == maxBundleFiles {
			return fmt.Errorf("The skill %s is too large: the limit is %d files and %d MB.", s.Name, maxBundleFiles, maxBundleBytes>>20)
		}
		data, err := fs.ReadFile(tree, name)
		b.files = append(b.files, bundledFile{name, data, 0o600 | info.Mode()&0o100})
		return err
	})
}

// String shows every file, and the whole text of what the agent would obey or
// run. It is untrusted text.
func (b *Bundle) String() string {
	var list, texts strings.Builder
	for _, f := range b.files {
		fmt.Fprintf(&list, "  %s (%d bytes)\n", f.name, len(f.data))
		runs := f.mode&0o100 != 0 || strings.HasPrefix(f.name, "scripts/")
		if text := textfile.Text(f.data); f.name == mainFile || runs && utf8.ValidString(text) {
			fmt.Fprintf(&texts, "\n==> %s <==\n%s\n", f.name, strings.TrimRight(text, "\n"))
		}
	}
	for _, name := range b.leftOut {
		fmt.Fprintf(&list, "  %s (not a plain file, left out)\n", name)
	}
	return fmt.Sprintf("%s: %s\n\nFiles:\n%s%s", b.Name, b.Description, &list, &texts)
}

// Destination returns the folder that Install would make, or why it cannot.
func (b *Bundle) Destination(cfg *config.Config, category string) (string, error) {
	if slices.Contains(b.leftOut, mainFile) {
		return "", fmt.Errorf("%s is a link. Install from the folder that holds the file itself.", b.Path())
	}
	place, err := vacancy(cfg, category, b.Command())
	return place.Dir, err
}

// Install copies the skill into the home, whole or not at all, and returns a sentence on it.
func (b *Bundle) Install(ctx context.Context, cfg *config.Config, category string) (string, error) {
	dir, err := b.Destination(cfg, category)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return "", err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), stagingPrefix)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	for _, f := range b.files {
		path := filepath.Join(staging, f.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return "", err
		}
		if err := durable.WriteFile(path, f.data, f.mode); err != nil {
			return "", err
		}
	}
	if err := os.Rename(staging, dir); err != nil {
		return "", err
	}
	record(ctx, cfg.Home(), b.Name)
	return fmt.Sprintf("Installed %s in %s. Run it with /%s.", b.Name, dir, b.Command()), durable.SyncDir(filepath.Dir(dir))
}
