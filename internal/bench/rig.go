package bench

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"hermes-acp/internal/scripted"
)

// rig is an agent with a home and a model of its own.
type rig struct {
	agent     Agent
	model     *scripted.Instant
	home      string
	project   string
	log       string
	argv, env []string
}

// newRig sets an agent up in an empty folder. Without a project, it makes a small one there.
func newRig(agent Agent, dir, project string) (_ *rig, err error) {
	r := &rig{agent: agent, home: filepath.Join(dir, "home"), project: project, log: filepath.Join(dir, "stderr")}
	if r.model, err = scripted.StartInstant(); err != nil {
		return nil, err
	}
	if err = r.configure(); err == nil && project == "" {
		r.project = filepath.Join(dir, "project")
		err = makeProject(r.project, smallProject)
	}
	if err != nil {
		r.model.Close()
		return nil, err
	}
	return r, nil
}

// configure gives the agent none of our environment but PATH, so that no key of the user's reaches it.
func (r *rig) configure() error {
	v := newVariables(r.home, r.model.Origin())
	r.env = []string{"HOME=" + r.home, "PATH=" + os.Getenv("PATH"), "SHELL=/bin/bash", "LANG=C.UTF-8", "DO_NOT_TRACK=1"}
	for name, value := range r.agent.Env {
		r.env = append(r.env, name+"="+v.expand(value))
	}
	for _, word := range r.agent.Command {
		r.argv = append(r.argv, v.expand(word))
	}
	err := os.MkdirAll(r.home, 0o700)
	for name, text := range r.agent.Files {
		err = errors.Join(err, writeFile(filepath.Join(r.home, name), v.expand(text)))
	}
	return errors.Join(v.err, err)
}

func (r *rig) command(args ...string) *exec.Cmd {
	cmd := exec.Command(r.argv[0], append(r.argv[1:len(r.argv):len(r.argv)], args...)...)
	cmd.Dir, cmd.Env = r.project, r.env
	return cmd
}

const smallProject = 50

// makeProject commits that many files of 100 lines, 100 to a folder, to a new repository.
func makeProject(dir string, files int) error {
	for i := range files {
		if err := writeFile(filepath.Join(dir, projectFile(i)), strings.Repeat(fmt.Sprintf("file %d\n", i), 100)); err != nil {
			return err
		}
	}
	for _, args := range []string{"init -q", "add -A", "-c user.name=Bench -c user.email=bench@example.com -c gc.auto=0 commit -qm Start"} {
		cmd := exec.Command("git", strings.Fields(args)...)
		cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", args, err, output)
		}
	}
	return nil
}

func projectFile(i int) string { return fmt.Sprintf("d%d/f%d.txt", i/100, i) }

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

func folderSize(dir string) (size int64, err error) {
	err = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return size, err
}
