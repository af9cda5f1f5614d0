// Package upstreamstore reads the checkpoints that upstream keeps in a bare git
// repository. It never writes there.
package upstreamstore

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/checkpoints"
	"hermes-acp/internal/fspath"
	"hermes-acp/internal/gitobjects"
)

// IDPrefix tells a snapshot's id from a turn's.
const IDPrefix = "u"

// maxFileBytes is ten times upstream's own limit.
const maxFileBytes = 100 << 20

// Snapshot is a picture of a project, taken before one of upstream's edits.
type Snapshot struct {
	ID, Subject string
	Time        time.Time
	// Dir is the project's folder.
	Dir string

	store, commit string
}

// List returns the snapshots of the nearest project at or above dir, newest first.
func List(ctx context.Context, home config.Home, dir string) ([]Snapshot, error) {
	store := filepath.Join(home.Dir, "checkpoints", "store")
	for dir = fspath.Resolve(dir); ; dir = filepath.Dir(dir) {
		sum := sha256.Sum256([]byte(dir))
		key := fmt.Sprintf("%x", sum[:8])
		if _, err := os.Stat(filepath.Join(store, "projects", key+".json")); err == nil {
			return Snapshot{Dir: dir, store: store}.history(ctx, "refs/hermes/"+key)
		}
		if dir == filepath.Dir(dir) {
			return nil, nil
		}
	}
}

func (s Snapshot) git(ctx context.Context, args ...string) *exec.Cmd {
	return gitobjects.Command(ctx, s.store, append([]string{"--git-dir=."}, args...)...)
}

func (s Snapshot) history(ctx context.Context, ref string) (snapshots []Snapshot, err error) {
	log, err := s.git(ctx, "log", "--ignore-missing", "--no-show-signature", "--format=%H %ct %s", ref, "--").Output()
	if err != nil {
		return nil, fmt.Errorf("upstream's checkpoints in %s cannot be read, which takes git: %w", s.store, err)
	}
	for line := range strings.Lines(string(log)) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3); len(fields) == 3 {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64) // git wrote it
			s.commit, s.ID, s.Time, s.Subject = fields[0], IDPrefix+fields[0][:8], time.Unix(seconds, 0), fields[2]
			snapshots = append(snapshots, s)
		}
	}
	return snapshots, nil
}

// Contents hands over what the snapshot holds at or under an absolute path.
func (s Snapshot) Contents(ctx context.Context, under string, found func(path string, content checkpoints.Content)) error {
	tree, err := s.git(ctx, "ls-tree", "-r", "-z", s.commit).Output()
	if err != nil {
		return err
	}
	var paths, modes, objects []string
	for entry := range strings.SplitSeq(string(tree), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		fields, path := strings.Fields(about), filepath.Join(s.Dir, name)
		inGit := slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return strings.EqualFold(part, ".git") })
		if len(fields) == 3 && fields[1] == "blob" && filepath.IsLocal(name) && !inGit && fspath.Within(under, path) {
			paths, modes, objects = append(paths, path), append(modes, fields[0]), append(objects, fields[2])
		}
	}
	return gitobjects.ReadBlobs(s.git(ctx), objects, maxFileBytes, func(i int, blob gitobjects.Blob) {
		content := checkpoints.Content{Kind: checkpoints.File, Mode: 0o644, Data: blob.Data}
		switch {
		case blob.Data == nil:
			content.Kind = checkpoints.Unknown
		case modes[i] == "120000":
			content.Kind = checkpoints.Link
		case modes[i] == "100755":
			content.Mode |= 0o111
		}
		found(paths[i], content)
	})
}
