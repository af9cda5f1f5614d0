package skills

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/edit"
	"hermes-acp/agentcore/event"
	"hermes-acp/internal/durable"
	"hermes-acp/internal/fspath"
	"hermes-acp/internal/linediff"
	"hermes-acp/internal/textfile"
)

// Change is the arguments of skill_manage.
type Change struct {
	Action      string  `json:"action"`
	Name        string  `json:"name"`
	Content     string  `json:"content,omitempty"`
	Category    string  `json:"category,omitempty"`
	OldString   string  `json:"old_string,omitempty"`
	NewString   *string `json:"new_string,omitempty"`
	ReplaceAll  bool    `json:"replace_all,omitempty"`
	FilePath    string  `json:"file_path,omitempty"`
	FileContent *string `json:"file_content,omitempty"`
}

// plan is a checked change: what happens to which file of which skill.
type plan struct {
	home   config.Home
	action string
	skill  Skill
	diff   event.Diff
}

// Preview returns the change as a diff against the skill as it is now.
func (c Change) Preview(cfg *config.Config) (string, error) {
	p, err := c.plan(cfg)
	if err != nil {
		return "", err
	}
	return linediff.Unified(p.diff.Path, p.diff.Path, p.diff.Old, p.diff.New), nil
}

// Apply makes a change that the user has approved.
func (c Change) Apply(ctx context.Context, cfg *config.Config) error {
	p, err := c.plan(cfg)
	if err == nil {
		_, err = p.apply(ctx)
	}
	return err
}

func (c Change) plan(cfg *config.Config) (p plan, err error) {
	p = plan{home: cfg.Home(), action: c.Action}
	if c.Action == "create" {
		p.skill, err = vacancy(cfg, c.Category, c.Name)
	} else {
		p.skill, err = findOwn(cfg, c.Name)
	}
	if err != nil {
		return p, err
	}
	name, err := c.fileName()
	if err != nil {
		return p, err
	}
	if p.diff.Path, err = p.skill.file(p.home, name); err != nil {
		return p, err
	}
	p.diff.Old, err = textfile.Read(p.diff.Path, maxFileBytes)
	if p.diff.Created = errors.Is(err, fs.ErrNotExist) && (c.Action == "create" || c.Action == "write_file"); err != nil && !p.diff.Created {
		return p, err
	}
	if p.diff.Deleted = c.Action == "delete" || c.Action == "remove_file"; p.diff.Deleted {
		return p, nil
	}
	if p.diff.New, err = c.newText(p.diff.Old); err != nil {
		return p, err
	}
	if name == mainFile {
		return p, checkMain(p.skill.Name, p.diff.New)
	}
	if len(p.diff.New) > maxFileBytes {
		return p, fmt.Errorf("A skill's file may have %d KB. Split it.", maxFileBytes>>10)
	}
	return p, nil
}

func (c Change) fileName() (string, error) {
	name := filepath.ToSlash(filepath.Clean(cmp.Or(c.FilePath, mainFile)))
	top, _, nested := strings.Cut(name, "/")
	switch c.Action {
	case "create", "edit", "delete":
		if name != mainFile {
			return "", fmt.Errorf("%s takes no file_path. Use write_file, patch or remove_file.", c.Action)
		}
	case "patch", "write_file", "remove_file":
		if (!nested || !isSupportFolder(top)) && (name != mainFile || c.Action != "patch") {
			return "", errors.New("file_path must be below references/, templates/, scripts/ or assets/.")
		}
	default:
		return "", errors.New("The action must be create, patch, edit, delete, write_file or remove_file.")
	}
	return name, nil
}

func (c Change) newText(old string) (string, error) {
	switch {
	case c.Action == "patch" && c.NewString != nil:
		return edit.Replace(old, c.OldString, *c.NewString, c.ReplaceAll)
	case c.Action == "write_file" && c.FileContent != nil:
		return *c.FileContent, nil
	case c.Action == "create" || c.Action == "edit":
		return textfile.LF(c.Content), nil
	}
	return "", errors.New("patch needs old_string and new_string, and write_file needs file_content.")
}

// vacancy returns the place for a new skill, if nothing has its name or folder.
func vacancy(cfg *config.Config, category, name string) (Skill, error) {
	err := checkName("skill's name", name)
	if err == nil && category != "" {
		err = checkName("category", category)
	}
	if err != nil {
		return Skill{}, err
	}
	skill := Skill{Name: name, Category: category, Dir: filepath.Join(homeDir(cfg.Home()), category, name)}
	if other, err := Scan(cfg).Find(name); err == nil {
		return skill, fmt.Errorf("There is a skill named %q already, in %s. Change or remove that one, or choose another name.", name, other.Dir)
	}
	if entries, _ := os.ReadDir(skill.Dir); len(entries) > 0 {
		return skill, fmt.Errorf("%s is in use. Choose another name.", skill.Dir)
	}
	return skill, nil
}

// findOwn returns a skill that may be changed: one in the home.
func findOwn(cfg *config.Config, name string) (Skill, error) {
	skill, err := Scan(cfg).Find(name)
	if err == nil && !fspath.Within(homeDir(cfg.Home()), skill.Dir) {
		err = fmt.Errorf("%s comes from skills.external_dirs, which is only read. Change it where it is.", skill.Dir)
	}
	return skill, err
}

// apply returns a sentence on what it did.
func (p plan) apply(ctx context.Context) (string, error) {
	if p.action == "delete" {
		return p.skill.archive(ctx, p.home)
	}
	if err := p.changeFile(); err != nil {
		return "", err
	}
	if p.action == "create" {
		record(ctx, p.home, p.skill.Name)
		return fmt.Sprintf("Saved the skill %s. Run it with /%s.", p.skill.Name, p.skill.Command()), nil
	}
	record(ctx, p.home, p.skill.Name, patched)
	return fmt.Sprintf("Updated the skill %s.", p.skill.Name), nil
}

func (p plan) changeFile() error {
	if p.diff.Deleted {
		return os.Remove(p.diff.Path)
	}
	if err := os.MkdirAll(filepath.Dir(p.diff.Path), 0o700); err != nil {
		return err
	}
	return durable.WriteThrough(p.diff.Path, []byte(p.diff.New), 0o600)
}
