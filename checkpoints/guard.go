package checkpoints

import (
	"cmp"
	"fmt"
	"slices"
)

// repositoryObstacle says why undoing steps would leave a repository's files at
// odds with its branch, or returns "". Git's own state is never restored.
func (p *plan) repositoryObstacle(steps []step) string {
	for _, s := range steps {
		if s.moved {
			return fmt.Sprintf("A command in those turns moved the branch, HEAD or stash of %s. "+
				"A rollback restores files only, so it would leave them at odds with git. Use git to go back to %s as it was; "+
				"git reflog and git stash list show what moved.", s.repo.root, branchName(s.repo))
		}
		if now := p.repos.of(s.path); s.repo.root != "" && now.root == s.repo.root && now.branch != s.repo.branch {
			return fmt.Sprintf("Those changes were made on %s, and the branch of %s has since moved to %s. Switch back first.",
				branchName(s.repo), now.root, branchName(now))
		}
	}
	return ""
}

func branchName(r repo) string { return cmp.Or(r.branch, "a detached HEAD") }

// sharedWithAnotherCommand reports whether the change may have been made by another session.
func (a *action) sharedWithAnotherCommand() bool {
	return slices.ContainsFunc(a.undoes, func(s step) bool { return s.shared })
}
