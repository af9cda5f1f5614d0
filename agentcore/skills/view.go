package skills

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/config"
	"hermes-acp/internal/fspath"
	"hermes-acp/internal/textfile"
)

var (
	templateVars = config.Declare("skills.template_vars", true, "Fill in `${HERMES_SKILL_DIR}` and `${HERMES_SESSION_ID}` in a skill.")
	inlineShell  = config.Declare("skills.inline_shell", false, "Have the agent run a skill's inline commands. They are approved like any other.")
)

const maxLinkedFiles = 200

// View is a skill, or one of its files, as the model gets it.
type View struct {
	Success     bool     `json:"success"`
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Dir         string   `json:"skill_dir"`
	Content     string   `json:"content"`
	// LinkedFiles lists the other files by their top folder.
	LinkedFiles map[string][]string `json:"linked_files,omitempty"`
	Advice      string              `json:"advice,omitempty"`
}

// Open returns a skill's instructions, and records the use.
func (s Skill) Open(ctx context.Context, cfg *config.Config, sessionID string) (View, error) {
	text, err := s.read(cfg.Home(), mainFile)
	if err != nil {
		return View{}, err
	}
	if templateVars.Get(cfg) {
		text = strings.NewReplacer("${HERMES_SKILL_DIR}", s.Dir, "${HERMES_SESSION_ID}", sessionID).Replace(text)
	}
	view := View{Success: true, Name: s.Name, Description: s.Description, Tags: s.Traits.Tags, Dir: s.Dir, Content: text, LinkedFiles: s.linkedFiles()}
	if inlineShell.Get(cfg) && strings.Contains(text, "!`") {
		view.Advice = "First run each !`command` in this skill with the terminal tool, in its folder, and read the output in its place. "
	}
	if unset := slices.DeleteFunc(slices.Clone(s.Variables), func(name string) bool { return cfg.Env(name) != "" }); len(unset) > 0 {
		view.Advice += "This skill needs variables that the user has not set: " + strings.Join(unset, ", ") + "."
	}
	record(ctx, cfg.Home(), s.Name, used, viewed)
	return view, nil
}

// Prompt words the view for a user who invoked the skill.
func (v View) Prompt() string {
	text := fmt.Sprintf("The user invoked the skill %q. Follow it.\n\n<skill folder=%q>\n%s\n</skill>", v.Name, v.Dir, strings.TrimSpace(v.Content))
	var files []string
	for _, group := range v.LinkedFiles {
		files = append(files, group...)
	}
	if slices.Sort(files); len(files) > 0 {
		text += "\nIts other files, which skill_view reads: " + strings.Join(files, ", ")
	}
	return strings.TrimSpace(text + "\n" + v.Advice)
}

// file returns the path of one of the skill's files. Only SKILL.md itself,
// which dotfile managers link, may lead out of the folder.
func (s Skill) file(home config.Home, name string) (string, error) {
	path := filepath.Join(s.Dir, name)
	target := fspath.Resolve(path)
	if !filepath.IsLocal(name) || name != mainFile && !fspath.Within(fspath.Resolve(s.Dir), target) {
		return "", fmt.Errorf("%s is outside the skill. Give a path such as references/notes.md.", name)
	}
	if approval.Unreadable(home, target) {
		return "", fmt.Errorf("%s may hold secrets, so it cannot be used.", name)
	}
	return path, nil
}

func (s Skill) read(home config.Home, name string) (string, error) {
	path, err := s.file(home, name)
	if err != nil {
		return "", err
	}
	return textfile.Read(path, maxFileBytes)
}

func (s Skill) linkedFiles() map[string][]string {
	groups, count := map[string][]string{}, 0
	// What cannot be listed cannot be read either, so it is left out.
	_ = fs.WalkDir(os.DirFS(s.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case count == maxLinkedFiles:
			return fs.SkipAll
		case err != nil || name == mainFile:
		case entry.IsDir() && skipped(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && entry.Name()[0] != '.':
			top, _, nested := strings.Cut(name, "/")
			if !nested {
				top = "other"
			}
			groups[top], count = append(groups[top], name), count+1
		}
		return nil
	})
	return groups
}
