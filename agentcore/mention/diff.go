package mention

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/approval/gitrepo"
	"hermes-acp/agentcore/config"
)

// maxDiffBytes is about as much as a model's window holds.
const maxDiffBytes = 512 << 10

// GitDiff returns the uncommitted changes to the tracked files in dir, less secret ones.
func GitDiff(ctx context.Context, home config.Home, dir string) (string, error) {
	if err := gitrepo.Inspect(dir, func([]byte) {}); err != nil {
		return "", fmt.Errorf("git was not run, because %w. Ask the agent for the diff, so that you can approve the command", err)
	}
	diff := []string{"diff", "HEAD", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--relative"}
	changed, err := git(ctx, dir, append(diff, "--name-only", "-z")...)
	if err != nil {
		return "", err
	}
	diff = append(diff, "--", ".")
	for name := range strings.SplitSeq(changed, "\x00") {
		if name != "" && approval.Unreadable(home, filepath.Join(dir, name)) {
			diff = append(diff, ":(exclude,literal)"+name)
		}
	}
	text, err := git(ctx, dir, diff...)
	if len(text) > maxDiffBytes {
		text = text[:strings.LastIndexByte(text[:maxDiffBytes], '\n')+1] + fmt.Sprintf("[cut at %d KB]\n", maxDiffBytes>>10)
	}
	return text, err
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), gitrepo.Hardening(os.Getenv("GIT_CONFIG_COUNT"))...)
	output, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		reason, _, _ := strings.Cut(string(failed.Stderr), "\n")
		return "", fmt.Errorf("There is no git diff here (%s). It needs a repository with a commit.", reason)
	}
	return string(output), err
}
